#include "core/io/metadata/Timecode.h"

#include <cmath>
#include <cstdio>

namespace stemma {

std::optional<Timecode> Timecode::parse(const std::string& text, double framesPerSecond)
{
    unsigned hours = 0;
    unsigned minutes = 0;
    unsigned seconds = 0;
    unsigned frames = 0;
    char separator = 0;
    if (!(framesPerSecond >= 1 && framesPerSecond <= 1000) || text.contains('-') ||
        std::sscanf(text.c_str(), "%2u:%2u:%2u%c%3u", &hours, &minutes, &seconds, &separator,
                    &frames) != 5) {
        return std::nullopt;
    }
    const auto nominal = static_cast<int>(std::lround(framesPerSecond));
    const bool dropsFrames = separator != ':' && nominal % 30 == 0;
    // NTSC's rates lie a thousandth under 24, 30 and their multiples.
    const bool isNtsc = dropsFrames || (nominal % 6 == 0 && framesPerSecond < nominal * 0.9995);

    const std::int64_t allMinutes = std::int64_t{hours} * 60 + minutes;
    // Two numbers in thirty are skipped at the start of each minute, except every tenth.
    const std::int64_t dropped = dropsFrames ? nominal / 15 * (allMinutes - allMinutes / 10) : 0;
    return Timecode{(allMinutes * 60 + seconds) * nominal + frames - dropped,
                    isNtsc ? nominal * 1000 : nominal, isNtsc ? 1001 : 1, dropsFrames};
}

std::uint64_t Timecode::samplesAt(int rateHz) const
{
    return std::llround(static_cast<double>(frames * rateSeconds) * rateHz / rateFrames);
}

} // namespace stemma
