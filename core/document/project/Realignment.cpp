#include "core/document/project/Realignment.h"

#include "core/dsp/Tracks.h"

#include <cmath>

namespace stemma {
namespace {

/// The mask network looks less far than this around a frame, and takes the first and last frames
/// to go on. So the masks stay the same if this much is kept or repeated at the ends.
constexpr Index reachSeconds = 1;

} // namespace

Realignment::Realignment(RecordingPtr recording, Saved saved, Index extraSamples)
    : m_recording(std::move(recording)), m_saved(std::move(saved)),
      m_placement(m_recording->placement()), m_extraSamples(extraSamples)
{
    // Then a position within a gap stays too.
    if (m_saved.placement.runs == m_placement.runs && extraSamples == 0) {
        m_saved.placement.runs = m_placement.runs = {};
    }
}

Index Realignment::moved(Index saved) const
{
    return m_placement.placedAt(m_saved.placement.decodedAt(saved) + m_extraSamples);
}

std::optional<Index> Realignment::savedPlaceOf(Index sample) const
{
    const Index saved = m_saved.placement.placedAt(m_placement.decodedAt(sample) - m_extraSamples);
    return moved(saved) == sample ? std::optional(saved) : std::nullopt;
}

SampleRange Realignment::moved(SampleRange saved) const
{
    const Index length = m_recording->length();
    const SampleRange sound =
        SampleRange{moved(saved.begin), moved(saved.end - 1) + 1}.intersection({0, length});
    if (sound.empty()) {
        return {};
    }
    return {saved.begin == 0 ? 0 : sound.begin, saved.end >= m_saved.length ? length : sound.end};
}

Area Realignment::moved(Area saved) const
{
    saved.samples = moved(saved.samples);
    if (m_saved.channels != m_recording->channels() && saved.channels == std::vector{0}) {
        saved.channels = {m_placement.firstChannel};
    }
    return saved;
}

Excerpt Realignment::padded(const Excerpt& usual, Index savedStart, SampleRange savedExcerpt,
                            const FrameGrid& grid) const
{
    const Recording& sound = *usual.recording;
    const auto withinReach = [&](Index samples) {
        return std::clamp<Index>(samples, 0, reachSeconds * grid.rateHz());
    };
    const Index tail = withinReach(moved(savedExcerpt.end - 1) + 1 - usual.offset - sound.length());
    Index lead = withinReach(usual.offset - moved(savedExcerpt.begin));
    const Index hop = grid.hopSamples();
    const Index onGrid = moved(savedStart) - (savedStart - savedExcerpt.begin);
    lead += ((usual.offset - lead - onGrid) % hop + hop) % hop;
    if (lead == 0 && tail == 0) {
        return usual;
    }
    const Tracks longer{
        1, sound.rateHz(), sound.channels(), {-lead, sound.length() + tail}, [&](SampleRange part) {
            return std::vector{sound.read(part)};
        }};
    return {longer.record({}, sound.path()).front(), usual.offset - lead};
}

Components Realignment::moved(const Components& saved, Index savedOffset, const Excerpt& excerpt,
                              const FrameGrid& grid, std::vector<Index>& savedFrames) const
{
    const Index frames = grid.framesOver({0, excerpt.recording->length()}).size();
    const auto reach = static_cast<Index>(std::ceil(reachSeconds / grid.hopSeconds()));
    const Index half = grid.windowSamples() / 2;
    Matrix activations(frames, saved.count());
    savedFrames.resize(frames);
    for (Index frame = 0; frame < frames; ++frame) {
        const Index start = excerpt.offset + grid.samplesUnder({frame, frame + 1}).begin;
        savedFrames[frame] = savedFrames[std::max<Index>(frame - 1, 0)];
        // By the sound at its middle or, beside a gap, at one of its ends.
        for (const Index into : {half, Index{0}, 2 * half}) {
            const std::optional<Index> place = savedPlaceOf(start + into);
            if (!place) {
                continue;
            }
            const Index centre = *place - into + half - savedOffset;
            const Index nearest =
                std::llround(grid.frameAt(static_cast<double>(centre) / grid.rateHz()));
            const Index row = std::clamp<Index>(nearest, 0, saved.frames() - 1);
            if (std::abs(row - nearest) <= reach) {
                std::ranges::copy(saved.activations().row(row), activations.row(frame).begin());
            }
            savedFrames[frame] = row;
            break;
        }
    }
    return Components({std::move(activations), saved.spectra()}, saved.balances());
}

} // namespace stemma
