#include "app/cli/LearnCommand.h"

#include "app/cli/Outputs.h"
#include "core/document/SavedSound.h"
#include "core/io/files/FileNames.h"
#include "core/output/survey/TableReader.h"
#include "core/output/survey/Teaching.h"
#include "core/refine/pointing/Learning.h"

#include <format>
#include <ranges>

namespace stemma::cli {
namespace {

using Paths = std::vector<std::filesystem::path>;

std::vector<Example> boxedIn(const Paths& recordings, const AreaRequest& box, ProgressLine& line)
{
    std::vector<Example> boxed;
    for (const std::filesystem::path& path : recordings) {
        const RecordingPtr recording = line.read(path);
        // A band that a time-expanded file cannot hold is meant in real hertz.
        AreaRequest own = box;
        if (box.lowHz.value_or(0) >= recording->rateHz() / 2.0) {
            const int expansion =
                FieldNotes::of(recording->origin(), recording->rateHz()).expansion;
            const auto slowed = [expansion](double hz) { return hz / expansion; };
            own.lowHz = box.lowHz.transform(slowed);
            own.highHz = box.highHz.transform(slowed);
        }
        try {
            boxed.push_back({recording, own.of(*recording)});
        } catch (const SettingsError& error) {
            throw SettingsError(std::format("{}: {}", path.string(), error.what()));
        }
    }
    return boxed;
}

/// `names` are those that the sound has had, with the new one first.
SavedSound taughtByTable(SavedSound sound, const std::vector<std::string>& names,
                         const LearnCommand& command, const Paths& recordings, ProgressLine& line)
{
    const Catalogue table = readTable(command.table, recordings, line.stage("Reading"));
    const bool isNew = sound.takes.empty();
    const auto label = command.label.empty() ? labelMeantIn(table, names, isNew)
                                             : labelMeantIn(table, {&command.label, 1}, false);
    if (!label && !table.finds.empty()) {
        const std::set labels(std::from_range,
                              table.finds | std::views::transform(&Find::shownName));
        throw FileError(command.table,
                        std::format("has no row with that name. Choose one with --label: {:n}",
                                    labels | std::views::take(20)));
    }
    const std::vector<Find> teachers = teachersInTable(table, label.value_or(""));
    if (isNew ? std::ranges::all_of(teachers, &Find::isCounterExample) : teachers.empty()) {
        throw FileError(command.table, "has no row that is an example");
    }
    return taughtBy(std::move(sound), table.files, teachers, line.stage("Learning"));
}

} // namespace

void LearnCommand::run() const
{
    requireSoundName(output);
    ProgressLine line;
    SavedSound sound{output.stem().string()};
    std::vector names{sound.name};
    std::vector<std::filesystem::path> recordings;
    for (const std::filesystem::path path : examples) {
        if (path.extension() == soundExtension) {
            SavedSound earlier = openSound(path);
            names.push_back(earlier.name);
            sound.takes.append_range(earlier.takes);
            sound.counterExamples.append_range(earlier.counterExamples);
        } else {
            requireReplaceable(output, path, overwrite);
            recordings.push_back(path);
        }
    }
    if (recordings.empty() && table.empty()) {
        throw SettingsError("learn needs a recording of the sound, or a --table");
    }
    requireReplaceable(output, table, overwrite);
    sound = table.empty()
                ? taught(std::move(sound), boxedIn(recordings, box, line), line.stage("Learning"))
                : taughtByTable(std::move(sound), names, *this, recordings, line);
    makeFolder(std::filesystem::absolute(output).parent_path());
    saveSound(sound, output);
    line.clear();
    printPaths({output});
}

void requireSoundName(const std::filesystem::path& path)
{
    if (path.extension() != soundExtension) {
        throw SettingsError(
            std::format("a saved sound needs a name that ends in {}", soundExtension));
    }
}

} // namespace stemma::cli
