#include "core/output/events/Events.h"

#include "core/base/Parallel.h"
#include "core/document/StackRenderer.h"
#include "core/dsp/Magnitudes.h"
#include "core/io/metadata/FieldNotes.h"
#include "core/output/events/Swells.h"
#include "core/refine/calls/Detector.h"

#include <cmath>
#include <ranges>

namespace stemma {
namespace {

/// What each source of a region holds of each of its frames, as sources x frames.
struct Activity {
    Matrix power;
    Table<Range> bins;
};

/// The bins that hold all but a twentieth of the power at either end.
Range bandOf(std::span<const float> runningPower)
{
    const auto binAt = [&](float share) {
        return std::ranges::lower_bound(runningPower, share * runningPower.back()) -
               runningPower.begin();
    };
    return {binAt(0.05F), binAt(0.95F) + 1};
}

Activity activityOf(const Step& step, const Recording& sound, const Grouping& grouping,
                    FrameRange frames, const Progress& progress)
{
    constexpr Index framesPerTask = 64;
    const FrameGrid& grid = step.decomposition().grid;
    // What a search leaves is a further row, against which its sound has to stand out.
    const Index sources = std::ssize(grouping.sources) + (step.search ? 1 : 0);
    Activity activity{Matrix(sources, frames.size()), Table<Range>(sources, frames.size())};
    const auto measure = [&](Index number) {
        MagnitudeReader reader(sound, grid);
        std::vector<float> magnitudes(grid.bins());
        Matrix masks(sources, grid.bins());
        const FrameRange chunk = frames.chunk(number, framesPerTask);
        for (Index frame = chunk.begin; frame < chunk.end; ++frame) {
            reader.read(frame, magnitudes);
            grouping.masks(step, frame, masks);
            if (step.search) {
                std::ranges::transform(masks.row(0), masks.row(1).begin(),
                                       [](float share) { return 1 - share; });
            }
            for (Index source = 0; source < sources; ++source) {
                const auto running = masks.row(source);
                std::ranges::transform(running, magnitudes, running.begin(),
                                       [sum = 0.0F](float mask, float magnitude) mutable {
                                           return sum += mask * magnitude * mask * magnitude;
                                       });
                activity.power(source, frame - frames.begin) = running.back();
                activity.bins(source, frame - frames.begin) = bandOf(running);
            }
        }
    };
    parallelFor(frames.chunkCount(framesPerTask), measure, progress);
    return activity;
}

Index peakFrameOf(const Activity& activity, Index source, const Swell& swell)
{
    const auto powers = activity.power.row(source).subspan(swell.frames.begin, swell.frames.size());
    return swell.frames.begin + (std::ranges::max_element(powers) - powers.begin());
}

/// Over the frames within 6 dB of the swell's loudest.
Range bandOf(const Activity& activity, Index source, const Swell& swell)
{
    const float least = activity.power(source, peakFrameOf(activity, source, swell)) / 4;
    Range band{std::numeric_limits<Index>::max(), 0};
    for (Index frame = swell.frames.begin; frame < swell.frames.end; ++frame) {
        if (activity.power(source, frame) >= least) {
            band = band.hull(activity.bins(source, frame));
        }
    }
    return band;
}

/// A swell that is far weaker than the other sources at the time is likely their leakage, and one
/// far weaker than the source's loudest is likely its background.
double scoreOf(const Activity& activity, Index source, const Swell& swell, float loudest)
{
    constexpr double fullScoreDb = 30;
    double own = 0;
    double all = 1e-30;
    for (Index frame = swell.frames.begin; frame < swell.frames.end; ++frame) {
        own += activity.power(source, frame);
        for (Index other = 0; other < activity.power.rows(); ++other) {
            all += activity.power(other, frame);
        }
    }
    const double peak = activity.power(source, peakFrameOf(activity, source, swell));
    const double clearDb =
        std::min({static_cast<double>(swell.prominenceDb), 35 + 10 * std::log10(own / all),
                  40 + 10 * std::log10(peak / loudest)});
    return scoreAsShown(std::clamp(clearDb / fullScoreDb, 0.0, 1.0));
}

/// Among the recording's, the channel in which one of the region's sources is loudest in a frame.
int loudestChannel(const Region& region, const Recording& sound, const Grouping& grouping,
                   Index source, Index frame)
{
    const std::vector<int>& channels = region.area.channels;
    if (channels.size() == 1) {
        return channels.front();
    }
    const FrameGrid& grid = region.analysis->grid();
    Matrix magnitudes(std::ssize(channels), grid.bins());
    MagnitudeReader(sound, grid).read(frame, magnitudes.cells());
    Matrix masks(std::ssize(grouping.sources), grid.bins());
    region.analysis->decomposition->masks(frame, grouping.groupOfLeaf, masks);
    std::vector<float> powers(channels.size());
    for (Index row = 0; row < magnitudes.rows(); ++row) {
        for (Index bin = 0; bin < grid.bins(); ++bin) {
            const float own = masks(source, bin) * magnitudes(row, bin);
            powers[row] += own * own;
        }
    }
    return channels[std::ranges::max_element(powers) - powers.begin()];
}

void addEvents(const Document& document, const Step& step, Events& events, const Progress& progress)
{
    const Region& region = *step.region();
    // The steps beneath may have changed since this one was analysed.
    const RecordingPtr sound =
        step.intake.takesAll() && region.heard.empty()
            ? step.decomposition().recording
            : intakeOf(document.recording(), document.stack(step.id), region.area, step.intake)
                  .recording;
    const FrameGrid& grid = region.analysis->grid();
    const SampleRange samples = region.area.samples;
    const FrameRange frames = region.framesOf(samples);
    const auto secondsBefore = [&](Index frame) {
        const double sample =
            static_cast<double>(region.offset) +
            (grid.centreSeconds(frames.begin + frame) - grid.hopSeconds() / 2) * grid.rateHz();
        return std::clamp(sample, static_cast<double>(samples.begin),
                          static_cast<double>(samples.end)) /
               grid.rateHz();
    };
    const auto hzUnder = [&](Index bin) {
        return std::clamp((static_cast<double>(bin) - 0.5) * grid.binWidthHz(), region.area.lowHz,
                          region.area.highHz);
    };
    const Grouping grouping(step);
    const Activity activity = activityOf(step, *sound, grouping, frames, progress);
    const Index firstEvent = std::ssize(events);
    std::vector<std::pair<Index, Index>> sourceAndPeakFrame;
    for (Index source = 0; source < std::ssize(grouping.sources); ++source) {
        const float loudest = std::ranges::max(activity.power.row(source));
        for (const Swell& swell : swellsOf(activity.power.row(source), grid.hopSeconds())) {
            const Range band = bandOf(activity, source, swell);
            const Event event{grouping.sources[source],
                              secondsBefore(swell.frames.begin),
                              secondsBefore(swell.frames.end),
                              hzUnder(band.begin),
                              hzUnder(band.end),
                              scoreOf(activity, source, swell, loudest)};
            if (event.score > 0 && event.startSeconds < event.endSeconds &&
                document.source(event.source) != nullptr) {
                events.push_back(event);
                sourceAndPeakFrame.emplace_back(source, frames.begin +
                                                            peakFrameOf(activity, source, swell));
            }
        }
    }
    parallelFor(std::ssize(sourceAndPeakFrame), [&](Index number) {
        const auto [source, frame] = sourceAndPeakFrame[number];
        events[firstEvent + number].channel =
            loudestChannel(region, *sound, grouping, source, frame);
    });
}

} // namespace

Area Event::areaIn(const Recording& recording) const
{
    const Index first = std::llround(startSeconds * recording.rateHz());
    return {{first, std::max<Index>(std::llround(endSeconds * recording.rateHz()), first + 1)},
            lowHz,
            highHz,
            Area::wholeOf(recording).channels};
}

Events findCalls(const Detector& detector, const Recording& recording, const Area& area,
                 const Progress& progress)
{
    const int expansion = FieldNotes::of(recording.origin(), recording.rateHz()).expansion;
    Events events;
    for (const auto& [extent, score, channel, print] : detector.find(recording, area, progress)) {
        events.push_back({0, extent.startSeconds * expansion, extent.endSeconds * expansion,
                          extent.lowHz / expansion, extent.highHz / expansion, scoreAsShown(score),
                          channel, std::make_shared<const calls::Print>(print)});
    }
    return events;
}

Events findEvents(const Document& document, const Progress& progress)
{
    Events events;
    const Stack stack = document.stack();
    for (const auto [number, step] : std::views::enumerate(stack)) {
        // What a step takes whole, it reports by itself.
        std::erase_if(events, [&](const Event& event) {
            const Area& area = step->area();
            const double rateHz = document.recording()->rateHz();
            const SampleRange samples{std::llround(event.startSeconds * rateHz),
                                      std::llround(event.endSeconds * rateHz)};
            return !step->isBeside && !step->search && step->intake.takes(event.source) &&
                   area.holds({samples, event.lowHz, event.highHz, {event.channel}});
        });
        const Progress part = progress.step(number, std::ssize(stack));
        if (const auto sounds = joinedByName(step->analysed->sounds);
            step->search && !sounds.empty()) {
            for (Event& event : findCalls(Detector(sounds.front()), *document.recording(),
                                          step->search->within, part)) {
                event.source = step->ownerOf(0);
                events.push_back(std::move(event));
            }
        } else {
            addEvents(document, *step, events, part);
        }
    }
    std::ranges::stable_sort(events, {}, &Event::startSeconds);
    return events;
}

Events scoringAtLeast(Events events, double threshold)
{
    std::erase_if(events, [threshold](const Event& event) { return event.score < threshold; });
    return events;
}

} // namespace stemma
