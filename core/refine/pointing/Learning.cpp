#include "core/refine/pointing/Learning.h"

#include "core/document/Excerpt.h"
#include "core/document/Names.h"
#include "core/document/Remix.h"
#include "core/dsp/Rows.h"
#include "core/dsp/Thinning.h"
#include "core/dsp/VectorMath.h"
#include "core/io/metadata/FieldNotes.h"
#include "core/methods/pointing/Examples.h"

#include <cmath>
#include <format>
#include <ranges>

namespace stemma {
namespace {

/// Channels could cancel if they were added, so it takes the loudest inside the box.
SavedSound::Take takeOf(const AudioBlock& block, const Recording& recording, const Area& box)
{
    const AudioBlock inside = block.columnsIn(box.samples);
    const Index loudest = std::ranges::max(Range{0, block.rows()}.indices(), {}, [&](Index row) {
        return dot(inside.row(row), inside.row(row));
    });
    return {.rateHz = recording.rateHz(),
            .samples = block.rowsIn({loudest, loudest + 1}),
            .box = {box.samples, box.lowHz, box.highHz, {0}},
            .expansion = FieldNotes::of(recording.origin(), recording.rateHz()).expansion};
}

std::vector<SavedSound::Take> soundingAmong(std::vector<SavedSound::Take> takes)
{
    std::erase_if(takes, [](const SavedSound::Take& take) {
        return largestMagnitude(take.samples.columnsIn(take.box.samples).cells()) < 1e-12F;
    });
    return takes;
}

SavedSound withExamplesChecked(SavedSound sound)
{
    for (std::vector<SavedSound::Take>* takes : {&sound.takes, &sound.counterExamples}) {
        *takes = soundingAmong(std::move(*takes));
        if (std::ssize(*takes) > SavedSound::mostTakes) {
            // The first sets the scale of a search, so it stays.
            SavedSound::Take first = takes->front();
            *takes = thinned(*takes, SavedSound::mostTakes);
            takes->front() = std::move(first);
        }
    }
    if (sound.takes.empty()) {
        throw SettingsError(std::format("there is only silence to learn \"{}\" from", sound.name));
    }
    return sound;
}

/// How loud a source is in each second of the recording, as far as its components tell.
std::vector<float> courseOf(const Document& document, const Source& source)
{
    const Recording& recording = *document.recording();
    std::vector<float> course(Range{0, recording.length()}.chunkCount(recording.rateHz()));
    for (const Step* step : document.stack()) {
        const Region& region = *step->region();
        const Matrix& activations = region.analysis->components().activations();
        std::vector<float> isOwn(activations.columns());
        for (const int component : source.components) {
            if (step->components().contains(component)) {
                isOwn[component - step->firstComponent()] = 1;
            }
        }
        std::vector<float> own;
        for (const Index second : Range{0, std::ssize(course)}.indices()) {
            const SampleRange samples = region.area.samples.intersection(
                Range{0, recording.length()}.chunk(second, recording.rateHz()));
            own.push_back(0);
            for (const Index frame :
                 (samples.empty() ? Range() : region.framesOf(samples)).indices()) {
                own.back() += dot(isOwn, activations.row(frame));
            }
        }
        // Each step has a scale of its own.
        raiseTo(course, withUnitPeak(rowOf(own)).cells());
    }
    return course;
}

} // namespace

Index flankOf(Index boxSamples, int rateHz)
{
    // A short call needs less, and a slow one at a low rate can have more.
    const Index usual = std::lround(pointing::flankSeconds * rateHz);
    return std::min(40 * boxSamples,
                    std::max(usual, std::min(2 * boxSamples, SavedSound::samplesOfSlowTake / 3)));
}

SavedSound taught(SavedSound sound, const std::vector<Example>& examples, const Progress& progress)
{
    sound.spectra.reset();
    for (const auto& [number, example] : std::views::enumerate(examples)) {
        progress.report(number, std::ssize(examples));
        const Recording& recording = *example.recording;
        Area box = example.area.within(recording);
        const bool isDrawn = box.samples.size() < recording.length();
        if (box.samples.size() > SavedSound::samplesOfSlowTake / 3) {
            box.samples = pointing::loudestPart(recording, box.samples);
        }
        Area kept = Area::wholeOf(recording);
        kept.samples = kept.samples.intersection(
            box.samples.widened(flankOf(box.samples.size(), recording.rateHz())));
        kept.channels = box.channels;
        box.samples = box.samples.shifted(-kept.samples.begin);
        SavedSound::Take take =
            takeOf(AreaReader{recording, kept}.read(kept.samples), recording, box);
        take.isDrawn = isDrawn;
        // A table has all its earlier verdicts each time that it teaches, and one may have been
        // reversed.
        auto& own = example.isCounterExample ? sound.counterExamples : sound.takes;
        std::erase(example.isCounterExample ? sound.takes : sound.counterExamples, take);
        if (!std::ranges::contains(own, take)) {
            own.push_back(std::move(take));
        }
    }
    return withExamplesChecked(std::move(sound));
}

SavedSound learnSound(const std::string& name, const std::vector<Example>& examples,
                      const Progress& progress)
{
    return taught({name}, examples, progress);
}

SavedSound soundOf(const Document& document, SourceId id, const Progress& progress)
{
    const Source* source = document.source(id);
    if (source == nullptr || source->components.empty()) {
        throw SettingsError("only a source that holds part of a separated region can be saved");
    }
    constexpr Index mostTurns = 3;
    constexpr Index secondsAround = 2;
    constexpr float quietest = 0.3F;
    const Recording& recording = *document.recording();
    const Index rate = recording.rateHz();
    std::vector<float> course = courseOf(document, *source);
    std::vector<SavedSound::Take> takes;
    while (std::ssize(takes) < mostTurns && std::ranges::max(course) > quietest) {
        progress.report(std::ssize(takes), mostTurns);
        const Index loudest = std::ranges::max_element(course) - course.begin();
        const Range seconds = Range{loudest, loudest + 1}
                                  .widened(secondsAround)
                                  .intersection({0, std::ssize(course)});
        std::fill(course.begin() + seconds.begin, course.begin() + seconds.end, 0.0F);
        const SampleRange samples =
            Range{seconds.begin * rate, seconds.end * rate}.intersection({0, recording.length()});
        takes.push_back(takeOf(renderSources(document, {gainsOfOnly(document, {id})}, samples)[0],
                               recording, {{0, samples.size()}, 0, recording.rateHz() / 2.0, {}}));
        takes.back().isAlone = true;
        takes.back().isDrawn = false;
    }
    return withExamplesChecked({stemName(*source), std::move(takes)});
}

void saveSourceAsSound(const Document& document, SourceId id, const std::filesystem::path& path,
                       const Progress& progress)
{
    SavedSound sound = soundOf(document, id, progress);
    sound.name = document.source(id)->style.name;
    saveSound(sound, path);
}

} // namespace stemma
