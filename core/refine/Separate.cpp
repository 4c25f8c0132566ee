#include "core/refine/Separate.h"

#include "core/document/Edits.h"
#include "core/document/StackRenderer.h"
#include "core/methods/Methods.h"
#include "core/refine/Placing.h"
#include "core/refine/hints/Hinting.h"
#include "core/refine/kept/BriefSounds.h"
#include "core/refine/pointing/Pointing.h"

namespace stemma {
namespace {

/// Makes pinned sources of just these components, and returns the intake that takes them.
Intake isolate(Document& document, const std::vector<int>& components)
{
    Intake intake{.isOnly = true};
    for (const Source& source : std::vector(document.sources())) {
        std::vector<int> chosen;
        std::ranges::set_intersection(source.components, components, std::back_inserter(chosen));
        if (!chosen.empty()) {
            const bool isAll = chosen == source.components;
            intake.sources.insert(isAll ? source.id : document.freeId());
            document = isAll ? document.withAssigned(chosen, source.id)
                             : splitOff(document, source.id, chosen);
        }
    }
    return intake;
}

/// Pins the muted sources that sound in an area, and returns the intake that leaves them alone.
Intake spareMuted(Document& document, const Area& area)
{
    Intake intake;
    for (const Source& source : std::vector(document.sources())) {
        const auto isThere = [&](int component) {
            return document.stepOf(component).area().overlaps(area);
        };
        if (source.style.muted && std::ranges::any_of(source.components, isThere)) {
            intake.sources.insert(source.id);
            document = document.withAssigned({}, source.id);
        }
    }
    return intake;
}

bool isPlainAndWhole(const Request& request, const Document& document)
{
    return request.components.empty() && request.area == Area::wholeOf(*document.recording());
}

/// What a request takes. It may have to pin sources for that.
Intake prepare(Document& document, const Request& request)
{
    if (request.redone) {
        return document.step(*request.redone)->intake;
    }
    if (isPlainAndWhole(request, document)) {
        return {};
    }
    return request.components.empty() ? spareMuted(document, request.area)
                                      : isolate(document, request.components);
}

std::optional<StepId> stepToRedo(const Request& request, const Document& document)
{
    if (request.redone && document.step(*request.redone) != nullptr) {
        return request.redone;
    }
    if (document.steps().empty() || !request.components.empty()) {
        return std::nullopt;
    }
    const Step& step =
        isPlainAndWhole(request, document) ? document.steps().front() : document.steps().back();
    return step.area() == request.area && !step.intake.isOnly && !step.search
               ? std::optional(step.id)
               : std::nullopt;
}

/// The analysis before any kept sounds joined it. Null if that is no longer known.
AnalysisPtr commonPartOf(const Region& region)
{
    const Settings& settings = region.analysis->settings;
    const int count = region.analysis->components().count();
    if (region.common) {
        return region.common->components().count() < count ? region.common : region.analysis;
    }
    return methodOf(settings).isFactorised && settings.components.count < count ? nullptr
                                                                                : region.analysis;
}

/// Whether another analysis would have nothing to add to a region, or to take from it.
bool isUpToDate(const Region& region, const Settings& settings, std::span<const KeptSound> kept)
{
    const Analysis& analysis = *region.analysis;
    const Index most = settings.components.count + componentCountOf(kept);
    return analysis.settings == settings && analysis.components().count() <= most &&
           std::ranges::all_of(
               kept, [&](const KeptSound& sound) { return sound.analysis == region.analysis; });
}

/// As much of an earlier analysis of the same sound is shared as the settings allow, and then the
/// sounds that it has already need not be kept.
AnalysisPtr analyseAfter(const RegionPtr& earlier, const Excerpt& excerpt, const Settings& settings,
                         std::vector<KeptSound>& kept, const Progress& progress)
{
    AnalysisPtr analysis =
        analyse(excerpt.recording, settings, progress, earlier ? commonPartOf(*earlier) : nullptr);
    if (earlier && !kept.empty() && kept.front().analysis == earlier->analysis &&
        earlier->analysis->decomposition == analysis->decomposition) {
        kept.clear();
    }
    return analysis;
}

} // namespace

Request Request::toTakeApart(const Step& step, const std::vector<int>& components)
{
    const auto count = static_cast<int>(components.size());
    Settings settings = step.settings();
    settings.components.count = std::min(count + std::max(count, 12), componentLimits.highest);
    settings.cut = {};
    return {step.area(), settings, components};
}

Separation separationOf(const Document& document, Request request, const Progress& progress,
                        const std::optional<Separation>& earlier)
{
    request.area = request.area.within(*document.recording());
    request.redone = stepToRedo(request, document);
    // Stems are of the whole recording, and a closer look goes by the method.
    if (!isPlainAndWhole(request, document) ||
        (request.redone && !document.step(*request.redone)->intake.takesAll())) {
        request.settings.components.stems.clear();
    }
    Document prepared = document;
    const Step* redone = request.redone ? document.step(*request.redone) : nullptr;
    Separation found{request, prepare(prepared, request), nullptr};
    found.kept =
        redone != nullptr ? pinnedBriefSounds(*redone, request.area) : std::vector<KeptSound>();
    if (earlier && earlier->intake == found.intake &&
        (earlier->kept == found.kept ||
         (redone != nullptr && earlier->region == redone->analysed))) {
        return {request, found.intake, earlier->region, earlier->kept};
    }

    // An earlier region serves only if it was made of the very same sound.
    const bool takesAll = found.intake.takesAll();
    RegionPtr same = earlier ? earlier->region : redone != nullptr ? redone->analysed : nullptr;
    same = same && same->area == request.area && same->heard.empty() == takesAll ? same : nullptr;
    const double excerptShare =
        takesAll && request.area.hasFullBand(document.recording()->rateHz()) ? 0 : 0.15;
    Excerpt excerpt;
    if (!same || !takesAll) {
        excerpt = intakeOf(document.recording(), prepared.stack(request.redone), request.area,
                           found.intake, progress.part(0, excerptShare));
    }
    const std::string heard = takesAll ? "" : excerpt.recording->fingerprint();
    same = same && same->heard == heard ? same : nullptr;
    if (same && isUpToDate(*same, request.settings, found.kept)) {
        return {request, found.intake, same};
    }
    excerpt = same ? Excerpt{same->analysis->decomposition->recording, same->offset} : excerpt;

    const AnalysisPtr analysis =
        analyseAfter(same, excerpt, request.settings, found.kept, progress.part(excerptShare, 1));
    found.region = std::make_shared<const Region>(
        Region{request.area,
               excerpt.offset,
               withKeptSounds(analysis, excerpt.offset, found.kept, progress.part(1, 1)),
               {},
               heard,
               analysis});
    return found;
}

Document withSeparation(const Document& document, const Separation& separation)
{
    if (const auto redone = separation.request.redone;
        redone && document.step(*redone) == nullptr) {
        return document;
    }
    Document prepared = document;
    const Intake intake = prepare(prepared, separation.request);
    return place(prepared, separation, intake);
}

Document separate(const Document& document, const Request& request, const Progress& progress)
{
    return followHints(withSeparation(document, separationOf(document, request, progress)),
                       progress.part(1, 1));
}

Document separate(const RecordingPtr& recording, const Recipe& recipe, const Progress& progress)
{
    const Area area = recipe.area.of(*recording);
    const double analysed = recipe.sounds.empty() ? 1 : 0.6;
    const Document blind =
        separate(Document(recording), {area, recipe.settings}, progress.part(0, analysed));
    const Document found =
        followHints(withSounds(blind, recipe.sounds, area), progress.part(analysed, 1));
    const auto [count, threshold] = recipe.settings.cut;
    if (recipe.sounds.empty() || threshold) {
        return found;
    }
    const Step& first = found.steps().front();
    return found.withSourceCount(
        count.value_or(first.likelySourceCount() + found.searchesBeside(first)));
}

} // namespace stemma
