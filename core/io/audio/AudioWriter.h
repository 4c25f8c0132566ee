#pragma once

#include "core/io/audio/Recording.h"
#include "core/io/audio/SampleFormat.h"
#include "core/io/files/AtomicFile.h"

namespace stemma {

class Encoder;

/// The factor, at most 1, that brings these samples into the format's range.
double gainToFit(SampleFormat format, std::span<const float> samples);

/// Writes one sound file, which appears only at commit(). Throws FileError.
class AudioWriter {
public:
    /// The file will stand for `range` of `like`: it gets that rate and those channels, and the
    /// metadata that stays true. It is RF64 if its length needs that. Keeps a reference to `like`.
    AudioWriter(const std::filesystem::path& path, SampleFormat format, const Recording& like,
                SampleRange range);
    ~AudioWriter();

    /// From now on, the file is open only while a call writes to it.
    void closeBetweenWrites() { m_output.close(); }
    void write(const AudioBlock& block, double gain = 1);
    /// Completes and closes the file, still under its hidden name.
    void finish();
    void commit() { m_output.commit(); }

private:
    Metadata metadata() const;
    void append(std::string_view bytes);

    AtomicFile m_output;
    const Recording& m_like;
    SampleRange m_range;
    std::unique_ptr<Encoder> m_encoder;
    Index m_writtenBytes = 0;
};

} // namespace stemma
