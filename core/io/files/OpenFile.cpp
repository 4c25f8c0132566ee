#include "core/io/files/OpenFile.h"

#include <utility>
#include <vector>

namespace stemma {
namespace {

namespace fs = std::filesystem;

FileError noScratchRoom(const fs::path& owner, const std::string& cause)
{
    return {owner, "cannot be unpacked into the temporary folder, which TMPDIR sets: " + cause};
}

} // namespace

OpenFile::OpenFile(fs::path path, Descriptor descriptor)
    : m_path(std::move(path)), m_descriptor(std::move(descriptor))
{
}

OpenFile OpenFile::toRead(const fs::path& path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (is_other(status) && !is_fifo(status)) {
        throw FileError(path, "is a device, not a file");
    }
    if (is_directory(status)) {
        throw FileError(path, "is a folder, not a file");
    }
    OpenFile file(path, {path, Descriptor::Mode::Read});
    if (!file.m_descriptor.isOpen()) {
        throw FileError(path, "cannot be opened: " + lastSystemError());
    }
    if (!is_fifo(status)) {
        return file;
    }
    OpenFile copy = scratch(path);
    std::vector<std::byte> buffer(1 << 16);
    while (const Index count = file.m_descriptor.read(buffer)) {
        if (count < 0) {
            throw readError(path);
        }
        copy.append(std::span(buffer).first(count));
    }
    return copy;
}

OpenFile OpenFile::scratch(const fs::path& owner)
{
    std::error_code error;
    const fs::path folder = fs::temp_directory_path(error);
    if (error) {
        throw noScratchRoom(owner, error.message());
    }
    OpenFile file(owner, Descriptor::unnamedIn(folder));
    if (!file.m_descriptor.isOpen()) {
        throw noScratchRoom(owner, lastSystemError());
    }
    return file;
}

Index OpenFile::read(Index offset, std::span<std::byte> bytes) const
{
    Index done = 0;
    while (const Index count = m_descriptor.readAt(offset + done, bytes.subspan(done))) {
        if (count < 0) {
            throw readError(m_path);
        }
        done += count;
    }
    return done;
}

std::string OpenFile::read(Range bytes) const
{
    std::string text(bytes.size(), 0);
    text.resize(read(bytes.begin, std::as_writable_bytes(std::span(text))));
    return text;
}

void OpenFile::append(std::span<const std::byte> bytes) const
{
    if (!m_descriptor.write(bytes)) {
        throw noScratchRoom(m_path, lastSystemError());
    }
}

} // namespace stemma
