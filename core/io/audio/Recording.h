#pragma once

#include "core/base/Matrix.h"
#include "core/io/audio/DcOffset.h"
#include "core/io/audio/Origin.h"
#include "core/io/audio/Overview.h"
#include "core/io/audio/Placement.h"
#include "core/io/files/OpenFile.h"

#include <memory>
#include <string>

struct XXH3_state_s;

namespace stemma {

/// Samples with one row per channel. Full scale is 1.
using AudioBlock = Matrix;

/// Decoded sound, read by range. What exceeds a memory budget lies in a temporary file, so the
/// length is not limited by memory. Once filled, it may be read from any number of threads.
class Recording {
public:
    /// 256 MB, or less if memory is short.
    static Index memoryBudget();

    Recording(int rateHz, int channels, Origin origin = {}, Index memoryBytes = memoryBudget());

    /// Adds finite, interleaved samples at the end. Throws FileError if the disk is full.
    void append(std::span<const float> interleaved);
    void append(const AudioBlock& block);
    void addWarning(std::string warning) { m_warnings.push_back(std::move(warning)); }
    /// In place of the hash of the samples.
    void setFingerprint(std::uint64_t hash) { m_fingerprint = hash; }
    void setPlacement(Placement placement) { m_placement = std::move(placement); }
    void setFileTime(std::filesystem::file_time_type time) { m_fileTime = time; }

    /// What has been added so far, followed by silence up to `length`. It shares the samples, can
    /// be read while this goes on growing, and has no fingerprint.
    std::shared_ptr<const Recording> soFar(Index length) const;

    /// Positions before the start or past the end give silence.
    AudioBlock read(SampleRange range) const;

    int rateHz() const { return m_rateHz; }
    int channels() const { return m_channels; }
    /// Samples per channel.
    Index length() const { return m_length; }
    double seconds() const { return static_cast<double>(m_length) / m_rateHz; }
    /// The largest absolute sample.
    float peak() const { return m_peak; }
    const DcOffset& dcOffset() const { return m_dcOffset; }
    /// The sum of squares over all channels, less that of any DC offset.
    double energyIn(SampleRange range) const;
    const Overview& overview() const { return m_overview; }
    /// The XXH3 hash of the samples, in hexadecimal. Editing a file's metadata does not change it.
    std::string fingerprint() const;
    const Origin& origin() const { return m_origin; }
    const std::filesystem::path& path() const { return m_origin.path; }
    /// When the file had last been changed, as it was read.
    std::filesystem::file_time_type fileTime() const { return m_fileTime; }
    const Placement& placement() const { return m_placement; }
    /// What the user should know about how the file was read.
    const std::vector<std::string>& warnings() const { return m_warnings; }

private:
    Recording(const Recording&) = default;

    /// One call of append().
    struct Piece {
        SampleRange range;
        /// Null if the piece lies in the temporary file.
        std::shared_ptr<const std::vector<float>> interleaved;
        Index fileOffsetBytes = 0;
    };

    std::vector<float> unspill(const Piece& piece, SampleRange part) const;

    int m_rateHz;
    int m_channels;
    Origin m_origin;
    std::filesystem::file_time_type m_fileTime;
    Placement m_placement;
    Index m_freeMemoryBytes;
    Index m_length = 0;
    float m_peak = 0;
    DcOffset m_dcOffset;
    Overview m_overview;
    std::shared_ptr<XXH3_state_s> m_hash;
    std::optional<std::uint64_t> m_fingerprint;
    std::vector<Piece> m_pieces;
    std::shared_ptr<const OpenFile> m_spillFile;
    Index m_spilledBytes = 0;
    std::vector<std::string> m_warnings;
};

using RecordingPtr = std::shared_ptr<const Recording>;

} // namespace stemma
