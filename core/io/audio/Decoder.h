#pragma once

#include "core/io/audio/Origin.h"
#include "core/io/audio/Placement.h"
#include "core/io/files/OpenFile.h"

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
        std::optional<std::uint64_t> codedHash = {};
        Placement placement = {};
    };

    virtual ~Decoder() = default;

    const Header& header() const { return m_header; }
    /// The next samples, interleaved and valid until the next call. None at the end.
    /// Throws FileError.
    virtual std::span<float> next() = 0;
    /// Goes on at a later sample, and says whether it could. ending() then means nothing.
    virtual bool skipTo(Index /*sample*/) { return false; }
    virtual Ending ending() const = 0;

protected:
    Header m_header;
};

inline constexpr int mostChannels = 64;
/// About as many as Decoder::next() gives.
inline constexpr Index valuesPerRead = 1 << 16;
/// How many times lower than the mean the bit rate of a damaged stretch is believed to be.
inline constexpr double bitRateSpread = 4;

inline constexpr const char* cutShortWarning =
    "it was cut short, or lacks a part; all that it holds is read";
inline constexpr const char* unfinishedWarning =
    "its header was never finished; all that it holds is read";

/// Some formats pass over damage with no word, and then only a gap shows.
std::string silenceWarning(double seconds, bool isSurelyDamaged);

/// Returns how many there were.
Index silenceNonFinite(std::span<float> samples);

/// ID3 of either version, or APE.
inline bool startsLikeTag(std::string_view bytes)
{
    return bytes.starts_with("ID3") || bytes.starts_with("TAG") || bytes.starts_with("APETAGEX");
}

/// For WAV, W64, AIFF, CAF and Ogg. Null if libsndfile does not read this one correctly.
std::unique_ptr<Decoder> sndfileDecoder(const OpenFile& file);

enum class FlacFiles { BeyondFfmpeg, Any };
/// Through libFLAC, which also finds frames that have no header before them. Null if the file is
/// not one of those. Throws FileError, or FfmpegMissing.
std::unique_ptr<Decoder> flacDecoder(const OpenFile& file, FlacFiles which);

/// Never opens any other file or address. Throws FileError, or FfmpegMissing.
std::unique_ptr<Decoder> ffmpegDecoder(const OpenFile& file, const std::vector<int>& tracks = {});

} // namespace stemma
