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

    /// Whether anything was ever said of this find.
    bool mention(const std::string& file, const NamedEvent& find) const;
    /// A file's events with their verdicts, in order of their start. What was judged and is no
    /// longer found is among them.
    NamedEvents appliedTo(const std::string& file, NamedEvents events) const;

private:
    /// For each file, by their middles.
    std::map<std::string, std::multimap<double, NamedEvent>> m_judged;
};

} // namespace stemma
