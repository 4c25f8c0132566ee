#include "core/base/Errors.h"
#include "core/io/audio/Decoder.h"
#include "core/io/audio/OggSurvey.h"
#include "core/io/audio/SoundFile.h"
#include "core/io/metadata/FileMetadata.h"
#include "core/io/metadata/VorbisComments.h"

#include <array>
#include <bit>
#include <cctype>
#include <cstring>

namespace stemma {
namespace {

Origin originOf(const OpenFile& file, const SF_INFO& info)
{
    Metadata metadata =
        (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG
            ? oggVorbisMetadata(file, info.samplerate)
            : readMetadata(file, info.samplerate, info.channels).value_or(Metadata());
    return {file.path(), info.format, false, std::make_shared<const Metadata>(std::move(metadata))};
}

/// Whether the bytes start as a chunk or an appended tag does. Few stretches of sound do.
bool startsLikeMetadata(std::string_view bytes)
{
    const auto isNameCharacter = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == ' ' || c == '_';
    };
    // A chunk's size follows its name, in either byte order, and is far under 2^24.
    return startsLikeTag(bytes) || (std::ranges::all_of(bytes.substr(0, 4), isNameCharacter) &&
                                    (bytes[4] == 0 || bytes[7] == 0));
}

/// Whether chunks of any name, with padding between them, lead from here to the end of the file or
/// to a tag. Sound almost never does.
bool chunksLeadToEnd(const OpenFile& file, Index offset, std::endian order)
{
    constexpr int mostChunks = 1000;
    constexpr Index headerBytes = 8;
    constexpr Index longestPadding = 1 << 16;
    for (int chunk = 0; chunk < mostChunks && offset <= file.size(); ++chunk) {
        const std::string bytes = file.read({offset, offset + longestPadding});
        const std::size_t padding = std::min(bytes.find_first_not_of('\0'), bytes.size());
        const std::string_view head = std::string_view(bytes).substr(padding, headerBytes);
        offset += static_cast<Index>(padding);
        if (offset + headerBytes > file.size() || (chunk > 0 && startsLikeTag(head))) {
            return chunk > 0;
        }
        if (std::ssize(head) < headerBytes ||
            !std::ranges::all_of(head.substr(0, 4), [](char c) { return c >= ' ' && c <= '~'; })) {
            return false;
        }
        std::uint32_t size = 0;
        std::memcpy(&size, &head[4], sizeof(size));
        offset += headerBytes + (order == std::endian::native ? size : std::byteswap(size));
    }
    return false;
}

/// Whether there is more sound at the offset where the header says that it ends.
bool soundGoesOn(const OpenFile& file, Index offset)
{
    constexpr Index leastBytes = 128;
    constexpr Index mostPaddingBytes = 1 << 20;
    const std::string rest = file.read({offset, offset + mostPaddingBytes});
    const bool isPadding =
        std::ssize(rest) < mostPaddingBytes && rest.find_first_not_of('\0') == std::string::npos;
    // A chunk of an odd size should be followed by one byte of padding, but not always is.
    return std::ssize(rest) >= leastBytes && !isPadding && !startsLikeMetadata(rest) &&
           !startsLikeMetadata(std::string_view(rest).substr(offset % 2)) &&
           !chunksLeadToEnd(file, offset, std::endian::little) &&
           !chunksLeadToEnd(file, offset, std::endian::big);
}

/// libsndfile silently cuts the size of the sound's chunk down to what the file holds.
Index promisedBytes(SNDFILE* file, int format)
{
    const int container = format & SF_FORMAT_TYPEMASK;
    SF_CHUNK_INFO chunk{};
    chunk.id_size = 4;
    std::memcpy(chunk.id,
                container == SF_FORMAT_AIFF ? "SSND"
                                            : (container == SF_FORMAT_RF64 ? "ds64" : "data"),
                chunk.id_size);
    const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file, &chunk);
    if (found == nullptr || sf_get_chunk_size(found, &chunk) != SF_ERR_NO_ERROR) {
        return 0;
    }
    if (container != SF_FORMAT_RF64) {
        return chunk.datalen;
    }
    std::array<Index, 2> fileAndDataBytes{};
    chunk.data = fileAndDataBytes.data();
    chunk.datalen = sizeof(fileAndDataBytes);
    sf_get_chunk_data(found, &chunk);
    return fileAndDataBytes[1];
}

bool isW64(const SF_INFO& info)
{
    return (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_W64;
}

bool misreads(const OpenFile& file, const SF_INFO& info)
{
    const int encoding = info.format & SF_FORMAT_SUBMASK;
    if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG) {
        // It stops after the first of several streams, and leaves surround channels in Vorbis's
        // order. But FFmpeg gets the lengths of short Vorbis files wrong.
        const OggSurvey survey(file);
        return encoding != SF_FORMAT_VORBIS || info.channels > 2 || survey.streams > 1 ||
               survey.hasJunk || survey.lacksPages || !survey.endsOnLastPage;
    }
    if (isW64(info)) {
        // It reads to the very end of the file, which is right only if the header's sizes are
        // wrong.
        constexpr Index sizeOffset = 16;
        Index statedSize = 0;
        file.read(sizeOffset, std::as_writable_bytes(std::span(&statedSize, 1)));
        // It takes floats under an extensible header for integers.
        return statedSize == file.size() || encoding == SF_FORMAT_PCM_32;
    }
    // It would stop halfway through some MP3s, and find nothing under an unfinished header.
    return encoding == SF_FORMAT_MPEG_LAYER_III ||
           (info.frames == 0 && sampleBytes(info.format) == 0);
}

class SndfileDecoder : public Decoder {
public:
    SndfileDecoder(const OpenFile& file, SoundFile sound, const SF_INFO& info)
        : m_sound(std::move(sound)), m_buffer(valuesPerRead / info.channels * info.channels)
    {
        m_header = {info.samplerate, info.channels, info.frames, originOf(file, info)};
        if (isW64(info)) {
            m_ending.warnings.emplace_back(unfinishedWarning);
        } else if (sampleBytes(info.format) > 0) {
            checkLength(file, info);
            std::error_code error;
            m_header.origin.isPatchable =
                m_ending.warnings.empty() && is_regular_file(file.path(), error);
        } else if (promisedBytes(m_sound.get(), info.format) > file.size()) {
            m_ending.warnings.emplace_back(cutShortWarning);
        }
    }

    std::span<float> next() override
    {
        const Index count = sf_read_float(m_sound.get(), m_buffer.data(), std::ssize(m_buffer));
        if (sf_error(m_sound.get()) != SF_ERR_NO_ERROR) {
            throw FileError(m_header.origin.path,
                            std::string("cannot be read: ") + sf_strerror(m_sound.get()));
        }
        m_length += count / m_header.channels;
        return std::span(m_buffer).first(count - count % m_header.channels);
    }

    bool skipTo(Index sample) override
    {
        return m_header.origin.isPatchable && sample < m_header.likelyLength &&
               sf_seek(m_sound.get(), sample, SEEK_SET) == sample;
    }

    Ending ending() const override
    {
        Ending ending = m_ending;
        if (const double missing =
                static_cast<double>(m_header.likelyLength - m_length) / m_header.rateHz;
            missing > 0.01 && ending.warnings.empty()) {
            ending.warnings.push_back(
                std::format("it is damaged, and {:.2f} s of it are missing", missing));
        }
        return ending;
    }

private:
    void checkLength(const OpenFile& file, const SF_INFO& info)
    {
        // AIFF and CAF count a few bytes of their own in that chunk.
        constexpr Index slackBytes = 16;
        // What programs write when they stream, and cannot go back to fill in the size.
        constexpr Range unknownSizes{0x7FFF0000, 0x80000001};
        constexpr Index largestSize = 0xFFFFFFFF;
        const Index promised = promisedBytes(m_sound.get(), info.format);
        const BareSamples bare = BareSamples::of(m_sound.get(), info, file.descriptor());
        const Index frameBytes = Index{sampleBytes(info.format)} * info.channels;
        const Index held = file.size() - bare.offsetBytes;
        if (soundGoesOn(file, bare.offsetBytes + info.frames * frameBytes)) {
            m_sound = bare.open(file.descriptor(), SFM_READ);
            if (!m_sound) {
                throw FileError(file.path(),
                                std::string("cannot be read: ") + sf_strerror(nullptr));
            }
            m_header.likelyLength = held / frameBytes;
            m_ending.warnings.emplace_back(unfinishedWarning);
        } else if (promised > held + slackBytes) {
            const bool unknown = promised == largestSize || unknownSizes.contains(promised);
            m_ending.warnings.emplace_back(unknown ? unfinishedWarning : cutShortWarning);
        }
    }

    SoundFile m_sound;
    std::vector<float> m_buffer;
    Index m_length = 0;
    Ending m_ending;
};

} // namespace

std::unique_ptr<Decoder> sndfileDecoder(const OpenFile& file)
{
    SF_INFO info{};
    SoundFile sound = openSound(file.descriptor(), SFM_READ, info);
    if (!sound || misreads(file, info)) {
        return nullptr;
    }
    return std::make_unique<SndfileDecoder>(file, std::move(sound), info);
}

} // namespace stemma
