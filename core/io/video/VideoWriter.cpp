#include "core/io/video/VideoWriter.h"

#include "core/base/Errors.h"
#include "core/io/audio/Container.h"
#include "core/io/files/AtomicFile.h"
#include "core/io/files/FileNames.h"
#include "core/io/metadata/Text.h"
#include "core/io/video/TrackEncoder.h"

#include <format>
#include <map>

namespace stemma {
namespace {

void copyTags(AVDictionary*& to, const AVDictionary* from)
{
    FFMPEG(av_dict_copy)(&to, from, AV_DICT_DONT_OVERWRITE);
}

void copyChapters(AVFormatContext& to, const AVFormatContext& from)
{
    to.chapters = static_cast<AVChapter**>(FFMPEG(av_calloc)(from.nb_chapters, sizeof(AVChapter*)));
    for (const AVChapter* chapter :
         std::span(from.chapters, to.chapters != nullptr ? from.nb_chapters : 0)) {
        auto* copy = static_cast<AVChapter*>(FFMPEG(av_memdup)(chapter, sizeof(AVChapter)));
        if (copy == nullptr) {
            throw std::bad_alloc();
        }
        copy->metadata = nullptr;
        copyTags(copy->metadata, chapter->metadata);
        to.chapters[to.nb_chapters++] = copy;
    }
}

/// Such as a phone's rotation. From FFmpeg 6.1 on, they are among the codec's parameters.
void copySideData([[maybe_unused]] AVStream& to, [[maybe_unused]] const AVStream& from)
{
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100)
    for (const AVPacketSideData& data : std::span(from.side_data, from.nb_side_data)) {
        if (auto* bytes = FFMPEG(av_stream_new_side_data)(&to, data.type, data.size)) {
            std::copy_n(data.data, data.size, bytes);
        }
    }
#endif
}

} // namespace

class VideoWriter::Remuxer {
public:
    Remuxer(const std::filesystem::path& path, const Recording& recording)
        : m_recording(recording), m_file(path)
    {
        m_input.lookIntoStreams();
        openOutput();
        for (const AVStream* stream : m_input.streams()) {
            addLike(*stream);
        }
        // The muxer makes a new track of timecode from the picture's tags.
        for (const AVStream* stream : m_input.streams()) {
            for (const char* key : {"timecode", "reel_name"}) {
                if (const char* text = tagOf(stream->metadata, key, nullptr);
                    text != nullptr && m_picture != nullptr) {
                    FFMPEG(av_dict_set)(&m_picture->metadata, key, text, AV_DICT_DONT_OVERWRITE);
                }
            }
        }
        copyTags(m_output->metadata, m_input.format().metadata);
        copyChapters(*m_output, m_input.format());
        require(FFMPEG(avformat_write_header)(m_output.get(), nullptr));
    }

    /// A block with no samples ends the sound.
    void write(const AudioBlock& block)
    {
        m_written += block.columns();
        const Range channels{0, block.rows()};
        for (Index track = 0; auto& [index, encoder] : m_encoders) {
            encoder.encode(
                block.rowsIn(channels.chunk(track++, channels.size() / std::ssize(m_encoders))),
                std::bind_front(&Remuxer::put, this, index));
        }
        copyUntil(block.columns() == 0 ? HUGE_VAL
                                       : m_video.startSeconds +
                                             static_cast<double>(m_written) / m_recording.rateHz());
    }

    void commit()
    {
        write(AudioBlock(m_recording.channels(), 0));
        require(FFMPEG(av_write_trailer)(m_output.get()));
        m_file.commit();
    }

    bool holdsAnyLevel() const { return m_encoders.begin()->second.holdsAnyLevel(); }
    const std::vector<std::string>& warnings() const { return m_warnings; }

private:
    void require(int status) const
    {
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
        requireWritten(status, m_file.target());
    }

    void openOutput()
    {
        constexpr int bufferBytes = 1 << 18;
        // The constness of the bytes differs between versions.
        const auto writeBytes = [](void* self, auto* bytes, int count) {
            auto& remuxer = *static_cast<Remuxer*>(self);
            try {
                remuxer.m_file.writeAt(remuxer.m_position, {reinterpret_cast<const char*>(bytes),
                                                            static_cast<std::size_t>(count)});
            } catch (const FileError&) {
                remuxer.m_failure = std::current_exception();
                return AVERROR(EIO);
            }
            remuxer.m_position += count;
            return count;
        };
        const auto seek = [](void* self, std::int64_t offset, int whence) -> std::int64_t {
            return whence == SEEK_SET ? static_cast<Remuxer*>(self)->m_position = offset : -1;
        };
        m_io = allocated(
            FFMPEG(avio_alloc_context)(static_cast<std::uint8_t*>(FFMPEG(av_malloc)(bufferBytes)),
                                       bufferBytes, 1, this, nullptr, writeBytes, seek));
        // FFmpeg would take .m4v for a bare stream.
        const std::string extension =
            hasExtension(m_file.target(), ".m4v") ? ".mp4" : m_file.target().extension().string();
        AVFormatContext* output = nullptr;
        require(FFMPEG(avformat_alloc_output_context2)(&output, nullptr, nullptr,
                                                       ("video" + extension).c_str()));
        m_output.reset(output);
        output->pb = m_io.get();
        // Up to version 5, FLAC in MP4 counts as an experiment.
        output->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
        output->flags |= AVFMT_FLAG_CUSTOM_IO;
    }

    void addLike(const AVStream& old)
    {
        const AVCodecParameters& codec = *old.codecpar;
        const AVOutputFormat& container = *m_output->oformat;
        const bool isNew = std::ranges::contains(m_video.streams, old.index);
        const bool isPicture = codec.codec_type == AVMEDIA_TYPE_VIDEO && m_picture == nullptr &&
                               (old.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
        if (!isNew && !mayCopy(codec, isPicture)) {
            return;
        }
        AVStream* stream = FFMPEG(avformat_new_stream)(m_output.get(), nullptr);
        require(stream == nullptr ? AVERROR(ENOMEM) : 0);
        m_streams[old.index] = stream;
        m_picture = isPicture ? stream : m_picture;
        stream->disposition = old.disposition;
        copyTags(stream->metadata, old.metadata);
        if (isNew) {
            const auto channels =
                static_cast<int>(m_recording.channels() / std::ssize(m_video.streams));
            const TrackEncoder& encoder =
                m_encoders
                    .try_emplace(old.index, old, m_recording.rateHz(), channels, container,
                                 m_video.startSeconds, m_file.target())
                    .first->second;
            encoder.describe(*stream);
            if ((encoder.codec().props & AV_CODEC_PROP_LOSSY) != 0) {
                placeIn(
                    m_warnings,
                    std::format("its sound had to be encoded again, as {}, which loses a little",
                                inCapitals(encoder.codec().name)));
            }
            return;
        }
        require(FFMPEG(avcodec_parameters_copy)(stream->codecpar, &codec));
        if (container.codec_tag != nullptr &&
            FFMPEG(av_codec_get_id)(container.codec_tag, codec.codec_tag) != codec.codec_id) {
            stream->codecpar->codec_tag = 0;
        }
        stream->time_base = old.time_base;
        stream->avg_frame_rate = old.avg_frame_rate;
        stream->sample_aspect_ratio = old.sample_aspect_ratio;
        copySideData(*stream, old);
    }

    bool mayCopy(const AVCodecParameters& codec, bool isPicture)
    {
        const bool fits = codec.codec_type == AVMEDIA_TYPE_ATTACHMENT
                              ? std::string_view(m_output->oformat->name) == "matroska"
                              : codec.codec_type != AVMEDIA_TYPE_DATA &&
                                    FFMPEG(avformat_query_codec)(m_output->oformat, codec.codec_id,
                                                                 FF_COMPLIANCE_NORMAL) != 0;
        const char* name = FFMPEG(avcodec_get_name)(codec.codec_id);
        if (!fits && isPicture) {
            throw FileError(
                m_file.target(),
                std::format("cannot hold a picture in {}. Give it the video's own extension",
                            inCapitals(name)));
        }
        // Timecode and chapters are written anew.
        if (!fits && codec.codec_tag != MKTAG('t', 'm', 'c', 'd') &&
            codec.codec_tag != MKTAG('t', 'e', 'x', 't')) {
            placeIn(m_warnings, std::format("a track of {} could not be copied into it",
                                            codec.codec_type == AVMEDIA_TYPE_DATA ? "data" : name));
        }
        return fits;
    }

    void put(int index, AVPacket& packet, AVRational timeBase)
    {
        const AVStream& stream = *m_streams.at(index);
        FFMPEG(av_packet_rescale_ts)(&packet, timeBase, stream.time_base);
        packet.stream_index = stream.index;
        packet.pos = -1;
        require(FFMPEG(av_interleaved_write_frame)(m_output.get(), &packet));
    }

    /// The old sound tells the time too, so that a picture which ends early stops no copying.
    void copyUntil(double seconds)
    {
        const FfmpegObject<AVPacket> packet = allocated(FFMPEG(av_packet_alloc)());
        while (m_copiedSeconds <= seconds && m_input.read(*packet) == 0) {
            const int index = packet->stream_index;
            const AVStream& old = *m_input.streams()[index];
            m_copiedSeconds =
                packet->dts != AV_NOPTS_VALUE ? secondsOf(packet->dts, old) : m_copiedSeconds;
            if (m_streams.contains(index) && !m_encoders.contains(index)) {
                put(index, *packet, old.time_base);
            }
        }
    }

    const Recording& m_recording;
    const Origin::Video& m_video = m_recording.origin().video.value();
    OpenFile m_original = OpenFile::toRead(m_recording.path());
    Demuxer m_input{m_original};
    AtomicFile m_file;
    Index m_position = 0;
    std::exception_ptr m_failure;
    FfmpegObject<AVIOContext> m_io;
    FfmpegObject<AVFormatContext> m_output;
    /// These two go by the old streams' numbers.
    std::map<int, AVStream*> m_streams;
    std::map<int, TrackEncoder> m_encoders;
    AVStream* m_picture = nullptr;
    Index m_written = 0;
    double m_copiedSeconds = -HUGE_VAL;
    std::vector<std::string> m_warnings;
};

bool isNamedLikeVideo(const std::filesystem::path& path)
{
    return std::ranges::any_of(std::array{".mov", ".mp4", ".m4v", ".mkv", ".webm", ".avi", ".mxf",
                                          ".mts", ".m2ts", ".ts", ".3gp"},
                               std::bind_front(hasExtension, path));
}

VideoWriter::VideoWriter(const std::filesystem::path& path, const Recording& recording)
{
    if (std::error_code error; !is_regular_file(recording.path(), error) ||
                               last_write_time(recording.path(), error) != recording.fileTime()) {
        throw FileError(recording.path(), "has changed since it was opened");
    }
    m_remuxer = std::make_unique<Remuxer>(path, recording);
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const AudioBlock& block)
{
    m_remuxer->write(block);
}

void VideoWriter::commit()
{
    m_remuxer->commit();
}

bool VideoWriter::holdsAnyLevel() const
{
    return m_remuxer->holdsAnyLevel();
}

const std::vector<std::string>& VideoWriter::warnings() const
{
    return m_remuxer->warnings();
}

} // namespace stemma
