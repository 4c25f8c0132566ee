#include "core/output/scores/Ceilings.h"

#include "core/document/Excerpt.h"
#include "core/document/Remix.h"
#include "core/dsp/Magnitudes.h"

namespace stemma {
namespace {

/// components x references: each reference's power under each component's share of the model.
Table<double> powerUnderComponents(const Region& region,
                                   const std::vector<RecordingPtr>& references,
                                   const Progress& progress)
{
    const Analysis& analysis = *region.analysis;
    const Components& components = analysis.components();
    const std::vector<int> oneGroup(components.count());
    Table<double> power(components.count(), std::ssize(references));
    Matrix model(1, components.bins());
    std::vector<float> values(components.bins());
    for (Index reference = 0; reference < power.columns(); ++reference) {
        const Excerpt excerpt = excerptOf(references[reference], region.area);
        MagnitudeReader reader(*excerpt.recording, analysis.grid(), analysis.recording().peak());
        for (Index frame = 0; frame < components.frames(); ++frame) {
            progress.step(reference, power.columns()).report(frame, components.frames());
            analysis.decomposition->model(frame, oneGroup, model);
            reader.read(frame, values);
            std::ranges::transform(
                values, model.cells(), values.begin(),
                [](float value, float total) { return total > 0 ? value * value / total : 0; });
            const std::vector<float> sums = analysis.decomposition->sumsUnder(frame, values, 0);
            for (int component = 0; component < components.count(); ++component) {
                power(component, reference) += sums[component];
            }
        }
    }
    return power;
}

} // namespace

std::vector<SourceScore> scoreSources(const Document& document,
                                      const std::vector<RecordingPtr>& references,
                                      const Progress& progress)
{
    std::vector<Gains> stems;
    for (const Source& source : document.sources()) {
        stems.push_back(gainsOfOnly(document, {source.id}));
    }
    const auto estimates = tracksOf(document, stems).record(progress.part(0, 0.3));
    return evaluate(document.recording(), references, estimates,
                    stems.size() > references.size() ? Matching::Merge : Matching::OneToOne,
                    progress.part(0.3, 1));
}

Document bestGrouping(const Document& document, const std::vector<RecordingPtr>& references,
                      const Progress& progress)
{
    std::map<SourceId, Source> sources;
    for (SourceId id = 1; id <= std::ssize(references); ++id) {
        sources[id].pinned = true;
    }
    std::vector<Step> steps;
    for (const Step* step : document.stack()) {
        // The sources that other steps take are no longer there.
        if (step->intake.takesAll() && !step->search) {
            const Table<double> power = powerUnderComponents(*step->region(), references, progress);
            steps.push_back(
                {.id = step->id, .analysed = step->region(), .isBeside = step->isBeside});
            for (int leaf = 0; leaf < power.rows(); ++leaf) {
                const auto row = power.row(leaf);
                steps.back().leaves[leaf] = {
                    static_cast<int>(std::ranges::max_element(row) - row.begin()) + 1, true};
            }
        }
    }
    return {document.recording(), steps, sources};
}

} // namespace stemma
