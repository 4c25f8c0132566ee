#include "core/output/export/CleanedCopy.h"

#include "core/document/Mixdown.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/audio/AudioWriter.h"
#include "core/io/audio/SoundFile.h"
#include "core/io/files/FileNames.h"
#include "core/io/metadata/Chunks.h"
#include "core/io/metadata/Inherited.h"
#include "core/io/video/VideoWriter.h"

#include <cmath>
#include <format>
#include <fstream>
#include <ranges>

namespace stemma {
namespace {

using Take = std::function<void(const AudioBlock&)>;
using Stream = std::function<void(const Take&)>;

SampleFormat formatInPlaceOf(int format)
{
    const int bits = integerBits(format);
    if (isFlac(format)) {
        return bits > 16 ? SampleFormat::Flac : SampleFormat::Flac16;
    }
    if (bits == 16 || bits == 24) {
        return bits == 16 ? SampleFormat::Pcm16 : SampleFormat::Pcm24;
    }
    return SampleFormat::Float;
}

void copyBytes(const std::filesystem::path& from, AtomicFile& to, const Progress& progress)
{
    std::ifstream input(from, std::ios::binary);
    std::vector<char> buffer(1 << 20);
    while (input.read(buffer.data(), std::ssize(buffer)) || input.gcount() > 0) {
        progress.report(0);
        to.write({buffer.data(), static_cast<std::size_t>(input.gcount())});
    }
    if (!input.eof()) {
        throw readError(from);
    }
}

/// Opens the samples of a copy of the recording as headerless data, so that libsndfile, which would
/// drop the chunks that it does not know, leaves the header alone.
SoundFile openSamples(const AtomicFile& file, const Recording& recording,
                      const ChunkedFile& chunked)
{
    const int encoding = recording.origin().format & (SF_FORMAT_SUBMASK | SF_FORMAT_ENDMASK);
    // For a header that libsndfile refuses.
    BareSamples samples{
        {0, recording.rateHz(), recording.channels(), SF_FORMAT_RAW | encoding, 0, 0},
        chunked.sound.begin};
    SF_INFO info{};
    if (const SoundFile whole = openSound(file.descriptor(), SFM_READ, info)) {
        samples = BareSamples::of(whole.get(), info, file.descriptor());
    }
    SoundFile sound = samples.open(file.descriptor(), SFM_RDWR);
    if (!sound) {
        throw FileError(file.target(), std::string("cannot be edited: ") + sf_strerror(nullptr));
    }
    return sound;
}

/// The runs of positions at which any channel differs. Close ones are joined, to write less often.
std::vector<Range> differences(const AudioBlock& a, const AudioBlock& b)
{
    constexpr Index closeSamples = 64;
    std::vector<Range> runs;
    for (Index sample = 0; sample < a.columns(); ++sample) {
        bool differs = false;
        for (Index channel = 0; channel < a.rows(); ++channel) {
            differs = differs || a(channel, sample) != b(channel, sample);
        }
        if (differs && !runs.empty() && sample - runs.back().end < closeSamples) {
            runs.back().end = sample + 1;
        } else if (differs) {
            runs.push_back({sample, sample + 1});
        }
    }
    return runs;
}

/// Writes `after` in place of `before`. A cell that is the same in both keeps its bytes, which in a
/// 32-bit or 64-bit file hold more than a float does.
void patch(SNDFILE* file, int format, Index position, const AudioBlock& before,
           const AudioBlock& after, const std::filesystem::path& path)
{
    const auto require = [&](bool done) {
        if (!done) {
            throw FileError(path, std::string("cannot be edited: ") + sf_strerror(file));
        }
    };
    const auto seek = [&] { require(sf_seek(file, position, SEEK_SET) == position); };
    const Index width = sampleBytes(format);
    const Index size = width < 4 ? 0 : width * std::ssize(after.cells());
    const auto readBytes = [&] {
        std::vector<char> bytes(size);
        seek();
        require(sf_read_raw(file, bytes.data(), size) == size);
        return bytes;
    };
    const std::vector<char> original = readBytes();
    seek();
    writeSamples(file, format, after, path);
    if (size == 0) {
        return;
    }
    std::vector<char> bytes = readBytes();
    for (Index cell = 0; cell < size / width; ++cell) {
        const auto [sample, channel] = std::div(cell, after.rows());
        if (before(channel, sample) == after(channel, sample)) {
            std::copy_n(&original[cell * width], width, &bytes[cell * width]);
        }
    }
    seek();
    require(sf_write_raw(file, bytes.data(), size) == size);
}

void patchCopy(const Recording& recording, const std::filesystem::path& path, const Stream& stream,
               const Progress& progress)
{
    if (readRecording(recording.path(), progress)->fingerprint() != recording.fingerprint()) {
        throw FileError(recording.path(), "has changed since it was opened");
    }
    AtomicFile copy(path);
    copyBytes(recording.path(), copy, progress.part(1, 1));
    const ChunkedFile chunked(OpenFile::toRead(recording.path()));
    SoundFile samples = openSamples(copy, recording, chunked);
    Index position = 0;
    bool differs = false;
    stream([&](const AudioBlock& block) {
        const AudioBlock before = recording.read({position, position + block.columns()});
        for (const Range run : differences(block, before)) {
            differs = true;
            patch(samples.get(), recording.origin().format, position + run.begin,
                  before.columnsIn(run), block.columnsIn(run), path);
        }
        position += block.columns();
    });
    if (sf_close(samples.release()) != 0) {
        throw writeError(path);
    }
    for (const Chunk& chunk : chunked.chunks) {
        if (const std::string bytes = withoutLoudness(chunk); differs && bytes != chunk.bytes) {
            copy.writeAt(chunk.offset, bytes);
        }
    }
    copy.commit();
}

} // namespace

std::string cleanedCopyExtension(const Recording& recording)
{
    const Origin& origin = recording.origin();
    if (!origin.isPatchable) {
        return fileExtension(formatInPlaceOf(origin.format));
    }
    const int container = origin.format & SF_FORMAT_TYPEMASK;
    const char* usual =
        container == SF_FORMAT_AIFF ? ".aiff" : (container == SF_FORMAT_CAF ? ".caf" : ".wav");
    return isNamedLikeRecording(origin.path) ? origin.path.extension().string() : usual;
}

std::vector<std::string> cleanedCopyExtensions(const Recording& recording)
{
    if (!recording.origin().video) {
        return {cleanedCopyExtension(recording)};
    }
    return {isNamedLikeVideo(recording.path()) ? recording.path().extension().string() : ".mkv",
            cleanedCopyExtension(recording)};
}

void requireCleanedCopyName(const std::filesystem::path& path, const Recording& recording)
{
    if (!hasExtension(path, cleanedCopyExtension(recording)) &&
        !(recording.origin().video && isNamedLikeVideo(path))) {
        throw SettingsError(std::format(
            "a cleaned copy of this recording needs a name that ends in \"{:s}\"",
            std::views::join_with(cleanedCopyExtensions(recording), std::string_view("\" or \""))));
    }
}

CleanedCopy saveCleanedCopy(const Document& document, const Gains& gains,
                            const std::filesystem::path& path, bool overwrite,
                            const Progress& progress)
{
    const Recording& recording = *document.recording();
    const int format = recording.origin().format;
    const SampleRange whole{0, recording.length()};
    requireReplaceable(path, recording.path(), overwrite);

    constexpr double checkingShare = 0.2;
    Index clipped = 0;
    const Stream stream = [&](const Take& take) {
        const auto countAndTake = [&](int, const AudioBlock& block) {
            clipped +=
                std::ranges::count_if(block.cells(), [](float x) { return std::abs(x) > 1; });
            take(block);
        };
        mixdownOf(document, gains).stream(countAndTake, progress.part(checkingShare, 1));
    };
    if (recording.origin().video && isNamedLikeVideo(path)) {
        VideoWriter writer(path, recording);
        stream([&](const AudioBlock& block) { writer.write(block); });
        writer.commit();
        return {writer.holdsAnyLevel() ? 0 : clipped, writer.warnings()};
    }
    if (recording.origin().isPatchable) {
        patchCopy(recording, path, stream, progress.part(0, checkingShare));
    } else {
        AudioWriter writer(path, formatInPlaceOf(format), recording, whole);
        stream([&](const AudioBlock& block) { writer.write(block); });
        writer.finish();
        writer.commit();
    }
    const bool holdsAnyLevel = recording.origin().isPatchable
                                   ? integerBits(format) == 0 && sampleBytes(format) > 1
                                   : formatInPlaceOf(format) == SampleFormat::Float;
    return {holdsAnyLevel ? 0 : clipped};
}

} // namespace stemma
