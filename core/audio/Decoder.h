#pragma once

#include "core/audio/Origin.h"
#include "core/files/OpenFile.h"

#include <format>
#include <memory>

namespace stemma {

/// The sound of one file, from its start to its end. It keeps a reference to the file.
class Decoder {
public:
    struct Header {
        int rateHz = 0;
        int channels = 0;
        /// Samples per channel, if the file says; otherwise 0. Only reading tells the true length.
        Index likelyLength = 0;
        Origin origin;
    };

    struct Ending {
        /// What was wrong with the file, in words that follow its name.
        std::vector<std::string> warnings;
        /// Of the packets of a lossy format, whose samples can differ from one CPU to the next.
        std::optional<std::uint64_t> codedHash;
    };

    virtual ~Decoder() = default;

    virtual const Header& header() const = 0;
    /// The next samples, interleaved and valid until the next call. None at the end.
    /// Throws FileError.
    virtual std::span<float> next() = 0;
    virtual Ending ending() const = 0;
};

inline constexpr const char* cutShortWarning =
    "it was cut short, or lacks a part; all that it holds is read";
inline constexpr const char* unfinishedWarning =
    "its header was never finished; all that it holds is read";

inline std::string missingSoundWarning(double seconds)
{
    return std::format("it is damaged, and {:.2f} s of it are missing", seconds);
}

/// ID3 of either version, or APE.
inline bool startsLikeTag(std::string_view bytes)
{
    return bytes.starts_with("ID3") || bytes.starts_with("TAG") || bytes.starts_with("APETAGEX");
}

/// For WAV, W64, AIFF, CAF and Ogg. Null if libsndfile does not read this one correctly.
std::unique_ptr<Decoder> sndfileDecoder(const OpenFile& file);

/// Never opens any other file or address. Throws FileError.
std::unique_ptr<Decoder> ffmpegDecoder(const OpenFile& file);

} // namespace stemma
