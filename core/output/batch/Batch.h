#pragma once

#include "core/output/batch/Inputs.h"
#include "core/output/export/Order.h"
#include "core/refine/Separate.h"

namespace stemma {

struct BatchOutcome {
    enum class Status {
        Done,
        Skipped, ///< It was finished before, or meanwhile by another process.
        Failed
    };

    Status status = Status::Done;
    /// Why it failed, or else any warnings. Each names its file.
    std::vector<std::string> messages = {};
    int sources = 0;
    int events = 0;
};

/// The same separation of many recordings, each into a folder of its own. Several processes can
/// share one output folder.
struct Batch {
    Recipe recipe;
    Order order;
    bool skipExisting = false;
    std::vector<int> tracks = {}; ///< As readRecording() takes them.

    /// Both are called from several threads at once, with an input's position.
    struct Watcher {
        std::function<Progress(std::size_t)> progressOf;
        std::function<void(std::size_t, const BatchOutcome&)> finished;
    };

    /// A bad input is an outcome, and the others go on. Throws FileError if the output folder is
    /// unusable or too small, or Cancelled.
    void run(const std::vector<BatchInput>& inputs, const Watcher& watcher) const;
};

/// Throws FileError if the output folder's disk is too small for the inputs that have no result
/// yet. It goes by their headers, and expects two sources where the count is not set, and events
/// in a tenth of the time.
void requireDiskSpace(const Batch& batch, const std::vector<BatchInput>& inputs);

} // namespace stemma
