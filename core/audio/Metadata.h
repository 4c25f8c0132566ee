#pragma once

#include "core/audio/Origin.h"

#include <sndfile.h>

// An Origin, to and from the files that libsndfile handles.
namespace stemma {

Origin originOf(SNDFILE* file, const SF_INFO& info, const std::filesystem::path& path);

/// Leaves out one that is empty, or too long to write again.
void addTag(Origin& origin, int tag, const char* text);

/// Whether a WAV needs the extensible header to say what the channels are.
bool hasLayout(const Origin& origin, int channels);

/// Before the first sample is written. The time reference moves on by `firstSample`.
void describe(SNDFILE* file, const Origin& origin, int channels, std::uint64_t firstSample);

/// Adds what libsndfile cannot write to a FLAC file, in the comments that FFmpeg and others read.
/// Returns false if that fails.
bool describeFlac(const std::filesystem::path& path, const Origin& origin, int channels,
                  std::uint64_t firstSample);

} // namespace stemma
