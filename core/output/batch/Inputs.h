#pragma once

#include "core/base/Progress.h"

#include <vector>

namespace stemma {

struct BatchInput {
    std::filesystem::path path;
    /// Of its result's folder, relative to the output folder, which it never leaves.
    std::filesystem::path name;
};

/// The files, and the recordings at any depth of the folders, each once and sorted by name. Those
/// of a lone folder are named by their path in it. Any other is named by its path from `base`, or
/// else from the root, so its name does not depend on the other inputs. Hidden files and whatever
/// lies in `output` are passed over. A folder that cannot be read is listed, so that it is
/// reported.
std::vector<BatchInput> batchInputs(const std::vector<std::filesystem::path>& paths,
                                    const std::filesystem::path& base,
                                    const std::filesystem::path& output,
                                    const Progress& progress = {});

} // namespace stemma
