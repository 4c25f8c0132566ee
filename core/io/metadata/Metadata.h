#pragma once

#include "core/base/Range.h"

#include <optional>
#include <string>

namespace stemma {

/// A named part of a file, without its header and padding.
struct Chunk {
    std::string id;
    std::string bytes;
    /// Where the bytes start in what they were read from.
    Index offset = 0;
};

/// In UTF-8. Names are those of Vorbis comments, such as TITLE, in either case, and may repeat.
struct Tag {
    std::string name;
    std::string text;

    bool is(std::string_view capitals) const;
};

/// A point in the sound, or a region if it has a length. Both are in samples.
struct Marker {
    std::uint32_t id = 0;
    Index position = 0;
    Index length = 0;
    std::string name = {};
    std::string note = {};
};

/// What a file says of its sound, whatever its format.
struct Metadata {
    /// The loudspeakers of the channels, as a WAV channel mask; 0 if the file names none.
    std::uint32_t speakers = 0;
    bool isAmbisonic = false;
    /// The place of the first sample on a BWF time line, in samples since midnight.
    std::optional<std::uint64_t> timeReference;
    std::vector<Tag> tags;
    std::vector<Marker> markers;
    /// Those of a WAV that hold more than the above, such as bext, iXML, guan and wamd.
    std::vector<Chunk> chunks;
    /// Pictures and the like, which only their own format can hold. A FLAC block's id is one byte,
    /// its type.
    std::vector<Chunk> id3Frames;
    std::vector<Chunk> flacBlocks;

    /// Takes the bytes as the file has them. A tag that states a member above sets that instead.
    /// One that describes the encoded data, such as its encoder or loudness, is left out.
    void addTag(std::string_view name, std::string_view text);
    /// Whether the channels are anything but unnamed, plain mono or plain stereo.
    bool hasLayout(int channels) const;
};

inline constexpr const char* timeReferenceTag = "TIME_REFERENCE";
inline constexpr const char* speakersTag = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK";

/// The mask of channels that each have these speakers. It is 0 if one has none that WAV knows, or
/// if they are in an order that a mask cannot express.
std::uint32_t speakerMaskOf(const std::vector<std::uint64_t>& speakersInOrder);

} // namespace stemma
