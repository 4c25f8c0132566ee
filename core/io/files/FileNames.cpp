#include "core/io/files/FileNames.h"

#include "core/io/files/Descriptor.h"
#include "core/io/metadata/Text.h"

#include <algorithm>
#include <format>
#include <random>
#include <set>
#include <string_view>

namespace stemma {
namespace {

namespace fs = std::filesystem;

// File systems allow 255 bytes, which leaves room for a number and an extension.
constexpr std::size_t longestNameBytes = 200;

/// The user's text, less what a file name cannot hold on Linux, macOS or Windows.
std::string safeName(std::string name)
{
    std::ranges::replace_if(
        name,
        [](char c) {
            return static_cast<unsigned char>(c) < ' ' ||
                   std::string_view(R"(/\:*?"<>|)").find(c) != std::string_view::npos;
        },
        '_');
    std::size_t end = std::min(name.size(), longestNameBytes);
    while (end > 0 && (static_cast<unsigned char>(name[end]) & 0xC0U) == 0x80U) {
        --end; // Not in the middle of a UTF-8 character.
    }
    name.resize(end);
    if (name.starts_with('.')) {
        name.front() = '_';
    }
    return name.empty() ? "_" : name;
}

} // namespace

std::vector<fs::path> pathsFor(const std::vector<std::string>& names, const fs::path& folder,
                               const std::string& extension)
{
    std::vector<fs::path> paths;
    // Without case, because many drives that sound travels on ignore it.
    std::set<std::string> taken;
    for (const std::string& text : names) {
        const std::string wanted = safeName(text);
        std::string name = wanted;
        for (int copy = 2; !taken.insert(inCapitals(name)).second; ++copy) {
            name = std::format("{} {}", wanted, copy);
        }
        paths.push_back(folder / (name + extension));
    }
    return paths;
}

std::string uniqueName()
{
    std::random_device random;
    return std::format("{:08x}{:08x}", random(), random());
}

bool hasExtension(const fs::path& path, const std::string& extension)
{
    return inCapitals(path.extension().string()) == inCapitals(extension);
}

bool isHidden(const fs::path& path)
{
    return path.filename().string().starts_with('.');
}

void requireReplaceable(const fs::path& output, const fs::path& recording, bool overwrite)
{
    std::error_code error;
    if (fs::equivalent(output, recording, error)) {
        throw FileError(output, "is the recording itself, which is never replaced");
    }
    if (fs::is_directory(output, error)) {
        throw FileError(output, "is a folder, and cannot be replaced with a file");
    }
    if (!overwrite && fs::exists(fs::symlink_status(output, error))) {
        throw FileExists(output);
    }
}

void requireWritable(const fs::path& folder)
{
    std::error_code error;
    fs::path nearest = fs::absolute(folder);
    while (!fs::exists(nearest, error) && nearest.has_relative_path()) {
        nearest = nearest.parent_path();
    }
    if (!fs::is_directory(nearest, error)) {
        throw FileError(folder, "cannot be made a folder: a file is in the way");
    }
    if (!mayWriteIn(nearest)) {
        throw writeError(folder);
    }
}

void makeFolder(const fs::path& folder)
{
    std::error_code error;
    if (fs::create_directories(folder, error); error) {
        throw FileError(folder, "cannot be made a folder: " + error.message());
    }
}

} // namespace stemma
