#pragma once

#include "core/io/files/Archive.h"
#include "core/io/files/AtomicFile.h"

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

// A zip's checksums would stop every mutation at the door. So a fuzzer's input is a zip only if it
// starts like one; any other is the names and contents of its files, with a mark between them.
namespace stemma::fuzz {

constexpr std::string_view mark = "\n@@@\n";

/// In the temporary folder, and this process's own.
inline std::filesystem::path scratchPath(const std::string& name)
{
    return std::filesystem::temp_directory_path() / (std::to_string(getpid()) + name);
}

inline std::filesystem::path saved(const std::uint8_t* data, std::size_t size)
{
    std::filesystem::path path = scratchPath("input");
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
    return path;
}

inline std::filesystem::path packed(const std::uint8_t* data, std::size_t size)
{
    std::string_view rest(reinterpret_cast<const char*>(data), size);
    if (rest.starts_with("PK")) {
        return saved(data, size);
    }
    const auto take = [&] {
        const std::string part(rest.substr(0, rest.find(mark)));
        rest.remove_prefix(std::min(rest.size(), part.size() + mark.size()));
        return part;
    };
    Archive archive;
    while (!rest.empty()) {
        const std::string name = take();
        archive[name] = take();
    }
    writeArchive(archive, scratchPath("input"));
    return scratchPath("input");
}

/// Saves a zip in both forms, in the folder that STEMMA_SEEDS names.
inline void addSeeds(const std::filesystem::path& zip, const std::string& seed)
{
    if (const char* folder = std::getenv("STEMMA_SEEDS")) {
        std::string text;
        for (const auto& [name, bytes] : readArchive(zip)) {
            text.append(name).append(mark).append(bytes).append(mark);
        }
        writeWhole(std::filesystem::path(folder) / seed, text);
        copy_file(zip, std::filesystem::path(folder) / (seed + ".zip"),
                  std::filesystem::copy_options::overwrite_existing);
    }
}

} // namespace stemma::fuzz
