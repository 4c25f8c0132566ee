#include "core/output/batch/Inputs.h"

#include "core/io/audio/AudioReader.h"
#include "core/io/files/FileNames.h"
#include "core/output/batch/ResultFolder.h"

#include <map>

namespace stemma {
namespace {

namespace fs = std::filesystem;

fs::path normal(const fs::path& path)
{
    return fs::absolute(path).lexically_normal();
}

fs::path nameOf(const fs::path& path, const fs::path& base)
{
    const fs::path relative = normal(path).lexically_relative(normal(base));
    return *relative.begin() == ".." ? normal(path).relative_path() : relative;
}

void collect(const fs::path& folder, const fs::path& output, std::vector<fs::path>& found,
             const Progress& progress)
{
    progress.report(0);
    std::error_code listing;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, listing)) {
        std::error_code error;
        if (isHidden(entry.path())) {
            continue;
        }
        if (!entry.is_directory(error)) {
            progress.report(0);
            if (seemsToBeRecording(entry.path())) {
                found.push_back(entry.path());
            }
            // A link to a folder could lead round in a circle.
        } else if (!entry.is_symlink(error) && !fs::equivalent(entry.path(), output, error) &&
                   !fs::exists(entry.path() / ResultFolder::recordName, error)) {
            collect(entry.path(), output, found, progress);
        }
    }
    if (listing) {
        found.push_back(folder);
    }
}

} // namespace

std::vector<BatchInput> batchInputs(const std::vector<fs::path>& paths, const fs::path& base,
                                    const fs::path& output, const Progress& progress)
{
    std::map<fs::path, fs::path> byName;
    for (const fs::path& path : paths) {
        std::error_code error;
        const bool isFolder = fs::is_directory(path, error);
        std::vector<fs::path> found;
        if (isFolder) {
            collect(path, output, found, progress);
        }
        if (found.empty()) {
            found.push_back(path);
        }
        for (const fs::path& file : found) {
            const auto [place, isNew] =
                byName.emplace(nameOf(file, isFolder && paths.size() == 1 ? path : base), file);
            if (!isNew && normal(place->second) != normal(file)) {
                throw FileError(file,
                                "would share its result's folder with " + place->second.string());
            }
        }
    }
    std::vector<BatchInput> inputs;
    for (const auto& [name, path] : byName) {
        inputs.push_back({path, name});
    }
    return inputs;
}

} // namespace stemma
