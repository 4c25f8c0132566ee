#include "tests/support/Encodings.h"

#include "core/io/audio/AudioReader.h"
#include "tests/support/Programs.h"

#include <numbers>

namespace stemma::test {
namespace {

QByteArray outputOf(const Scratch& folder, const QString& program, const QString& arguments)
{
    const Outcome outcome = runIn(folder, program, "-v error " + arguments);
    if (outcome.status != 0) {
        qFatal("%s %s: %s", qPrintable(program), qPrintable(arguments), outcome.errors.data());
    }
    return outcome.output;
}

} // namespace

AudioBlock Encodings::tones(int channels, int rate, Index samples)
{
    AudioBlock block(channels, samples);
    for (Index channel = 0; channel < channels; ++channel) {
        for (Index sample = 0; sample < samples; ++sample) {
            const double turns = toneHz(channel) * static_cast<double>(sample) / rate;
            // On the steps of 16 bits, so that every lossless format holds it exactly.
            block(channel, sample) = static_cast<float>(
                std::rint(32768 * amplitude * std::sin(2 * std::numbers::pi * turns)) / 32768);
        }
    }
    return block;
}

Encodings::Encodings(int channels)
{
    save(*recordingOf(tones(channels), rateHz), *this / "tones.wav", SampleFormat::Pcm16);
}

std::filesystem::path Encodings::make(const std::string& name, const QString& arguments) const
{
    outputOf(*this, "ffmpeg", QString("-nostdin -y %1 \"file:%2\"").arg(arguments, name.c_str()));
    return *this / name;
}

std::filesystem::path Encodings::encode(const std::string& name, const QString& options) const
{
    return make(name, "-i tones.wav " + options);
}

std::filesystem::path Encodings::stream(const std::string& name, const QString& options) const
{
    saveBytes(outputOf(*this, "ffmpeg", "-nostdin -i tones.wav " + options + " -"), *this / name);
    return *this / name;
}

std::filesystem::path Encodings::cut(const std::filesystem::path& whole) const
{
    const QByteArray bytes = bytesOf(whole);
    std::filesystem::path path = *this / ("cut " + whole.filename().string());
    saveBytes(bytes.first(bytes.size() * 2 / 3 + 1), path);
    return path;
}

RecordingPtr Encodings::read(const QByteArray& bytes) const
{
    saveBytes(bytes, *this / "made");
    return readRecording(*this / "made");
}

QByteArray Encodings::probe(const std::filesystem::path& path, const QString& entry) const
{
    return outputOf(
               *this, "ffprobe",
               QString("-show_entries %1 -of default=nw=1:nk=1 \"%2\"").arg(entry, path.c_str()))
        .trimmed();
}

QString warningsOf(const Recording& recording)
{
    QString text;
    for (const std::string& warning : recording.warnings()) {
        text += QString::fromStdString(warning);
    }
    return text;
}

} // namespace stemma::test
