#include "core/output/events/EventTables.h"

#include <format>
#include <map>

namespace stemma {
namespace {

std::string asText(std::string text)
{
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    // A spreadsheet strips a cell's quotes and may strip its spaces, and then reads a formula.
    const std::size_t first = text.find_first_not_of(' ');
    return first != std::string::npos && text.find_first_of("=+-@\"") == first ? "'" + text : text;
}

std::string csvCell(const std::string& text)
{
    std::string cell = "\"";
    for (const char c : asText(text)) {
        cell.append(c == '"' ? 2 : 1, c);
    }
    return cell + '"';
}

/// A bat's pulse may last just a millisecond.
std::string timesOf(const Event& event, char between, double laterBy = 0)
{
    const int decimals = event.endSeconds - event.startSeconds < 0.05 ? 6 : 3;
    return std::format("{1:.{0}f}{2}{3:.{0}f}", decimals, event.startSeconds + laterBy, between,
                       event.endSeconds + laterBy);
}

constexpr std::string_view ravenColumns = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\t"
                                          "Low Freq (Hz)\tHigh Freq (Hz)\tSource\tScore";

std::string ravenCells(int number, const NamedEvent& named, double laterBy = 0)
{
    const Event& event = named.event;
    return std::format("{}\tSpectrogram 1\t{}\t{}\t{:.1f}\t{:.1f}\t{}\t{:.2f}", number,
                       event.channel + 1, timesOf(event, '\t', laterBy), event.lowHz, event.highHz,
                       asText(named.shownName()), event.score);
}

} // namespace

NamedEvents joinedIntoSongs(const NamedEvents& events, std::optional<double> gapSeconds)
{
    if (!gapSeconds) {
        return events;
    }
    NamedEvents songs;
    std::map<std::pair<std::string, bool>, std::size_t> latest;
    for (const NamedEvent& named : events) {
        const auto [place, isFirst] = latest.try_emplace(
            {named.shownName(), named.verdict == Verdict::Rejected}, songs.size());
        const Event& next = named.event;
        if (isFirst || next.startSeconds - songs[place->second].event.endSeconds > gapSeconds) {
            place->second = songs.size();
            songs.push_back(named);
            continue;
        }
        if (named.verdict == Verdict::None) {
            songs[place->second].verdict = Verdict::None;
        }
        Event& song = songs[place->second].event;
        song.endSeconds = std::max(song.endSeconds, next.endSeconds);
        song.lowHz = std::min(song.lowHz, next.lowHz);
        song.highHz = std::max(song.highHz, next.highHz);
        song.score = std::max(song.score, next.score);
    }
    return songs;
}

std::string audacityLabels(const NamedEvents& events)
{
    std::string text;
    for (const NamedEvent& named : events) {
        text += std::format("{}\t{}\n\\\t{:.1f}\t{:.1f}\n", timesOf(named.event, '\t'),
                            asText(named.shownName()), named.event.lowHz, named.event.highHz);
    }
    return text;
}

std::string ravenSelections(const NamedEvents& events)
{
    std::string text = std::format("{}\n", ravenColumns);
    for (int number = 0; const NamedEvent& named : events) {
        text += ravenCells(++number, named) + '\n';
    }
    return text;
}

std::string RavenSequence::header()
{
    return std::format("{}\tBegin Path\tFile Offset (s)\tClock Time\n", ravenColumns);
}

std::string RavenSequence::rowsOf(const ListedFile& file, const NamedEvents& events)
{
    std::string text;
    for (const NamedEvent& named : events) {
        if (named.verdict != Verdict::Rejected) {
            text +=
                std::format("{}\t{}\t{:.6f}\t{}\n", ravenCells(++m_selections, named, m_seconds),
                            asText(file.path.empty() ? file.name : file.path.string()),
                            named.event.startSeconds, file.notes.stampAt(named.event.startSeconds));
        }
    }
    // Raven opens only the files that the table names.
    m_seconds += text.empty() ? 0 : file.seconds;
    return text;
}

std::string csvHeader()
{
    return std::format("{},time,latitude,longitude,verdict,label\r\n", csvFirstColumns);
}

std::string csvRows(const ListedFile& file, const NamedEvents& events)
{
    const FieldNotes& notes = file.notes;
    const std::string place =
        notes.place ? std::format("{:.6f},{:.6f}", notes.place->latitude, notes.place->longitude)
                    : ",";
    std::string text;
    for (const auto& [name, event, verdict, label] : events) {
        text += std::format(
            "{},{},{},{:.1f},{:.1f},{:.2f},{},{},{},{}\r\n", csvCell(file.name), csvCell(name),
            timesOf(event, ','), event.lowHz * notes.expansion, event.highHz * notes.expansion,
            event.score, notes.stampAt(event.startSeconds), place,
            verdictNames.at(std::to_underlying(verdict)), label.empty() ? label : csvCell(label));
    }
    return text;
}

} // namespace stemma
