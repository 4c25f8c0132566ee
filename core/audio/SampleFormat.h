#pragma once

namespace stemma {

/// How sound is saved: WAV in one of three depths, or 24-bit FLAC.
enum class SampleFormat { Float, Pcm16, Pcm24, Flac };

} // namespace stemma
