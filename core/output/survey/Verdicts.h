#pragma once

#include "core/output/events/EventTables.h"

#include <map>

namespace stemma {

/// What the user has said of finds. It goes by where a find lies, so it outlives any rerun. Its
/// file only grows, by a line for each verdict, and a later line overrides an earlier one.
class Verdicts {
public:
    /// There are none yet if the file is missing. A line that was cut short is passed over. Throws
    /// FileError.
    explicit Verdicts(const std::filesystem::path& path);

    /// They are in the file when it returns. Verdict::None takes an earlier one back. Throws
    /// FileError.
    static void append(const std::filesystem::path& path, const std::string& file,
                       const NamedEvents& judged);

    /// The last word on this find, or null if nothing was ever said of it.
    const NamedEvent* on(const std::string& file, const NamedEvent& find) const;
    /// A file's events in order of their start. Those that were judged have the box and the score
    /// that they had then, and are among them even if they are no longer found.
    NamedEvents appliedTo(const std::string& file, NamedEvents events) const;

private:
    /// For each file, by their middles.
    std::map<std::string, std::multimap<double, NamedEvent>> m_judged;
};

} // namespace stemma
