#include "core/document/Holes.h"

#include "core/methods/pointing/PointedDecomposition.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace stemma {

Holes::Holes(const Document& document, const Gains& gains,
             std::function<AudioBlock(SampleRange)> mix)
    : m_recording(*document.recording()), m_grid(ComponentSettings().grid(m_recording.rateHz())),
      m_mix(std::move(mix))
{
    // Sound that goes to a source as loud as the background leaves no dip.
    float usual = 1;
    for (const auto& [source, gain] :
         std::views::zip(document.sources(), gains) | std::views::reverse) {
        usual = source.kind == Kind::Background && !source.isHum && gain > 0 ? gain : usual;
    }
    std::vector<SampleRange> parts;
    for (const Step* step : document.stack()) {
        const Source* source = step->leavesHole() ? document.source(step->ownerOf(0)) : nullptr;
        if (const float gain =
                source != nullptr ? gains[source - document.sources().data()] / usual : 1;
            gain < 1) {
            m_cuts.push_back({step, 1 - gain * gain});
            for (const Index frame : step->found().shares().frames()) {
                parts.push_back(step->found()
                                    .grid.samplesUnder({frame, frame + 1})
                                    .shifted(step->region()->offset));
            }
        }
    }
    std::ranges::sort(parts, {}, &Range::begin);
    for (const SampleRange part : parts) {
        // Two holes must share no frame, or that would be filled twice.
        const SampleRange wide = part.widened(m_grid.windowSamples());
        if (m_holes.empty() || m_holes.back().samples.end <= wide.begin) {
            m_holes.emplace_back(wide);
        }
        m_holes.back().samples = m_holes.back().samples.hull(wide);
    }
}

void Holes::fill(AudioBlock& block, SampleRange range) const
{
    const auto samplesOf = [](const Hole& hole) { return hole.samples.end; };
    for (auto hole = std::ranges::upper_bound(m_holes, range.begin, {}, samplesOf);
         hole != m_holes.end() && hole->samples.begin < range.end; ++hole) {
        std::call_once(hole->isMeasured, [&] { hole->tone = toneAround(hole->samples); });
        hole->tone.value().addTo(
            block, range, [&](Index frame, Index channel, std::span<float> gains) {
                const SampleRange under = m_grid.samplesUnder({frame, frame + 1});
                return hole->samples.contains(std::midpoint(under.begin, under.end)) &&
                       depthAt(frame, channel, gains);
            });
    }
}

RoomTone Holes::toneAround(SampleRange samples) const
{
    // Long enough to hold a pause in talk, and short enough for the street not to change.
    const Index flank = 5 * m_grid.rateHz() / 2;
    const SampleRange whole{0, m_recording.length()};
    const std::array sides{whole.intersection({samples.begin - flank, samples.begin}),
                           whole.intersection({samples.end, samples.end + flank})};
    std::vector<Index> frames;
    for (const SampleRange side : sides) {
        for (const Index frame : (side.empty() ? side : m_grid.framesOver(side)).indices()) {
            const SampleRange under = m_grid.samplesUnder({frame, frame + 1});
            if (side.hull(under) == side && std::ranges::none_of(m_holes, [&](const Hole& hole) {
                    return !hole.samples.intersection(under).empty();
                })) {
                frames.push_back(frame);
            }
        }
    }
    const auto blockOf = [this](SampleRange side) {
        return side.empty() ? AudioBlock(m_recording.channels(), 0) : m_mix(side);
    };
    const std::array blocks{blockOf(sides[0]), blockOf(sides[1])};
    return {{whole.end,
             [&](SampleRange part) {
                 const std::size_t side = part.begin < samples.begin ? 0 : 1;
                 return cutTo(part, blocks.at(side), sides.at(side));
             }},
            m_grid,
            frames};
}

bool Holes::depthAt(Index frame, Index channel, std::span<float> gains) const
{
    const double sample = m_grid.centreSeconds(frame) * m_grid.rateHz();
    std::ranges::fill(gains, 1.0F);
    for (const auto& [step, depth] : m_cuts) {
        const PointedDecomposition& found = step->found();
        const Index own = step->region()->frameAt(sample);
        if (found.shares().codesAt(own).empty() || !step->changes(static_cast<int>(channel))) {
            continue;
        }
        const std::vector<int>& channels = step->area().channels;
        std::vector<float> shares(found.grid.bins());
        found.shareAt(own, shares, std::ranges::find(channels, channel) - channels.begin());
        for (Index bin = 0; float& left : gains) {
            left *=
                1 - depth * shares[std::min<Index>(bin++ * found.grid.fftSize() / m_grid.fftSize(),
                                                   found.grid.bins() - 1)];
        }
    }
    // A mask that takes a share of a cell leaves, on average, the other share of the background's
    // power.
    std::ranges::transform(gains, gains.begin(), [](float left) { return std::sqrt(1 - left); });
    return std::ranges::max(gains) > 0;
}

} // namespace stemma
