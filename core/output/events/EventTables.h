#pragma once

#include "core/io/metadata/FieldNotes.h"
#include "core/output/events/Events.h"

// Events as text for other programs. A name never breaks a row, and never becomes a formula.
namespace stemma {

enum class Verdict { None, Accepted, Rejected };
inline constexpr std::array verdictNames{"", "accepted", "rejected"};

struct NamedEvent {
    std::string name; ///< Of its source.
    Event event;
    Verdict verdict = Verdict::None;
    /// What it really is, if the user has given it another name.
    std::string label{};

    const std::string& shownName() const { return label.empty() ? name : label; }
};

using NamedEvents = std::vector<NamedEvent>;

/// A recording in a table of several.
struct ListedFile {
    std::string name; ///< That of its result's folder.
    /// Empty if it is not known where it is.
    std::filesystem::path path{};
    double seconds = 0;
    FieldNotes notes{};
};

/// If there is a gap, events of one name that follow each other within it become one. That has the
/// best of their scores, and a verdict only if all have it. Those that were rejected are joined
/// apart. They have to be in order of their start.
NamedEvents joinedIntoSongs(const NamedEvents& events, std::optional<double> gapSeconds);

std::string audacityLabels(const NamedEvents& events);
std::string ravenSelections(const NamedEvents& events);

/// One table for many recordings, which Raven opens as if each followed the last.
class RavenSequence {
public:
    static std::string header();
    /// It leaves out what was rejected.
    std::string rowsOf(const ListedFile& file, const NamedEvents& events);

private:
    int m_selections = 0;
    double m_seconds = 0;
};

/// What follows these columns was added after them.
inline constexpr std::string_view csvFirstColumns = "file,source,start,end,low,high,score";
std::string csvHeader();
/// At true frequencies, if the file is time-expanded.
std::string csvRows(const ListedFile& file, const NamedEvents& events);

} // namespace stemma
