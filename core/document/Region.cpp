#include "core/document/Region.h"

#include "core/dsp/Masking.h"
#include "core/dsp/Tracks.h"
#include "core/methods/rare/Episode.h"
#include "core/methods/rare/RareSounds.h"

#include <cmath>
#include <numbers>

namespace stemma {
namespace {

// Saved projects rebuild their excerpts, so these two are part of the project format.
constexpr Index contextSeconds = 3;
constexpr double bandFilterSeconds = 0.085;

AudioBlock bandOf(const Recording& recording, const Area& area, SampleRange range)
{
    if (area.hasFullBand(recording.rateHz())) {
        return recording.read(range);
    }
    const int window = FrameGrid::windowNear(bandFilterSeconds, recording.rateHz());
    const FrameGrid grid(recording.rateHz(), window, window / 4);
    Matrix insideAndOutside(2, grid.bins());
    for (int bin = 0; bin < grid.bins(); ++bin) {
        const double hz = bin * grid.binWidthHz();
        insideAndOutside(hz >= area.lowHz && hz <= area.highHz ? 0 : 1, bin) = 1;
    }
    Matrix gains(1, 2);
    gains(0, 0) = 1;
    const auto makeMasks = [&](Index, Matrix& masks) { masks = insideAndOutside; };
    return std::move(applyMasks(recording, grid, range, gains, makeMasks).front());
}

/// The analysis before any rare or kept sounds joined it. Null if that is no longer known.
AnalysisPtr commonPartOf(const Region& region)
{
    const ComponentSettings& settings = region.analysis->settings.components;
    const int count = region.analysis->components().count();
    if (region.common) {
        return region.common->components().count() < count ? region.common : region.analysis;
    }
    return settings.method == Method::Nmf && settings.count < count ? nullptr : region.analysis;
}

/// Whether another analysis would have nothing to add to a region, or to take from it.
bool isUpToDate(const Region& region, const Settings& settings, std::span<const KeptSound> kept)
{
    const Analysis& analysis = *region.analysis;
    // Projects can hold more, from a version that added rare sounds again with each analysis.
    const Index most = settings.components.count + componentCountOf(kept) +
                       Episode::componentCount * rareSoundsToTry(analysis.recording(), settings);
    return analysis.settings == settings && analysis.components().count() <= most &&
           std::ranges::all_of(
               kept, [&](const KeptSound& sound) { return sound.analysis == region.analysis; });
}

} // namespace

SampleRange excerptRange(SampleRange area, Index length, int rateHz)
{
    const Index context = contextSeconds * rateHz;
    return SampleRange{0, length}.intersection({area.begin - context, area.end + context});
}

Excerpt excerptOf(const RecordingPtr& recording, const Area& area, const Progress& progress)
{
    const Area whole = Area::wholeOf(*recording);
    const DcOffset& offset = recording->dcOffset();
    if (area == whole && !offset.matters()) {
        return {recording, 0};
    }
    const SampleRange range = excerptRange(area.samples, recording->length(), recording->rateHz());
    const auto channels = static_cast<int>(area.channels.size());

    const auto render = [&](SampleRange part) {
        const AudioBlock all = bandOf(*recording, area, part);
        std::vector chosen{AudioBlock(channels, part.size())};
        for (int row = 0; row < channels; ++row) {
            std::ranges::copy(all.row(area.channels[row]), chosen[0].row(row).begin());
            if (area.lowHz <= 0) {
                offset.subtractFrom(chosen[0].row(row), area.channels[row], part.begin);
            }
        }
        return chosen;
    };
    return {Tracks{1, recording->rateHz(), channels, range, render}.record(progress,
                                                                           recording->path())[0],
            range.begin};
}

SampleRange Region::reach() const
{
    const Index fade = analysis->grid().windowSamples() / 2;
    return SampleRange{area.samples.begin - fade, area.samples.end + fade}.intersection(
        {offset, offset + analysis->recording().length()});
}

float Region::fadeAt(Index sample) const
{
    const Index outside = std::max(area.samples.begin - sample, sample + 1 - area.samples.end);
    if (outside <= 0) {
        return 1;
    }
    const double way = 2 * static_cast<double>(outside) / analysis->grid().windowSamples();
    return static_cast<float>(0.5 + 0.5 * std::cos(std::numbers::pi * std::min(way, 1.0)));
}

Index Region::frameAt(double sample) const
{
    const FrameGrid& grid = analysis->grid();
    const double frame = grid.frameAt((sample - static_cast<double>(offset)) / grid.rateHz());
    return std::clamp<Index>(std::llround(frame), 0, analysis->components().frames() - 1);
}

RegionPtr analyseRegion(const RecordingPtr& recording, const Area& area, const Settings& settings,
                        const Progress& progress, const RegionPtr& earlier,
                        std::span<const KeptSound> kept)
{
    const Area inside = area.within(*recording);
    const bool same = earlier && earlier->area == inside;
    if (same && isUpToDate(*earlier, settings, kept)) {
        return earlier;
    }
    const double excerptShare = same || inside.hasFullBand(recording->rateHz()) ? 0 : 0.15;
    const Excerpt excerpt =
        same ? Excerpt{earlier->analysis->decomposition->recording, earlier->offset}
             : excerptOf(recording, inside, progress.part(0, excerptShare));
    const double commonEnd = rareSoundsToTry(*excerpt.recording, settings) > 0 ? 0.8 : 1;
    const AnalysisPtr common =
        analyse(excerpt.recording, settings, progress.part(excerptShare, commonEnd),
                same ? commonPartOf(*earlier) : nullptr);

    // Components that have been through this already hold their rare sounds, if there are any.
    const bool isSearched =
        same && earlier->analysis->decomposition == common->decomposition &&
        (earlier->analysis->settings.findsRareSounds || !settings.findsRareSounds);
    if (isSearched && !kept.empty() && kept.front().analysis == earlier->analysis) {
        kept = {};
    }
    const auto isKept = [&](SampleRange samples) {
        return std::ranges::any_of(kept, [&](const KeptSound& sound) {
            return sound.soundsIn({samples.begin + excerpt.offset, samples.end + excerpt.offset});
        });
    };
    const AnalysisPtr found =
        isSearched ? common : withRareSounds(common, progress.part(commonEnd, 1), isKept);
    return std::make_shared<const Region>(
        Region{.area = inside,
               .offset = excerpt.offset,
               .analysis = withKeptSounds(found, excerpt.offset, kept, progress.part(1, 1)),
               .common = common});
}

} // namespace stemma
