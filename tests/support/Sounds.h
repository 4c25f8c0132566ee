#pragma once

#include "core/document/Document.h"
#include "core/io/audio/SampleFormat.h"

#include <QByteArray>
#include <QTemporaryDir>

namespace stemma::test {

/// -100 dB: how closely float stems add up to the recording, relative to its peak.
constexpr double sumTolerance = 1e-5;

/// A temporary folder, with paths that core takes.
class Scratch : public QTemporaryDir {
public:
    std::filesystem::path operator/(const std::string& name) const
    {
        return std::filesystem::path(path().toStdString()) / name;
    }
};

/// Uniform in -0.5 to 0.5, and the same for the same seed.
AudioBlock noise(Index channels, Index samples, unsigned seed = 1);

/// Silence, one sample, fewer frames than components, a huge constant, and a lone click.
std::vector<AudioBlock> oddSounds();

RecordingPtr recordingOf(const AudioBlock& samples, int rateHz = 16000);
AudioBlock samplesOf(const Recording& recording);

void save(const Recording& recording, const std::filesystem::path& path,
          SampleFormat format = SampleFormat::Float);
void saveBytes(const QByteArray& bytes, const std::filesystem::path& path);
QByteArray bytesOf(const std::filesystem::path& path);
/// Sorted, with hidden files other than the list of Stemma's own.
QStringList namesIn(const std::filesystem::path& folder);

/// How far the recordings in a folder are from adding up to this one, relative to its peak.
double sumError(const std::filesystem::path& folder, const Recording& recording);

/// The same for a document's sources, and for each step's sound through its sources' masks.
double sumError(const Document& document, SampleRange range);

/// These reset the rest of the source's style.
Document withName(const Document& document, SourceId id, const std::string& name);
Document withMuted(const Document& document, SourceId id);

double energyOf(const AudioBlock& samples);

/// How far the error of a sound lies under the true one times a gain, in dB.
double snrDb(std::span<const float> sound, std::span<const float> truth, double gain = 1);

/// The amplitude of the sine at a frequency.
double amplitudeAt(std::span<const float> samples, double hz, int rateHz);

/// The demo scene with the default settings, cut into its three sounds. Computed once.
AnalysisPtr demoAnalysis();

} // namespace stemma::test
