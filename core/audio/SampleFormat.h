#pragma once

namespace stemma {

/// How sound is saved: WAV in one of three depths, or FLAC in one of two.
enum class SampleFormat { Float, Pcm16, Pcm24, Flac16, Flac };

/// With its dot.
inline const char* fileExtension(SampleFormat format)
{
    return format == SampleFormat::Flac || format == SampleFormat::Flac16 ? ".flac" : ".wav";
}

} // namespace stemma
