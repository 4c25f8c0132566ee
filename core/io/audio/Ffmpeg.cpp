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

std::vector<const std::uint8_t*> planesOf(const Matrix& block)
{
    std::vector<const std::uint8_t*> planes(block.rows());
    for (Index row = 0; const std::uint8_t*& plane : planes) {
        plane = reinterpret_cast<const std::uint8_t*>(block.row(row++).data());
    }
    return planes;
}

std::string ffmpegError(int code)
{
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    FFMPEG(av_strerror)(code, text.data(), text.size());
    return text.data();
}

} // namespace stemma
