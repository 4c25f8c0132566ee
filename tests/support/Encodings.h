#pragma once

#include "tests/support/Sounds.h"

namespace stemma::test {

/// A folder with `tones.wav`, from which the ffmpeg program makes the files that people bring.
/// Each channel of it has a tone of its own, so a reader that moves or mixes channels is found out.
class Encodings : public Scratch {
public:
    static constexpr int rateHz = 48000;
    static constexpr Index length = 96'017;
    static constexpr double amplitude = 0.4;
    static double toneHz(Index channel) { return 440 + 310 * static_cast<double>(channel); }
    static AudioBlock tones(int channels, int rate = rateHz, Index samples = length);

    /// Options that put a video track beside the sound.
    static constexpr const char* picture = "-f lavfi -i color=s=32x32:d=2 -c:v mpeg4";

    explicit Encodings(int channels = 2);

    /// From the inputs that the arguments name.
    std::filesystem::path make(const std::string& name, const QString& arguments) const;
    std::filesystem::path encode(const std::string& name, const QString& options = {}) const;
    /// As a program writes it that cannot go back to finish the header.
    std::filesystem::path stream(const std::string& name, const QString& options) const;
    /// The first two thirds of a file.
    std::filesystem::path cut(const std::filesystem::path& whole) const;
    /// Reads them from a file named `made`.
    RecordingPtr read(const QByteArray& bytes) const;
    /// ffprobe's word on a file, such as for `stream=channel_layout`.
    QByteArray probe(const std::filesystem::path& path, const QString& entry) const;
};

/// All in one text.
QString warningsOf(const Recording& recording);

} // namespace stemma::test
