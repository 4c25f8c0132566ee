#pragma once

#include "core/base/Matrix.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libswresample/swresample.h>
}

#include <memory>
#include <stdexcept>

// FFmpeg is loaded when it is first needed. Linked, it would pull over a hundred libraries into
// every start, which takes a quarter as long as separating a clip.
namespace stemma {

class FfmpegMissing : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws FfmpegMissing.
void* ffmpegSymbol(const char* name);

/// A function of libavformat, or of a library that it needs.
#define FFMPEG(name)                                                                               \
    [] {                                                                                           \
        static const auto function = reinterpret_cast<decltype(&(name))>(ffmpegSymbol(#name));     \
        return function;                                                                           \
    }()

struct FreeFfmpegObject {
    void operator()(AVIOContext* io) const
    {
        FFMPEG(av_free)(io->buffer);
        FFMPEG(avio_context_free)(&io);
    }
    void operator()(AVFormatContext* format) const { FFMPEG(avformat_close_input)(&format); }
    void operator()(AVCodecContext* codec) const { FFMPEG(avcodec_free_context)(&codec); }
    void operator()(AVPacket* packet) const { FFMPEG(av_packet_free)(&packet); }
    void operator()(AVFrame* frame) const { FFMPEG(av_frame_free)(&frame); }
    void operator()(SwrContext* resampler) const { FFMPEG(swr_free)(&resampler); }
};

template <typename Object>
using FfmpegObject = std::unique_ptr<Object, FreeFfmpegObject>;

/// Throws std::bad_alloc if there is none.
template <typename Object>
FfmpegObject<Object> allocated(Object* object)
{
    if (object == nullptr) {
        throw std::bad_alloc();
    }
    return FfmpegObject<Object>(object);
}

std::string ffmpegError(int code);

/// A block's rows, as the library takes planar samples.
std::vector<const std::uint8_t*> planesOf(const Matrix& block);

} // namespace stemma
