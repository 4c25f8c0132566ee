#pragma once

#include <sndfile.h>

#include <filesystem>
#include <optional>
#include <vector>

// An Origin, to and from the files that libsndfile handles.
namespace stemma {

/// Who made a BWF file, and when (EBU Tech 3285).
struct Broadcast {
    std::string description;
    std::string originator;
    std::string reference;
    std::string date;
    std::string time;
};

struct Metadata {
    std::uint32_t speakers = 0;
    bool isAmbisonic = false;
    std::optional<std::uint64_t> timeReference = {};
    Broadcast broadcast = {};
    std::vector<std::pair<int, std::string>> tags = {};
};

/// Leaves out one that is empty, or too long to write again.
void addTag(Metadata& origin, int tag, const char* text);

/// Whether a WAV needs the extensible header to say what the channels are.
bool hasLayout(const Metadata& origin, int channels);

/// Before the first sample is written. The time reference moves on by `firstSample`.
void describe(SNDFILE* file, const Metadata& origin, int channels, std::uint64_t firstSample);

/// Adds what libsndfile cannot write to a FLAC file, in the comments that FFmpeg and others read.
/// Returns false if that fails.
bool describeFlac(const std::filesystem::path& path, const Metadata& origin, int channels,
                  std::uint64_t firstSample);

} // namespace stemma
