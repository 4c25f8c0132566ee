// The steps that fitting needs for the networks that find a sound which is pointed at.
#include "core/methods/Analysis.h"
#include "core/methods/pointing/Finder.h"
#include "core/methods/pointing/Intruder.h"
#include "resources/model/Steps.h"

#include <random>

namespace stemma {
namespace {

using namespace pointing;

/// Cells that were drawn by their weight, as rows of frame, first bin and end bin, and then their
/// inputs.
Tables drawnCells(const Planes& planes, std::span<const Index> frames, const Matrix& weights,
                  const FrameGrid& grid, Index firstFrame)
{
    constexpr Index count = 900;
    const Bands bands(grid.bins(), bandResolution);
    const Matrix asked = weights.rowsAt(frames);
    Tables drawn{Matrix(sumOf(asked) > 0 ? count : 0, 3), Matrix()};
    drawn[1] = Matrix(drawn[0].rows(), std::ssize(planes));
    std::discrete_distribution<Index> anyCell(asked.cells().begin(), asked.cells().end());
    std::mt19937 random(static_cast<unsigned>(frames.size()));
    for (Index row = 0; row < drawn[0].rows(); ++row) {
        const auto [number, band] = std::div(anyCell(random), asked.columns());
        drawn[0](row, 0) = static_cast<float>(firstFrame + frames[number]);
        drawn[0](row, 1) = static_cast<float>(bands.binsOf(band).begin);
        drawn[0](row, 2) = static_cast<float>(bands.binsOf(band).end);
        for (Index input = 0; const Matrix& plane : planes) {
            drawn[1](row, input++) =
                plane(plane.rows() > 1 ? frames[number] : 0, plane.columns() > 1 ? band : 0);
        }
    }
    return drawn;
}

/// From rows of start and end in seconds, and low and high in hertz.
std::vector<Area> boxesFrom(const Matrix& rows, int rateHz)
{
    std::vector<Area> boxes;
    for (Index row = 0; row < rows.rows(); ++row) {
        const auto sampleAt = [&](Index end) { return std::lround(1.0 * rows(row, end) * rateHz); };
        boxes.push_back({{sampleAt(0), sampleAt(1)}, rows(row, 2), rows(row, 3), {}});
    }
    return boxes;
}

/// Takes a recording and boxes, and runs `ask` on them with a judge that notes what it is asked.
/// Returns drawn cells, and the window and the hop.
Tables askedOfBox(const Tables& inputs, float weightOutside, auto ask)
{
    const RecordingPtr recording = recordingFrom(inputs);
    const FrameGrid grid = ComponentSettings().grid(recording->rateHz());
    const std::vector<Area> boxes = boxesFrom(inputs[2], recording->rateHz());
    const Passage passage = passageAround(*recording, grid, boxes);
    Tables drawn;
    ask(passage, boxes, [&](const Planes& planes, std::span<const Index> during) {
        const Matrix weights =
            times(mapped(passage.powers, [](float power) { return std::pow(power, 0.8F); }),
                  mapped(planes.front(), [=](float inside) { return inside + weightOutside; }));
        drawn = drawnCells(planes, during, weights, grid, passage.frames.begin);
        return planes.front();
    });
    drawn.push_back(sideBySide({everywhere(grid.windowSamples()), everywhere(grid.hopSamples())}));
    return drawn;
}

Tables featuresOfBox(const Tables& inputs)
{
    return askedOfBox(inputs, 0.15F, [](auto& passage, auto& boxes, const Judges::OfCells& note) {
        exampleIn(passage, boxes, false, {.box = note});
    });
}

/// With the suspect network after the boxes, it gives the intruder network's inputs, which start
/// with that one's own.
Tables featuresOfIntruder(const Tables& inputs)
{
    return askedOfBox(inputs, 0, [&](auto& passage, auto& boxes, const Judges::OfCells& note) {
        Judges judges{.suspect = note, .intruder = [](auto& planes, auto) { return planes[0]; }};
        if (!inputs[3].cells().empty()) {
            judges = {.suspect = std::bind_front(chancesOf, Network(inputs[3].cells())),
                      .intruder = note};
        }
        intruderIn(passage, cellsIn(boxes, passage.grid, passage.frames), judges);
    });
}

/// Takes a recording, the box network and perhaps the member network, and then for each example a
/// recording, boxes, and a row that says whose it is and whether only its spectra are known. An
/// example with no samples lies in the first recording. Returns the tables of a Case, and for each
/// passage and sound the member features, drawn cells, and a row of the sound and the frames.
Tables featuresOfSearch(const Tables& inputs)
{
    const RecordingPtr recording = recordingFrom(inputs);
    const AnalysisPtr analysis = analyse(recording, {});
    std::optional<Passage> passage;
    Tables results = tablesOf(analysis->components(), analysis->grid(), {});
    const Network box(inputs[2].cells());
    const bool hasMember = !inputs[3].cells().empty();
    const Judges judges{
        std::bind_front(chancesOf, box),
        [&](const Matrix& features) {
            results.push_back(features);
            return hasMember ? Network(inputs[3].cells()).chances(features)
                             : std::vector<float>(features.rows());
        },
        [&](const Planes& planes, std::span<const Index> frames) {
            // By what is known without the truth, so that the answers stay calibrated.
            const auto doubt = [](float odds) { return 1 / (1 + std::exp(-odds / 1.5F)); };
            Matrix weights = mapped(planes[0], doubt);
            raiseTo(weights.cells(), mapped(planes[2], doubt).cells());
            raiseTo(weights.cells(), scaled(firstMask(planes[3]), 0.5F).cells());
            results.append_range(drawnCells(
                planes, frames,
                times(weights, mapped(passage->powers, [](float x) { return std::pow(x, 0.8F); })),
                passage->grid, passage->frames.begin));
            return Matrix();
        }};
    std::map<float, std::vector<Example>> sounds;
    for (auto given = inputs.begin() + 4; given != inputs.end(); given += 4) {
        const bool isHere = given[0].cells().empty();
        const RecordingPtr own = isHere ? recording : recordingFrom({given[0], given[1]});
        Example example = exampleIn(*own, ComponentSettings().grid(own->rateHz()),
                                    boxesFrom(given[2], own->rateHz()), false, judges);
        example.place = isHere ? example.place : std::nullopt;
        sounds[given[3](0, 0)].push_back(given[3](0, 1) > 0 ? Example{example.spectra} : example);
    }
    // Most passages of a long recording do not hold the example, and many not even the sound.
    constexpr double longestWholeSeconds = 13;
    const Range all{0, analysis->components().frames()};
    const Index size = all.chunkCount(recording->seconds() > longestWholeSeconds ? 2 : 1);
    for (Index part = 0; part < all.chunkCount(size); ++part) {
        const FrameRange frames = all.chunk(part, size);
        passage.emplace(*recording, analysis->grid(), frames);
        for (const auto& [number, examples] : sounds) {
            Query query(examples, analysis->grid());
            query.isInBand = true;
            Finder(query, *analysis->decomposition, analysis->affinities, judges)
                .sharesIn(*passage);
            results.push_back(rowOf(std::array{number, static_cast<float>(frames.begin),
                                               static_cast<float>(frames.end)}));
        }
    }
    return results;
}

} // namespace

Steps pointingSteps()
{
    return {{"box features", featuresOfBox},
            {"intruder features", featuresOfIntruder},
            {"search features", featuresOfSearch}};
}

} // namespace stemma
