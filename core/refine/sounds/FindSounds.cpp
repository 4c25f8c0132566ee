#include "core/refine/sounds/FindSounds.h"

#include "core/refine/sounds/JointAnalysis.h"
#include "core/refine/sounds/Likeness.h"

namespace stemma {
namespace {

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
    std::vector<float> chances =
        weights::of(weights::Job::Member).chances(likeness.memberFeatures());
    if (weights::of(weights::Job::Presence).chances(likeness.presenceFeatures(chances)).front() <
        leastPresence) {
        return {};
    }
    // A sound that is there has some components, however doubtful each of them is.
    const float least = std::min(leastMembership, 0.8F * std::ranges::max(chances));
    std::ranges::replace_if(chances, [least](float chance) { return chance < least; }, 0.0F);
    return chances;
}

} // namespace

Area narrowedFor(const std::vector<SavedSound>& sounds, const Area& area)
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

std::pair<AnalysisPtr, std::vector<Finding>> findSounds(const std::vector<SavedSound>& sounds,
                                                        const RecordingPtr& excerpt,
                                                        const Area& area, const Settings& settings,
                                                        const Progress& progress)
{
    const JointAnalysis joint =
        analyseJointly(sounds, excerpt, area, settings, progress.part(0, 0.95));
    std::vector<Finding> findings;
    std::vector<float> strongest(settings.components.count);
    std::vector<Index> owners(strongest.size());
    for (Index sound = 0; sound < std::ssize(sounds); ++sound) {
        progress.part(0.95, 1).report(sound, std::ssize(sounds));
        const Index finding =
            std::ranges::find(findings, sounds[sound].name, &Finding::name) - findings.begin();
        if (finding == std::ssize(findings)) {
            findings.push_back({sounds[sound].name, {}});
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
            findings[owners[component]].leaves.push_back(component);
        }
    }
    return {joint.analysis, findings};
}

} // namespace stemma
