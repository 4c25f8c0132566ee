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

std::string firstLineOf(const fs::path& path)
{
    std::string line(300, 0);
    std::ifstream(path, std::ios::binary).read(line.data(), std::ssize(line));
    return line.substr(0, line.find_first_of("\r\n"));
}

bool hasOwnSequence(const fs::path& output)
{
    return firstLineOf(output / ravenSequenceName) + '\n' == RavenSequence::header();
}

/// Someone may have judged the finds in a spreadsheet.
void keepTypedVerdicts(const fs::path& output)
{
    if (!firstLineOf(output / csvName).contains("verdict")) {
        return;
    }
    const Verdicts known(output / verdictsName);
    std::map<std::string, NamedEvents> typed;
    forEachRowOf(output / csvName, [&](const TableRow& row) {
        if (NamedEvent find = row.find; find.verdict != Verdict::None) {
            const int expansion =
                Record::in(output / row.file).value_or(Record()).recording.notes.expansion;
            find.event.lowHz /= expansion;
            find.event.highHz /= expansion;
            if (!known.mention(row.file, find)) {
                typed[row.file].push_back(find);
            }
        }
    });
    for (const auto& [file, finds] : typed) {
        Verdicts::append(output / verdictsName, file, finds);
    }
}

} // namespace

bool hasOwnTables(const fs::path& output)
{
    const std::string line = firstLineOf(output / csvName);
    return line + "\r\n" == csvHeader() || line == csvFirstColumns;
}

void requireTablesReplaceable(const fs::path& output, bool overwrite)
{
    for (const auto& [name, isOwn] :
         {std::pair{csvName, hasOwnTables(output)}, {ravenSequenceName, hasOwnSequence(output)}}) {
        if (fs::exists(output / name) && !isOwn) {
            requireReplaceable(output / name, {}, overwrite);
        }
    }
}

void gatherTables(const fs::path& output)
{
    const FileLock lock(output / ".stemma-events.lock");
    keepTypedVerdicts(output);
    const Verdicts verdicts(output / verdictsName);
    AtomicFile csv(output / csvName);
    AtomicFile raven(output / ravenSequenceName);
    RavenSequence sequence;
    csv.write(csvHeader());
    raven.write(RavenSequence::header());
    for (const std::string& name : resultsIn(output)) {
        if (auto record = Record::in(output / name)) {
            record->recording.name = name;
            const NamedEvents events = verdicts.appliedTo(name, std::move(record->events));
            csv.write(csvRows(record->recording, events));
            raven.write(sequence.rowsOf(record->recording, events));
        }
    }
    csv.commit();
    raven.commit();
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
    keepTypedVerdicts(output);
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
