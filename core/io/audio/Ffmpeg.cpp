#include "core/io/audio/Ffmpeg.h"

#include <dlfcn.h>

#include <array>

namespace stemma {
namespace {

void* loaded(void* address)
{
    if (address == nullptr) {
        throw FfmpegMissing(dlerror());
    }
    return address;
}

} // namespace

void* ffmpegSymbol(const char* name)
{
    static void* const library = [] {
        void* handle =
            loaded(dlopen("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_LAZY));
        reinterpret_cast<decltype(&av_log_set_level)>(loaded(dlsym(handle, "av_log_set_level")))(
            AV_LOG_QUIET);
        return handle;
    }();
    return loaded(dlsym(library, name));
}

void FreeFfmpegObject::operator()(AVIOContext* io) const
{
    FFMPEG(av_free)(io->buffer);
    FFMPEG(avio_context_free)(&io);
}

void FreeFfmpegObject::operator()(AVFormatContext* format) const
{
    FFMPEG(avformat_close_input)(&format);
}

void FreeFfmpegObject::operator()(AVCodecContext* codec) const
{
    FFMPEG(avcodec_free_context)(&codec);
}

void FreeFfmpegObject::operator()(AVPacket* packet) const
{
    FFMPEG(av_packet_free)(&packet);
}

void FreeFfmpegObject::operator()(AVFrame* frame) const
{
    FFMPEG(av_frame_free)(&frame);
}

void FreeFfmpegObject::operator()(SwrContext* resampler) const
{
    FFMPEG(swr_free)(&resampler);
}

std::string ffmpegError(int code)
{
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    FFMPEG(av_strerror)(code, text.data(), text.size());
    return text.data();
}

} // namespace stemma
