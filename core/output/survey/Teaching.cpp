#include "core/output/survey/Teaching.h"

#include "core/dsp/Thinning.h"
#include "core/io/metadata/Text.h"
#include "core/refine/pointing/Learning.h"

#include <format>
#include <ranges>

namespace stemma {

std::vector<HeardFind> readFinds(const ListedFile& file, const Events& events,
                                 const Progress& progress)
{
    if (file.path.empty()) {
        throw FileError(file.name.empty() ? "The table's recording" : file.name,
                        "was not found. Give it, or the folder that it is in, with the table");
    }
    const RecordingPtr header = readHeader(file.path);
    std::vector<SampleRange> parts;
    for (const Event& event : events) {
        const SampleRange samples = event.areaIn(*header).samples;
        parts.push_back(samples.widened(flankOf(samples.size(), header->rateHz())));
    }
    std::vector<HeardFind> heard;
    for (const auto& [event, cutting] :
         std::views::zip(events, readCuttings(file.path, parts, progress))) {
        Area box = event.areaIn(*header);
        box.samples = box.samples.shifted(-cutting.offset);
        const Area whole = Area::wholeOf(*cutting.recording);
        if (!box.overlaps(whole)) {
            throw FileError(file.path, std::format("has nothing at {:.3f} s and {:.0f} Hz",
                                                   event.startSeconds, event.lowHz));
        }
        heard.push_back({cutting.recording, box.intersection(whole)});
    }
    return heard;
}

SavedSound taughtBy(SavedSound sound, std::span<const ListedFile> files,
                    std::span<const Find> teachers, const Progress& progress)
{
    std::map<std::size_t, std::vector<std::size_t>> places;
    for (std::size_t place = 0; place < teachers.size(); ++place) {
        places[teachers[place].file].push_back(place);
    }
    std::vector<Example> examples(teachers.size(), {nullptr, {}});
    for (Index number = 0; const auto& [file, own] : places) {
        const Events events(std::from_range, own | std::views::transform([&](std::size_t place) {
                                                 return teachers[place].event;
                                             }));
        for (const auto& [place, heard] :
             std::views::zip(own, readFinds(files[file], events,
                                            progress.step(number++, std::ssize(places))))) {
            examples[place] = {heard.recording, heard.box, teachers[place].isCounterExample()};
        }
    }
    return taught(std::move(sound), examples);
}

std::optional<std::string> labelMeantIn(const Catalogue& table, std::span<const std::string> names,
                                        bool mayBeAny)
{
    std::set<std::string> labels;
    std::set<std::string> sources;
    for (const Find& row : table.finds) {
        labels.insert({inCapitals(row.name), inCapitals(row.shownName())});
        sources.insert(row.name);
    }
    const auto named = std::ranges::find_if(
        names, [&](const std::string& name) { return labels.contains(inCapitals(name)); });
    if (named != names.end()) {
        return *named;
    }
    return sources.size() == 1 && (mayBeAny || sources.begin()->empty())
               ? std::optional(*sources.begin())
               : std::nullopt;
}

std::vector<Find> teachersInTable(const Catalogue& table, const std::string& label)
{
    const auto isJudged = [](const Find& find) { return find.verdict != Verdict::None; };
    std::vector<Find> rows = table.finds;
    if (std::ranges::any_of(rows, isJudged)) {
        std::erase_if(rows, std::not_fn(isJudged));
    }
    const std::string meant = inCapitals(label);
    std::array<std::vector<Find>, 2> sides;
    for (Find& row : rows) {
        const bool isRejected = row.verdict == Verdict::Rejected;
        const bool isMeant = inCapitals(isRejected ? row.name : row.shownName()) == meant;
        // Nothing is known of what has no label, or was rejected as something else.
        if (isMeant || (!isRejected && !row.shownName().empty())) {
            const bool isExample = isMeant && !isRejected;
            sides.at(isExample ? 0 : 1)
                .push_back({{label, row.event, isExample ? Verdict::Accepted : Verdict::Rejected},
                            row.file});
        }
    }
    std::vector<Find> teachers = thinned(sides[0], SavedSound::mostTakes);
    // The first sets the scale of a search, so it is one of middling length.
    const auto middle = teachers.begin() + std::ssize(teachers) / 2;
    std::ranges::stable_sort(teachers, {}, [](const Find& find) {
        return find.event.endSeconds - find.event.startSeconds;
    });
    std::ranges::rotate(teachers, middle);
    teachers.append_range(thinned(sides[1], SavedSound::mostTakes));
    return teachers;
}

} // namespace stemma
