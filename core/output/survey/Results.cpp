#include "core/output/survey/Results.h"

#include "core/io/files/AtomicFile.h"
#include "core/io/files/FileNames.h"
#include "core/output/batch/ResultFolder.h"
#include "core/output/survey/TableReader.h"
#include "core/output/survey/Verdicts.h"

#include <xxhash.h>

#include <format>
#include <fstream>
#include <ranges>

namespace stemma {
namespace {

namespace fs = std::filesystem;

constexpr const char* soundsFolderName = ".stemma-sounds";

std::string lettersOf(std::string line)
{
    std::erase_if(line, [](char byte) { return byte < 'A' || byte > 'z'; });
    return line;
}

/// Without the quotes, separators and marks of encoding that a spreadsheet may change.
std::string titlesOf(const fs::path& table)
{
    std::string line(1000, 0);
    std::ifstream(table, std::ios::binary).read(line.data(), std::ssize(line));
    return lettersOf(line.substr(0, line.find_first_of("\r\n")));
}

/// The finds that a row stands for, which are several if it is a song, with its verdict.
NamedEvents findsUnder(NamedEvent row, const Record& record)
{
    // A table may have no band.
    constexpr double highestHz = 1e7;
    row.event.lowHz /= record.recording.notes.expansion;
    row.event.highHz = std::min(row.event.highHz / record.recording.notes.expansion, highestHz);
    NamedEvents finds;
    for (const NamedEvent& find : record.events) {
        const double middle = find.event.middleSeconds();
        if (find.name == row.name && row.event.startSeconds <= middle &&
            middle <= row.event.endSeconds) {
            finds.push_back({row.name, find.event, row.verdict, row.label});
        }
    }
    return finds.empty() ? NamedEvents{row} : finds;
}

/// Someone may have judged the finds in a spreadsheet.
void keepTypedVerdicts(const fs::path& output, bool mayDropOtherWords)
{
    if (!titlesOf(output / csvName).contains("verdict")) {
        return;
    }
    std::map<std::string, NamedEvents> typed;
    forEachRowOf(output / csvName, [&](const TableRow& row) {
        if (!row.otherVerdict.empty() && !mayDropOtherWords) {
            throw FileError(
                output / csvName,
                std::format("has the verdict {:?}, which would be lost. Use \"accepted\" or "
                            "\"rejected\", or keep that table under another name",
                            row.otherVerdict));
        }
        if (row.find.verdict != Verdict::None) {
            typed[row.file].push_back(row.find);
        }
    });
    const fs::path path = output / verdictsName;
    const Verdicts known(path);
    std::error_code error;
    const bool isTableNewer =
        last_write_time(output / csvName, error) > last_write_time(path, error);
    for (const auto& [file, rows] : typed) {
        const Record record = Record::in(output / file).value_or(Record());
        // A song may reach over a syllable that has a verdict of its own.
        const bool overrules = isTableNewer && !record.songGapSeconds;
        NamedEvents news;
        for (NamedEvent& find :
             rows | std::views::transform(std::bind_back(findsUnder, std::cref(record))) |
                 std::views::join) {
            const NamedEvent* said = known.on(file, find);
            if (said == nullptr || (overrules && std::tie(said->verdict, said->label) !=
                                                     std::tie(find.verdict, find.label))) {
                find.event = said != nullptr ? said->event : find.event;
                news.push_back(find);
            }
        }
        Verdicts::append(path, file, news);
    }
}

} // namespace

bool hasOwnTables(const fs::path& output)
{
    const std::string titles = titlesOf(output / csvName);
    return titles == lettersOf(csvHeader()) || titles == lettersOf(std::string(csvFirstColumns));
}

bool isTableOfBatch(const fs::path& table)
{
    const fs::path output = absolute(table).parent_path();
    return table.filename() == csvName && hasOwnTables(output) && !resultsIn(output).empty();
}

void requireTablesReplaceable(const fs::path& output, bool overwrite)
{
    if (fs::exists(output / csvName) && !hasOwnTables(output)) {
        requireReplaceable(output / csvName, {}, overwrite);
    }
}

void gatherTables(const fs::path& output, bool overwrite)
{
    const FileLock lock(output / ".stemma-events.lock");
    keepTypedVerdicts(output, overwrite);
    std::error_code error;
    const auto judgedTime = last_write_time(output / verdictsName, error);
    const Verdicts verdicts(output / verdictsName);
    AtomicFile csv(output / csvName);
    AtomicFile raven(output / ravenSequenceName);
    RavenSequence sequence;
    csv.write(csvHeader());
    raven.write(RavenSequence::header());
    for (const std::string& name : resultsIn(output)) {
        if (auto record = Record::in(output / name)) {
            record->recording.name = name;
            const NamedEvents events = joinedIntoSongs(
                verdicts.appliedTo(name, std::move(record->events)), record->songGapSeconds);
            csv.write(csvRows(record->recording, events));
            raven.write(sequence.rowsOf(record->recording, events));
        }
    }
    csv.commit();
    // It must not pass for newer than a verdict that was made while it was written.
    if (!error && last_write_time(output / verdictsName, error) != judgedTime) {
        last_write_time(csv.target(), judgedTime, error);
    }
    if (overwrite || !exists(raven.target()) ||
        titlesOf(raven.target()) == lettersOf(RavenSequence::header())) {
        raven.commit();
    }
}

void keepSounds(const std::vector<SavedSound>& sounds, const fs::path& output)
{
    for (const SavedSound& sound : joinedByName(sounds)) {
        const std::uint64_t hash = XXH3_64bits(sound.name.data(), sound.name.size());
        makeFolder(output / soundsFolderName);
        saveSound(sound,
                  output / soundsFolderName / std::format("{:016x}{}", hash, soundExtension));
    }
}

Catalogue readResults(const fs::path& output, const Progress& progress)
{
    std::error_code error;
    const std::vector<std::string> names =
        is_directory(output, error) ? resultsIn(output) : std::vector<std::string>();
    if (names.empty()) {
        throw FileError(output, "holds no results of a batch");
    }
    keepTypedVerdicts(output, true);
    const Verdicts verdicts(output / verdictsName);
    Catalogue catalogue;
    for (const auto& [number, name] : std::views::enumerate(names)) {
        progress.report(number, std::ssize(names));
        if (auto record = Record::in(output / name)) {
            record->recording.name = name;
            record->readPrints(output / name);
            const std::set found(std::from_range,
                                 record->finds | std::views::transform(&NamedEvent::name));
            std::ranges::copy_if(
                record->events, std::back_inserter(record->finds),
                [&](const NamedEvent& event) { return !found.contains(event.name); });
            catalogue.add(record->recording, verdicts.appliedTo(name, std::move(record->finds)));
        }
    }
    for (const fs::directory_entry& entry :
         fs::directory_iterator(output / soundsFolderName, error)) {
        if (entry.path().extension() == soundExtension) {
            catalogue.sounds.push_back(openSound(entry.path()));
        }
    }
    return catalogue;
}

} // namespace stemma
