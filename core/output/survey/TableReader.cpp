#include "core/output/survey/TableReader.h"

#include "core/io/files/Spreadsheet.h"
#include "core/io/metadata/Text.h"

#include <map>
#include <ranges>

namespace stemma {
namespace {

using Cells = std::span<const std::string>;

enum class Column {
    Start,
    End,
    Offset,
    Low,
    High,
    Selection,
    Channel,
    File,
    Source,
    Label,
    Score,
    Verdict
};

/// The titles that each may have, the best first.
const std::map<Column, std::vector<std::string_view>>& titlesOfColumns()
{
    static const std::map<Column, std::vector<std::string_view>> titles{
        {Column::Start, {"BEGIN TIME (S)", "START", "START (S)"}},
        {Column::End, {"END TIME (S)", "END", "END (S)"}},
        {Column::Offset, {"FILE OFFSET (S)"}},
        {Column::Low, {"LOW FREQ (HZ)", "LOW"}},
        {Column::High, {"HIGH FREQ (HZ)", "HIGH"}},
        {Column::Selection, {"SELECTION"}},
        {Column::Channel, {"CHANNEL"}},
        {Column::File, {"BEGIN PATH", "BEGIN FILE", "FILE"}},
        {Column::Source,
         {"SOURCE", "SPECIES", "COMMON NAME", "ANNOTATION", "CLASS", "CALL TYPE", "TAGS"}},
        {Column::Label, {"LABEL"}},
        {Column::Score, {"SCORE", "CONFIDENCE"}},
        {Column::Verdict, {"VERDICT", "CORRECT", "VALID"}}};
    return titles;
}

Verdict verdictIn(const std::string& cell)
{
    const std::string word = inCapitals(cell);
    const auto isOneOf = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::contains(words, word);
    };
    if (isOneOf({"ACCEPTED", "ACCEPT", "YES", "Y", "TRUE", "1"})) {
        return Verdict::Accepted;
    }
    return isOneOf({"REJECTED", "REJECT", "NO", "N", "FALSE", "0"}) ? Verdict::Rejected
                                                                    : Verdict::None;
}

/// Turns rows of cells into rows of finds.
class RowReader {
public:
    explicit RowReader(const std::function<void(const TableRow&)>& take) : m_take(take) {}

    bool hasColumns() const { return !m_places.empty(); }

    void read(Cells cells)
    {
        m_cells = cells;
        if (m_places.empty() && readHeader()) {
            return;
        }
        if (m_isAudacity && cells.front() == "\\") {
            if (m_waiting && cells.size() >= 3) {
                setBand(numberInCell(cells[1], m_decimalSign),
                        numberInCell(cells[2], m_decimalSign));
            }
            return;
        }
        // Raven has a row for each view of a selection, and only a spectrogram's has the band.
        const bool isAnotherView =
            !text(Column::Selection).empty() && text(Column::Selection) == m_selection;
        if (!isAnotherView) {
            finish();
            m_selection = text(Column::Selection);
            learnFromRow();
            m_waiting = row();
        }
        if (m_waiting && m_waiting->find.event.lowHz == 0) {
            setBand(number(Column::Low).value_or(0), number(Column::High).value_or(0));
        }
    }

    void finish()
    {
        if (m_waiting) {
            m_take(*m_waiting);
            m_waiting.reset();
        }
    }

private:
    /// False for the first of Audacity's labels, which have none. Any title above it is passed
    /// over.
    bool readHeader()
    {
        const std::vector titles(std::from_range, m_cells | std::views::transform(inCapitals));
        for (const auto& [column, names] : titlesOfColumns()) {
            if (const auto name = std::ranges::find_first_of(names, titles); name != names.end()) {
                m_places[column] = std::ranges::find(titles, *name) - titles.begin();
            }
        }
        if (m_places.contains(Column::Start) && m_places.contains(Column::End)) {
            m_hasTrueBand =
                std::ranges::contains(titles, "LOW") && std::ranges::contains(titles, "TIME");
            // Only beside our own column does a label say that a find is something else.
            if (m_places.contains(Column::Source) && !std::ranges::contains(titles, "SOURCE")) {
                m_places.erase(Column::Label);
            }
            return true;
        }
        const auto isNumber = [](const std::string& cell) {
            return !cell.empty() && cell.find_first_not_of("0123456789.,") == std::string::npos;
        };
        if (m_cells.size() < 2 || !std::ranges::all_of(m_cells.first(2), isNumber)) {
            m_places.clear();
            return true;
        }
        m_places = {{Column::Start, 0}, {Column::End, 1}, {Column::Source, 2}};
        m_isAudacity = true;
        return false;
    }

    void learnFromRow()
    {
        // Times have fractions, so the first sign in one is the table's decimal sign.
        for (const std::string& time : {text(Column::Start), text(Column::End)}) {
            const std::size_t last = time.find_last_of(".,");
            m_decimalSign =
                m_decimalSign == 0 && last != std::string::npos ? time[last] : m_decimalSign;
        }
        m_firstFile = m_firstFile.empty() ? text(Column::File) : m_firstFile;
        require(m_selection.empty() || m_places.contains(Column::Offset) ||
                    text(Column::File) == m_firstFile,
                "a Raven table of several files needs the column \"File Offset (s)\"");
    }

    std::string text(Column column) const
    {
        const auto place = m_places.find(column);
        const std::string cell =
            place != m_places.end() && place->second < m_cells.size() ? m_cells[place->second] : "";
        // The apostrophe that kept it from being a formula.
        return cell.substr(cell.starts_with('\'') && cell.find_first_of("=+-@\"") == 1 ? 1 : 0);
    }

    std::optional<double> number(Column column) const
    {
        const std::string cell = text(column);
        return cell.empty() || cell == "NA" ? std::nullopt
                                            : std::optional(numberInCell(cell, m_decimalSign));
    }

    /// None for a point in time.
    std::optional<TableRow> row() const
    {
        constexpr double mostSeconds = 1e9;
        const auto start = number(Column::Start);
        const auto end = number(Column::End);
        require(start && end, "its start or its end is missing");
        const double offset = number(Column::Offset).value_or(start.value_or(0));
        const double seconds = end.value_or(0) - start.value_or(0);
        require(seconds >= 0, "it ends before it starts");
        require(offset >= 0 && offset + seconds < mostSeconds,
                "its time lies outside any recording");
        NamedEvent find;
        find.event = {0, offset, offset + seconds, 0, HUGE_VAL};
        find.event.score = std::clamp(number(Column::Score).value_or(1), 0.0, 1.0);
        find.event.channel =
            static_cast<int>(std::clamp(number(Column::Channel).value_or(1), 1.0, 64.0)) - 1;
        find.name = text(Column::Source);
        find.label = text(Column::Label);
        const std::string word = text(Column::Verdict);
        find.verdict = verdictIn(word);
        if (find.name.empty()) {
            std::swap(find.name, find.label);
        }
        find.verdict =
            !find.label.empty() && find.verdict == Verdict::None ? Verdict::Accepted : find.verdict;
        return seconds > 0 ? std::optional(TableRow{text(Column::File), find, m_hasTrueBand,
                                                    verdictIn(word) == Verdict::None ? word : ""})
                           : std::nullopt;
    }

    /// Audacity has -1 for an edge that is not set.
    void setBand(double lowHz, double highHz)
    {
        Event& event = m_waiting.value().find.event;
        event.lowHz = std::max(lowHz, 0.0);
        event.highHz = highHz > event.lowHz ? highHz : HUGE_VAL;
    }

    const std::function<void(const TableRow&)>& m_take;
    std::map<Column, std::size_t> m_places;
    char m_decimalSign = 0;
    std::string m_firstFile;
    bool m_isAudacity = false;
    bool m_hasTrueBand = false;
    Cells m_cells;
    std::string m_selection;
    /// The next row may have its band.
    std::optional<TableRow> m_waiting;
};

} // namespace

void forEachRowOf(const std::filesystem::path& table,
                  const std::function<void(const TableRow&)>& take)
{
    RowReader reader(take);
    forEachRowIn(table, std::bind_front(&RowReader::read, &reader));
    reader.finish();
    if (std::error_code error; !reader.hasColumns() && file_size(table, error) > 0) {
        throw FileError(
            table, "has no columns for the start and the end. A Raven table calls them "
                   "\"Begin Time (s)\" and \"End Time (s)\", and a CSV file \"start\" and \"end\"");
    }
}

} // namespace stemma
