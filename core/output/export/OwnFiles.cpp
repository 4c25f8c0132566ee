#include "core/output/export/OwnFiles.h"

#include "core/base/Parallel.h"
#include "core/io/files/AtomicFile.h"
#include "core/io/files/Json.h"
#include "core/io/files/OpenFile.h"

#include <xxhash.h>

#include <format>
#include <fstream>

namespace stemma {
namespace {

namespace fs = std::filesystem;

std::string hashOf(const fs::path& path)
{
    constexpr Index pieceBytes = 1 << 18;
    const OpenFile file = OpenFile::toRead(path);
    const Range bytes{0, file.size()};
    std::vector<std::uint64_t> hashes(bytes.chunkCount(pieceBytes));
    parallelFor(std::ssize(hashes), [&](Index number) {
        const std::string piece = file.read(bytes.chunk(number, pieceBytes));
        hashes[number] = XXH3_64bits(piece.data(), piece.size());
    });
    return std::format("{:016x}", XXH3_64bits(hashes.data(), std::span(hashes).size_bytes()));
}

} // namespace

OwnFiles::OwnFiles(fs::path folder) : m_folder(std::move(folder))
{
    try {
        Json::parse(std::ifstream(m_folder / listName)).get_to(m_hashOfName);
    } catch (const std::exception&) {
        m_hashOfName.clear();
    }
    std::erase_if(m_hashOfName, [this](const auto& entry) {
        std::error_code error;
        return fs::path(entry.first).has_parent_path() ||
               !is_regular_file(fs::symlink_status(m_folder / entry.first, error));
    });
}

OwnFiles::Paths OwnFiles::besides(const Paths& kept, const fs::path& recording) const
{
    // A drive may ignore the case of names, so files are compared. Only those of one time can be
    // the same, which spares comparing each with each.
    std::error_code error;
    std::multimap<fs::file_time_type, fs::path> keptOfTime{
        {fs::last_write_time(recording, error), recording}};
    for (const fs::path& path : kept) {
        keptOfTime.emplace(fs::last_write_time(path, error), path);
    }
    Paths others;
    for (const auto& [name, hash] : m_hashOfName) {
        const fs::path path = m_folder / name;
        const auto isSame = [&](const auto& other) {
            return fs::equivalent(path, other.second, error);
        };
        const auto [first, last] = keptOfTime.equal_range(fs::last_write_time(path, error));
        if (std::none_of(first, last, isSame) && hashOf(path) == hash) {
            others.push_back(path);
        }
    }
    return others;
}

void OwnFiles::update(const Paths& written, const Paths& stale)
{
    for (const fs::path& path : stale) {
        if (std::error_code error; !fs::remove(path, error) && error) {
            throw FileError(path, "is stale, and cannot be removed: " + error.message());
        }
        m_hashOfName.erase(path.filename().string());
    }
    for (const fs::path& path : written) {
        m_hashOfName[path.filename().string()] = hashOf(path);
    }
    if (!written.empty() || !stale.empty()) {
        writeWhole(m_folder / listName, textOf(m_hashOfName, 1) + '\n');
    }
}

} // namespace stemma
