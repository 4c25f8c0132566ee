#pragma once

#include <filesystem>
#include <map>
#include <vector>

namespace stemma {

/// The stems or clips that Stemma wrote into a folder, from a hidden list there. A file stops being
/// its own once someone else changes it.
class OwnFiles {
public:
    using Paths = std::vector<std::filesystem::path>;

    static constexpr const char* listName = ".stemma-files.json";

    /// A folder with no sound list has none.
    explicit OwnFiles(std::filesystem::path folder);

    /// Those that are not among `kept`, and are not the recording.
    Paths besides(const Paths& kept, const std::filesystem::path& recording) const;

    /// Deletes the stale files, and lists those that were just written. Throws FileError.
    void update(const Paths& written, const Paths& stale);

private:
    std::filesystem::path m_folder;
    std::map<std::string, std::string> m_hashOfName;
};

} // namespace stemma
