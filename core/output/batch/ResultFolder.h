#pragma once

#include "core/io/files/FileLock.h"
#include "core/output/export/Order.h"

namespace stemma {

/// What a finished folder says of itself.
struct Record {
    /// Tells the recording from others of its name.
    std::string signature;
    std::vector<std::string> files; ///< Relative to the folder.
    NamedEvents events;
    /// What was asked for, as in an Order.
    bool hasStems = false;
    bool hasEvents = false;
    bool hasClips = false;
    ListedFile recording{}; ///< With no name.
    NamedEvents finds{};    ///< As a Fulfilment has them.
    std::optional<double> songGapSeconds{};

    /// Empty if the folder has no sound record. Its finds have no prints.
    static std::optional<Record> in(const std::filesystem::path& folder);
    /// Gives them those, if the folder still has them.
    void readPrints(const std::filesystem::path& folder);
};

/// The names of the finished folders at any depth of an output folder, sorted.
std::vector<std::string> resultsIn(const std::filesystem::path& output);

/// One recording's results. They are made in a hidden folder, which a lock keeps to one worker and
/// which the next attempt clears if that one was killed. A folder with a record is complete.
class ResultFolder {
public:
    static constexpr const char* recordName = "stemma-result.json";

    /// Waits for any other worker that is at it. Throws FileError.
    explicit ResultFolder(std::filesystem::path target);
    ~ResultFolder();
    ResultFolder(const ResultFolder&) = delete;
    ResultFolder& operator=(const ResultFolder&) = delete;

    /// Removes the hidden folder of a worker that was killed just after it had finished.
    static void tidy(const std::filesystem::path& target);

    /// Where to write.
    const std::filesystem::path& draft() const { return m_draft; }
    /// Puts the draft in the target's place. Stemma's own stale files go, and no others.
    void publish(const Record& record, const std::filesystem::path& recording);

private:
    std::filesystem::path m_target;
    std::filesystem::path m_hidden;
    /// Beside the lock, not around it: a network share renames no folder with an open file in it.
    std::filesystem::path m_draft;
    std::optional<FileLock> m_lock;
};

} // namespace stemma
