#include "core/document/Excerpt.h"

#include "core/dsp/Masking.h"
#include "core/dsp/Tracks.h"
#include "core/dsp/VectorMath.h"

namespace stemma {
namespace {

// A project's sound depends on these two, so they are part of its format.
constexpr Index contextSeconds = 3;
constexpr double bandFilterSeconds = 0.085;

AudioBlock bandOf(const SoundReader& sound, const Area& area, const FrameGrid& grid,
                  SampleRange range)
{
    Matrix insideAndOutside(2, grid.bins());
    for (int bin = 0; bin < grid.bins(); ++bin) {
        const double hz = bin * grid.binWidthHz();
        insideAndOutside(hz >= area.lowHz && hz <= area.highHz ? 0 : 1, bin) = 1;
    }
    Matrix gains(1, 2);
    gains(0, 0) = 1;
    const auto makeMasks = [&](Index, Matrix& masks) { masks = insideAndOutside; };
    return std::move(applyMasks(sound, grid, range, gains, makeMasks).front());
}

} // namespace

Index AreaReader::contextSamples() const
{
    return area.hasFullBand(recording.rateHz())
               ? 0
               : FrameGrid::windowNear(bandFilterSeconds, recording.rateHz());
}

AudioBlock AreaReader::read(SampleRange range) const
{
    const SampleRange inside =
        range.intersection(excerptRange(area.samples, recording.length(), recording.rateHz()));
    const SoundReader chosen(recording.length(), [this](SampleRange part) {
        AudioBlock all = hasRecording ? recording.read(part) : added(part);
        if (hasRecording && added) {
            addScaled(all.cells(), added(part).cells(), 1);
        }
        if (std::ssize(area.channels) == all.rows()) {
            return all;
        }
        AudioBlock some(std::ssize(area.channels), part.size());
        for (Index row = 0; row < some.rows(); ++row) {
            std::ranges::copy(all.row(area.channels[row]), some.row(row).begin());
        }
        return some;
    });
    const auto window = static_cast<int>(contextSamples());
    AudioBlock block = window == 0
                           ? chosen.read(inside)
                           : bandOf(chosen, area, {recording.rateHz(), window, window / 4}, inside);
    for (Index row = 0; row < block.rows() && hasRecording && area.lowHz <= 0; ++row) {
        recording.dcOffset().subtractFrom(block.row(row), area.channels[row], inside.begin);
    }
    return inside == range ? std::move(block) : cutTo(range, block, inside);
}

SampleRange excerptRange(SampleRange area, Index length, int rateHz)
{
    return area.widened(contextSeconds * rateHz).intersection({0, length});
}

Excerpt excerptOf(const AreaReader& reader, const Progress& progress)
{
    const Recording& recording = reader.recording;
    const Tracks sound{1, recording.rateHz(), static_cast<int>(reader.area.channels.size()),
                       excerptRange(reader.area.samples, recording.length(), recording.rateHz()),
                       [&](SampleRange part) { return std::vector{reader.read(part)}; }};
    return {sound.record(progress, recording.path()).front(), sound.range.begin};
}

Excerpt excerptOf(const RecordingPtr& recording, const Area& area, const Progress& progress)
{
    return area == Area::wholeOf(*recording) && !recording->dcOffset().matters()
               ? Excerpt{recording, 0}
               : excerptOf(AreaReader{*recording, area}, progress);
}

} // namespace stemma
