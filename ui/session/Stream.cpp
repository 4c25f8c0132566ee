#include "ui/session/Stream.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <numbers>

namespace stemma {
namespace {

/// The first two channels are the left and the right, and any other is heard on both sides.
AudioBlock toStereo(const AudioBlock& block)
{
    const Index channels = block.rows();
    const float gain = 1 / std::sqrt(static_cast<float>(std::max<Index>(channels - 1, 1)));
    AudioBlock stereo(2, block.columns());
    for (Index side = 0; side < 2; ++side) {
        for (Index channel = 0; channel < channels; ++channel) {
            if (channels == 1 || channel == side || channel >= 2) {
                addScaled(stereo.row(side), block.row(channel), gain);
            }
        }
    }
    return stereo;
}

void fadeFrom(const AudioBlock& before, AudioBlock& block)
{
    for (Index sample = 0; sample < block.columns(); ++sample) {
        const double way = static_cast<double>(sample + 1) / static_cast<double>(block.columns());
        const auto share = static_cast<float>(0.5 - 0.5 * std::cos(std::numbers::pi * way));
        for (Index side = 0; side < block.rows(); ++side) {
            block(side, sample) = std::lerp(before(side, sample), block(side, sample), share);
        }
    }
}

} // namespace

void Stream::setCue(const Cue& cue)
{
    // Only this thread writes these two. A mix that goes on keeps the room tone that it has
    // measured.
    const bool isSame = cue.heardMix && m_cue.heardMix && *cue.heardMix == *m_cue.heardMix;
    const auto heardMix = isSame ? m_cue.heardMix : cue.heardMix;
    const auto sound =
        isSame || !heardMix ? m_sound : std::make_shared<const Tracks>(heardMix->tracks(true));
    const std::scoped_lock lock(m_mutex);
    m_cue = cue;
    m_cue.heardMix = heardMix;
    m_sound = heardMix ? sound : nullptr;
}

bool Stream::isCued()
{
    const std::scoped_lock lock(m_mutex);
    return m_cue.heardMix != nullptr;
}

Stream::Block Stream::next(Index count)
{
    const auto [cue, sound] = [this] {
        const std::scoped_lock lock(m_mutex);
        return std::pair(m_cue, m_sound);
    }();
    Voice voice{cue.heardMix, m_voice.position, sound};
    if (std::exchange(m_seek, cue.seek) != cue.seek) {
        voice.position = cue.seekSample;
    }
    if (cue.loop && voice.heardMix && !cue.range.contains(voice.position)) {
        voice.position = cue.range.begin;
    }
    if (voice.position >= cue.range.end) {
        voice.heardMix = nullptr;
    }

    const Index length = voice.heardMix ? std::min(count, cue.range.end - voice.position) : count;
    // A range's last block may be too short for a fade, so a new mix waits for the one after it.
    if (length < count && m_voice.heardMix && voice.position == m_voice.position) {
        voice = m_voice;
    }
    AudioBlock samples = voice.render(length);
    if (voice != m_voice) {
        fadeFrom(m_voice.render(length), samples);
    }
    voice.position += voice.heardMix ? length : 0;
    m_voice = voice;
    return {std::move(samples), voice.position, m_seek, voice.heardMix != nullptr};
}

AudioBlock Stream::Voice::render(Index count) const
{
    if (!heardMix) {
        return {2, count};
    }
    const AudioBlock block = std::move(sound->render({position, position + count}).front());
    const std::vector<Index> soloed(std::from_range, heardMix->soloedChannels);
    return toStereo(soloed.empty() ? block : columnSums(block.rowsAt(soloed)));
}

} // namespace stemma
