#include "core/document/Mixdown.h"

#include "core/dsp/Rows.h"
#include "core/dsp/Thinning.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numbers>

namespace stemma {
namespace {

/// channels x samples: a source's local gains, which fade over 20 ms around each end.
Matrix envelopeOf(const SourceStyle& style, const Recording& recording, SampleRange range)
{
    const Index fade = recording.rateHz() / 100 + 1;
    Matrix envelope;
    for (const auto& [samples, channels, gainDb] : style.localGains) {
        const SampleRange part = samples.widened(fade).intersection(range);
        if (!part.empty() && envelope.rows() == 0) {
            envelope = Matrix(recording.channels(), range.size(), 1);
        }
        // In decibels, so that two which meet cross over with no bump.
        const float nepers = gainDb / 20 * std::numbers::ln10_v<float>;
        const auto wayPast = [=](Index edge, Index sample) {
            return edge <= 0 ? 1
                             : std::clamp(0.5F + static_cast<float>(sample - edge) /
                                                     static_cast<float>(2 * fade),
                                          0.0F, 1.0F);
        };
        const Index end = samples.end < recording.length() ? samples.end : samples.end + fade;
        for (Index channel = 0; channel < envelope.rows(); ++channel) {
            for (Index sample = part.begin;
                 sample < part.end && std::ranges::contains(channels, channel); ++sample) {
                envelope(channel, sample - range.begin) *=
                    std::exp(nepers * (wayPast(samples.begin, sample) - wayPast(end, sample)));
            }
        }
    }
    return envelope;
}

} // namespace

Mixdown::Mixdown(Document document, Gains gains, bool isWorthKeeping)
    : m_document(std::move(document)), m_gains(std::move(gains)), m_isWorthKeeping(isWorthKeeping)
{
}

AudioBlock Mixdown::render(SampleRange range) const
{
    AudioBlock block = withLocalGains(range);
    m_holes.fill(block, range);
    return block;
}

AudioBlock Mixdown::withLocalGains(SampleRange range) const
{
    std::vector<Gains> outputs{m_gains};
    std::vector<Matrix> changes;
    for (const auto& [source, gain] : std::views::zip(m_document.sources(), m_gains)) {
        if (Matrix envelope = envelopeOf(source.style, *m_document.recording(), range);
            envelope.rows() > 0 && gain != 0) {
            outputs.push_back(gainsOfOnly(m_document, {source.id}));
            changes.push_back(
                mapped(std::move(envelope), [&](float local) { return gain * (local - 1); }));
        }
    }
    std::vector<AudioBlock> blocks = renderSources(m_document, outputs, range, m_isWorthKeeping);
    for (std::size_t number = 0; const Matrix& change : changes) {
        addScaled(blocks[0].cells(), times(std::move(blocks[++number]), change).cells(), 1);
    }
    return std::move(blocks[0]);
}

Tracks mixdownOf(const Document& document, const Gains& gains)
{
    const Recording& recording = *document.recording();
    return {1,
            recording.rateHz(),
            recording.channels(),
            {0, recording.length()},
            [mix = std::make_shared<const Mixdown>(document, gains, false)](SampleRange range) {
                return std::vector<AudioBlock>{mix->render(range)};
            }};
}

Tracks roomToneOf(const Document& document, const Gains& gains, SampleRange among, Index length)
{
    constexpr Index mostFrames = 800;
    const Recording& recording = *document.recording();
    const FrameGrid grid = ComponentSettings().grid(recording.rateHz());
    std::vector<Index> frames = grid.framesOver(among).indices();
    std::erase_if(frames, [&](Index frame) {
        return among.hull(grid.samplesUnder({frame, frame + 1})) != among;
    });
    const Mixdown mix(document, gains);
    const RoomTone tone({recording.length(), std::bind_front(&Mixdown::render, &mix)}, grid,
                        thinned(frames, mostFrames));
    Tracks tracks{1,
                  recording.rateHz(),
                  recording.channels(),
                  {0, length},
                  [tone, channels = recording.channels()](SampleRange range) {
                      std::vector blocks{AudioBlock(channels, range.size())};
                      tone.addTo(blocks[0], range);
                      return blocks;
                  }};
    if (largestMagnitude(tracks.render({0, grid.windowSamples()})[0].cells()) == 0) {
        throw SettingsError("there is only silence, or too little sound, to take room tone from");
    }
    return tracks;
}

} // namespace stemma
