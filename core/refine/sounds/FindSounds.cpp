#include "core/refine/sounds/FindSounds.h"

#include "core/methods/learned/Weights.h"
#include "core/refine/sounds/JointAnalysis.h"
#include "core/refine/sounds/Likeness.h"

namespace stemma {
namespace {

/// The area within the band that holds all of the sounds' bands, if that leaves any of it.
Area narrowed(const Area& area, const std::vector<SavedSound>& sounds)
{
    Area narrow = area;
    std::swap(narrow.lowHz, narrow.highHz);
    for (const SavedSound& sound : sounds) {
        const double lowHz = std::max(sound.lowHz, area.lowHz);
        const double highHz = std::min(sound.highHz.value_or(area.highHz), area.highHz);
        if (lowHz < highHz) {
            narrow.lowHz = std::min(narrow.lowHz, lowHz);
            narrow.highHz = std::max(narrow.highHz, highHz);
        }
    }
    return narrow.lowHz < narrow.highHz ? narrow : area;
}

/// Each component's chance of being the sound's, or 0 where that is too small.
std::vector<float> claimsOf(const JointAnalysis& joint, std::size_t sound)
{
    constexpr float leastPresence = 0.3F;
    constexpr float leastMembership = 0.45F;
    const Analysis& analysis = *joint.analysis;
    const Matrix& activations = joint.soundActivations[sound];
    if (activations.rows() == 0 || analysis.recording().peak() == 0) {
        return {};
    }
    const Likeness likeness(joint.spectra, analysis.components().activations(), analysis.affinities,
                            joint.soundSpectra[sound], activations);
    std::vector<float> chances = weights::member().chances(likeness.memberFeatures());
    if (weights::presence().chances(likeness.presenceFeatures(chances)).front() < leastPresence) {
        return {};
    }
    // A sound that is there has some components, however doubtful each of them is.
    const float least = std::min(leastMembership, 0.8F * std::ranges::max(chances));
    std::ranges::replace_if(chances, [least](float chance) { return chance < least; }, 0.0F);
    return chances;
}

SourceId sourceFor(const Document& document, const std::string& name)
{
    const auto named = std::ranges::find_if(document.sources(), [&](const Source& source) {
        return source.id != restId && source.style.name == name;
    });
    return named == document.sources().end() ? document.freeId() : named->id;
}

/// With the unnamed sources numbered from 1, and the named ones after them.
Document renumbered(const Document& document)
{
    std::vector<Source> sources = document.sources();
    std::ranges::stable_partition(sources, [](const Source& source) {
        return source.id == restId || source.style.name.empty();
    });
    SourceId last = restId;
    for (Source& source : sources) {
        source.id = source.id == restId ? restId : ++last;
    }
    return {document.recording(), document.layers(), sources};
}

} // namespace

Search searchFor(const std::vector<SavedSound>& sounds, const RecordingPtr& recording,
                 const Area& area, const Settings& settings, const Progress& progress)
{
    const Area inside = narrowed(area.within(*recording), sounds);
    const double excerptShare = inside.hasFullBand(recording->rateHz()) ? 0 : 0.15;
    const Excerpt excerpt = excerptOf(recording, inside, progress.part(0, excerptShare));
    const JointAnalysis joint = analyseJointly(sounds, excerpt.recording, inside, settings,
                                               progress.part(excerptShare, 0.95));
    Search search{std::make_shared<const Region>(Region{inside, excerpt.offset, joint.analysis}),
                  {}};

    std::vector<float> strongest(settings.components.count);
    std::vector<Index> owners(strongest.size());
    for (Index sound = 0; sound < std::ssize(sounds); ++sound) {
        progress.part(0.95, 1).report(sound, std::ssize(sounds));
        const Index finding =
            std::ranges::find(search.findings, sounds[sound].name, &Search::Finding::name) -
            search.findings.begin();
        if (finding == std::ssize(search.findings)) {
            search.findings.push_back({sounds[sound].name, {}});
        }
        const std::vector<float> claims = claimsOf(joint, sound);
        for (std::size_t component = 0; component < claims.size(); ++component) {
            if (claims[component] > strongest[component]) {
                strongest[component] = claims[component];
                owners[component] = finding;
            }
        }
    }
    for (int component = 0; component < std::ssize(owners); ++component) {
        if (strongest[component] > 0) {
            search.findings[owners[component]].components.push_back(component);
        }
    }
    return search;
}

Document withSearch(const Document& document, const Search& search)
{
    Document next = document.withRegion(search.region, search.kept);
    if (search.findings.empty()) {
        return next;
    }
    const int number = static_cast<int>(next.layers().size()) - 1;
    const Layer layer = next.layers().back();
    const Range searched{layer.firstComponent,
                         layer.components().end - componentCountOf(search.kept)};
    for (const Search::Finding& finding : search.findings) {
        const SourceId id = sourceFor(next, finding.name);
        if (next.source(id) == nullptr) {
            next = next.withStyle(id, {.name = finding.name, .colour = {}});
        }
        std::vector<int> inherited = next.source(id)->components;
        std::erase_if(inherited, [&](int component) { return !searched.contains(component); });
        std::vector<int> found = finding.components;
        std::ranges::for_each(found, [&](int& component) { component += layer.firstComponent; });
        next = next.withReleased(inherited).withAssigned(found, id);
    }

    const CutSettings& cut = search.region->analysis->settings.cut;
    if (!cut.threshold) {
        next = next.withSourceCount(cut.sources.value_or(next.likelySourceCount(number)), number);
    }
    // The cut has left gaps among the ids, which are free to change while nobody has seen them.
    if (document == Document(document.recording())) {
        next = renumbered(next);
    }
    return next;
}

} // namespace stemma
