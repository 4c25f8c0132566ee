#pragma once

#include "core/audio/Recording.h"
#include "core/audio/SampleFormat.h"
#include "core/audio/SoundFile.h"
#include "core/base/AtomicFile.h"

namespace stemma {

/// With its dot.
const char* fileExtension(SampleFormat format);

/// The factor, at most 1, that brings these samples into the format's range.
double gainToFit(SampleFormat format, std::span<const float> samples);

/// Writes one sound file, which appears only at commit(). Throws FileError.
class AudioWriter {
public:
    /// The file gets the rate and channels of `like`, and is RF64 if its length needs that.
    AudioWriter(const std::filesystem::path& path, SampleFormat format, const Recording& like);

    /// Integer formats round to the nearest step and never wrap; see gainToFit().
    void write(const AudioBlock& block, double gain = 1);
    /// Completes the file, still under its hidden name.
    void finish();
    void commit() { m_output.commit(); }

private:
    AtomicFile m_output;
    SampleFormat m_format;
    SoundFile m_file;
};

} // namespace stemma
