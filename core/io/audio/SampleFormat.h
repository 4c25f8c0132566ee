#pragma once

namespace stemma {

class Recording;

/// How sound is saved: WAV in one of three depths, or FLAC in one of two.
enum class SampleFormat { Float, Pcm16, Pcm24, Flac16, Flac };

inline bool isFlac(SampleFormat format)
{
    return format == SampleFormat::Flac || format == SampleFormat::Flac16;
}

/// With its dot.
inline const char* fileExtension(SampleFormat format)
{
    return isFlac(format) ? ".flac" : ".wav";
}

/// Throws FileError if the format cannot have this rate and these channels.
void requireFormatHolds(SampleFormat format, const Recording& like);

} // namespace stemma
