#include "core/io/metadata/Clock.h"

#include "core/io/metadata/Ixml.h"
#include "core/io/metadata/Text.h"

#include <cmath>
#include <format>

namespace stemma {
namespace {

std::string_view ixmlOf(const Metadata& metadata)
{
    const auto chunk = std::ranges::find(metadata.chunks, "iXML", &Chunk::id);
    return chunk != metadata.chunks.end() ? std::string_view(chunk->bytes) : "";
}

} // namespace

std::optional<Clock> Clock::of(const Metadata& metadata, int rateHz)
{
    const std::string_view xml = ixmlOf(metadata);
    const std::string_view rate = ixmlText(xml, "TIMECODE_RATE");
    const std::uint64_t frames = numberIn(rate).value_or(0);
    const std::uint64_t seconds =
        rate.contains('/') ? numberIn(rate.substr(rate.find('/') + 1)).value_or(0) : 1;
    const bool isTimecode =
        seconds > 0 && seconds < 10'000 && frames >= seconds && frames <= 1000 * seconds;
    // Programs that know no time write 0.
    if (!metadata.timeReference || (*metadata.timeReference == 0 && !isTimecode)) {
        return std::nullopt;
    }
    Clock clock{static_cast<double>(*metadata.timeReference % (std::uint64_t{1} << 48U)) / rateHz};
    if (isTimecode) {
        clock.frames = static_cast<int>(frames);
        clock.perSeconds = static_cast<int>(seconds);
        clock.dropsFrames = ixmlText(xml, "TIMECODE_FLAG") == "DF" && clock.nominalRate() % 30 == 0;
    }
    return clock;
}

double Clock::secondLength() const
{
    return isTimecode() && !dropsFrames ? static_cast<double>(nominalRate()) * perSeconds / frames
                                        : 1;
}

std::string Clock::timecodeAt(double secondsIntoRecording) const
{
    const Index rate = nominalRate();
    // A time reference is rounded to a sample, so it may lie just before its frame.
    auto count =
        static_cast<Index>((startSeconds + secondsIntoRecording) * frames / perSeconds + 0.01);
    if (dropsFrames) {
        // Two numbers in thirty are skipped at the start of each minute, except every tenth.
        const Index skipped = rate / 15;
        const auto [tens, rest] = std::div(count, 600 * rate - 9 * skipped);
        count += skipped * (9 * tens + std::max<Index>(rest - skipped, 0) / (60 * rate - skipped));
    }
    const Index seconds = count / rate;
    return std::format("{:02}:{:02}:{:02}{}{:02}", seconds / 3600 % 24, seconds / 60 % 60,
                       seconds % 60, dropsFrames ? ';' : ':', count % rate);
}

std::vector<std::string> channelNamesOf(const Metadata& metadata, int channels)
{
    return trackNamesIn(ixmlOf(metadata), channels);
}

} // namespace stemma
