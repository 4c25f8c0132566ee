#pragma once

#include "core/io/audio/AudioReader.h"
#include "core/output/export/Export.h"
#include "tests/support/Sounds.h"

#include <QtEndian>

// Files as recorders write them, made and read without the code under test.
namespace stemma::test {

template <typename Number>
QByteArray bytes(Number number)
{
    const Number little = qToLittleEndian(number);
    return {reinterpret_cast<const char*>(&little), sizeof(little)};
}

template <typename Number>
QByteArray bigBytes(Number number)
{
    return bytes(qToBigEndian(number));
}

inline QByteArray chunk(const char* name, const QByteArray& content)
{
    return name + bytes<quint32>(content.size()) + content + QByteArray(content.size() % 2, 0);
}

/// The content of the first chunk of this name, in a WAV or among a FLAC's blocks. Empty if there
/// is none.
inline QByteArray chunkIn(const QByteArray& file, const char* name)
{
    const qsizetype at = file.indexOf(name);
    return at < 0 ? QByteArray()
                  : file.mid(at + 8, qFromLittleEndian<quint32>(file.data() + at + 4));
}

/// Three seconds of 24-bit noise at 16 kHz, between these chunks.
inline QByteArray waveOf(const QByteArray& before, const QByteArray& after = {},
                         quint16 channels = 2)
{
    const AudioBlock sound = noise(channels, 48'000);
    QByteArray samples;
    for (const float sample : sound.cells()) {
        samples += bytes(static_cast<qint32>(sample * (1 << 23))).first(3);
    }
    const QByteArray format = bytes<quint16>(1) + bytes(channels) + bytes<quint32>(16000) +
                              bytes<quint32>(48000 * channels) + bytes<quint16>(3 * channels) +
                              bytes<quint16>(24);
    return chunk("RIFF", "WAVE" + chunk("fmt ", format) + before + chunk("data", samples) + after);
}

/// Of version 2, with every field filled.
inline QByteArray bextOf(quint64 timeReference, qint16 loudness)
{
    return QByteArray("take 3").leftJustified(320, 0) + "2024-01-0210:00:00" +
           bytes(timeReference) + bytes<quint16>(2) + QByteArray(64, 'U') +
           bytes(loudness).repeated(5) + QByteArray(180, 0) +
           QByteArray("A=PCM,F=16000,W=24,T=Recorder\r\n").repeated(20);
}

/// What bext has for a loudness that was not measured.
constexpr qint16 unknownLoudness = 0x7FFF;

/// Exports all of a file's sound as one stem, beside it.
inline std::filesystem::path stemOfFile(const std::filesystem::path& path,
                                        SampleFormat format = SampleFormat::Float,
                                        std::optional<SampleRange> range = {})
{
    const Document document(readRecording(path));
    return exportOutputs(document, {{path.filename().string() + " stem", {1}}},
                         {path.parent_path(), format, true, range})
        .paths.front();
}

} // namespace stemma::test
