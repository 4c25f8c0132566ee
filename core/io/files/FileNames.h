#pragma once

#include <filesystem>
#include <vector>

namespace stemma {

/// A path for each of the user's names. They never collide, and never leave the folder.
std::vector<std::filesystem::path> pathsFor(const std::vector<std::string>& names,
                                            const std::filesystem::path& folder,
                                            const std::string& extension);

/// Sixteen random letters and digits, for what no other process or machine may use.
std::string uniqueName();

/// In either case. The extension has its dot.
bool hasExtension(const std::filesystem::path& path, const std::string& extension);
bool isHidden(const std::filesystem::path& path);

/// Throws FileError if writing `output` would replace the recording, or FileExists if it would
/// replace anything else unasked.
void requireReplaceable(const std::filesystem::path& output, const std::filesystem::path& recording,
                        bool overwrite);

/// Throws FileError if no file could be made in the folder. It need not exist yet.
void requireWritable(const std::filesystem::path& folder);

/// With its parents, unless it exists. Throws FileError.
void makeFolder(const std::filesystem::path& folder);

} // namespace stemma
