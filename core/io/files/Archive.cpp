#include "core/io/files/Archive.h"

#include "core/base/Errors.h"
#include "core/base/Owned.h"
#include "core/io/files/AtomicFile.h"
#include "core/io/files/OpenFile.h"

#include <zip.h>

#include <format>

namespace stemma {
namespace {

using Zip = Owned<zip_t, zip_discard>;
using ZipSource = Owned<zip_source_t, zip_source_free>;
using ZipFile = Owned<zip_file_t, zip_fclose>;

bool addFile(zip_t* zip, const std::string& name, const std::string& bytes)
{
    constexpr zip_uint16_t firstOfJanuary1980 = 0x21;
    zip_source_t* source = zip_source_buffer(zip, bytes.data(), bytes.size(), 0);
    const zip_int64_t index = zip_file_add(zip, name.c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    return zip_set_file_compression(zip, index, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(zip, index, 0, firstOfJanuary1980, 0) == 0;
}

} // namespace

void writeArchive(const Archive& archive, const std::filesystem::path& path)
{
    AtomicFile output(path);
    const ZipSource memory(zip_source_buffer_create(nullptr, 0, 0, nullptr));
    Zip zip(zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr));
    if (!zip) {
        throw std::bad_alloc();
    }
    zip_source_keep(memory.get());
    const auto add = [&](const auto& file) { return addFile(zip.get(), file.first, file.second); };
    if (!std::ranges::all_of(archive, add) || zip_close(zip.get()) != 0) {
        throw FileError(path, std::format("cannot be packed: {}", zip_strerror(zip.get())));
    }
    static_cast<void>(zip.release()); // Closing freed it.

    std::string buffer(1 << 20, 0);
    zip_int64_t count = zip_source_open(memory.get()) == 0 ? 0 : -1;
    while (count >= 0 &&
           (count = zip_source_read(memory.get(), buffer.data(), buffer.size())) > 0) {
        output.write({buffer.data(), static_cast<std::size_t>(count)});
    }
    // Unlike a stem, this file cannot be made again, so it has to outlive a power cut.
    if (count < 0 || !output.descriptor().sync()) {
        throw writeError(path);
    }
    output.commit();
}

Archive readArchive(const std::filesystem::path& path)
{
    const OpenFile input = OpenFile::toRead(path);
    // Someone may have packed it again with compression, which gains little on floats.
    constexpr zip_uint64_t mostExpansion = 50;
    zip_uint64_t allowance = mostExpansion * input.size();
    Descriptor descriptor = input.descriptor().duplicate();
    const Zip zip(zip_fdopen(descriptor.number(), 0, nullptr));
    if (!zip) {
        throw std::invalid_argument("it is not a complete zip archive");
    }

    descriptor.release(); // The zip closes it.
    Archive archive;
    for (zip_int64_t index = 0; index < zip_get_num_entries(zip.get(), 0); ++index) {
        zip_stat_t entry;
        if (zip_stat_index(zip.get(), index, 0, &entry) != 0 || entry.size > allowance) {
            throw std::invalid_argument("it unpacks to an absurd size");
        }
        allowance -= entry.size;
        std::string& bytes = archive[entry.name];
        bytes.resize(entry.size);
        const ZipFile file(zip_fopen_index(zip.get(), index, 0));
        // The checksum is compared only by a read that meets the end.
        char beyond = 0;
        if (!file || zip_fread(file.get(), bytes.data(), entry.size) != std::ssize(bytes) ||
            zip_fread(file.get(), &beyond, 1) != 0) {
            throw std::invalid_argument(std::format("{} cannot be unpacked", entry.name));
        }
    }
    return archive;
}

const std::string& fileIn(const Archive& archive, const std::string& name)
{
    if (!archive.contains(name)) {
        throw std::invalid_argument(name + " is missing");
    }
    return archive.at(name);
}

} // namespace stemma
