#include "core/io/audio/AudioReader.h"
#include "core/output/batch/Inputs.h"
#include "core/output/batch/ResultFolder.h"
#include "core/output/survey/Results.h"
#include "core/output/survey/TableReader.h"

#include <ranges>

namespace stemma {
namespace {

namespace fs = std::filesystem;

/// Finds the recordings that a table means, which may have been made on another computer.
class Whereabouts {
public:
    Whereabouts(const fs::path& table, const std::vector<fs::path>& recordings, fs::path fallback,
                const Progress& progress)
        : m_table(absolute(table)), m_fallback(std::move(fallback))
    {
        for (const BatchInput& input : batchInputs(recordings, ".", {}, progress)) {
            m_given.emplace(input.path.stem(), absolute(input.path).lexically_normal());
        }
    }

    /// For a table that names none.
    fs::path unnamed() const
    {
        if (m_given.size() == 1) {
            return m_given.begin()->second;
        }
        if (const auto record = Record::in(m_table.parent_path())) {
            return record->recording.path;
        }
        // Raven calls the table of a.wav a.Table.1.selections.txt.
        std::vector<fs::path> near(std::from_range, m_given | std::views::values);
        std::ranges::copy_if(fs::directory_iterator(m_table.parent_path()),
                             std::back_inserter(near), isNamedLikeRecording,
                             &fs::directory_entry::path);
        const auto namesake = std::ranges::find_if(near, [&](const fs::path& path) {
            return m_table.filename().string().starts_with(path.stem().string() + '.');
        });
        return namesake != near.end() ? *namesake : m_fallback;
    }

    fs::path of(std::string named) const
    {
        std::ranges::replace(named, '\\', '/');
        const fs::path stated = named;
        const auto [first, last] = m_given.equal_range(stated.stem());
        const auto sharedParts = [&](const auto& given) {
            const std::vector<fs::path> own(given.second.begin(), given.second.end());
            const std::vector<fs::path> its(stated.begin(), stated.end());
            return std::ranges::mismatch(own | std::views::reverse, its | std::views::reverse).in1 -
                   own.rbegin();
        };
        if (first != last) {
            return std::ranges::max_element(first, last, {}, sharedParts)->second;
        }
        const fs::path folder = m_table.parent_path();
        for (const fs::path& path : {Record::in(folder / stated).value_or(Record()).recording.path,
                                     folder / stated, folder / stated.filename()}) {
            if (std::error_code error; is_regular_file(path, error)) {
                return path.lexically_normal();
            }
        }
        return m_fallback.stem() == stated.stem() ? m_fallback : fs::path();
    }

private:
    fs::path m_table;
    fs::path m_fallback;
    /// By their names without the extension, since an archive may have been converted.
    std::multimap<fs::path, fs::path> m_given;
};

} // namespace

Catalogue readTable(const fs::path& table, const std::vector<fs::path>& recordings,
                    const Progress& progress, const fs::path& fallback)
{
    const Whereabouts whereabouts(table, recordings, fallback, progress.part(0, 0));
    // Its results have the latest verdicts, and the syllables of its songs.
    if (Catalogue results = isTableOfBatch(table)
                                ? readResults(absolute(table).parent_path(), progress)
                                : Catalogue();
        std::ranges::any_of(results.finds,
                            [](const Find& find) { return find.verdict != Verdict::None; })) {
        for (ListedFile& file : results.files) {
            file.path = whereabouts.of(file.name);
        }
        return results;
    }
    std::map<std::string, std::vector<TableRow>> rows;
    forEachRowOf(table, [&](const TableRow& row) { rows[row.file].push_back(row); });
    Catalogue catalogue;
    for (const auto& [named, own] : rows) {
        progress.report(std::ssize(catalogue.files), std::ssize(rows));
        const fs::path path = named.empty() ? whereabouts.unnamed() : whereabouts.of(named);
        const RecordingPtr header = path.empty() ? nullptr : readHeader(path);
        ListedFile file = header ? listingOf(*header) : ListedFile();
        file.name = named.empty() ? file.name : named;
        NamedEvents finds;
        for (const TableRow& row : own) {
            Event& event = finds.emplace_back(row.find).event;
            const int expansion = row.hasTrueBand ? file.notes.expansion : 1;
            event.lowHz /= expansion;
            event.highHz =
                std::min(event.highHz / expansion, header ? header->rateHz() / 2.0 : 1e6);
            file.seconds = std::max(file.seconds, event.endSeconds);
        }
        catalogue.add(file, finds);
    }
    return catalogue;
}

} // namespace stemma
