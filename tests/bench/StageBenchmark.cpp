// Times each stage on a recording, changing one thing at a time. docs/speed.md has the figures.

#include "core/base/Parallel.h"
#include "core/document/project/Project.h"
#include "core/dsp/Magnitudes.h"
#include "core/io/audio/AudioReader.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/nmf/Fitting.h"
#include "core/output/display/Colouring.h"
#include "core/output/export/Export.h"
#include "core/refine/Separate.h"
#include "core/refine/hints/Hinting.h"
#include "tests/support/Sounds.h"

#include <benchmark/benchmark.h>

#include <thread>

using namespace stemma;
using namespace stemma::test;

namespace {

struct Case {
    std::string name;
    Index seconds = 10;
    int channels = 1;
    int rateHz = 48000;
    /// 0 for the default.
    int components = 0;
    int threads = static_cast<int>(std::thread::hardware_concurrency());
};

/// The model's samples, over and over at other levels, whatever its rate is.
RecordingPtr sectioned(const Recording& model, const Case& shape)
{
    auto recording = std::make_shared<Recording>(shape.rateHz, shape.channels);
    for (Index second = 0; second < shape.seconds; ++second) {
        AudioBlock block(shape.channels, shape.rateHz);
        const Index start = second * shape.rateHz;
        const AudioBlock part =
            model.read({start % model.length(), start % model.length() + shape.rateHz});
        const float level = 1 / (1 + static_cast<float>(start / model.length() % 7) / 10);
        for (int channel = 0; channel < shape.channels; ++channel) {
            std::ranges::transform(part.row(channel % model.channels()), block.row(channel).begin(),
                                   [level](float sample) { return sample * level; });
        }
        recording->append(block);
    }
    return recording;
}

/// What the stages of one case start from.
struct Stages {
    Stages(const Recording& model, const Case& shape)
    {
        setThreadCount(shape.threads);
        if (shape.components > 0) {
            settings.components.count = shape.components;
        }
        settings.cut.sources = 3;
        const Document made(sectioned(model, shape));
        exportOutputs(made, {{"input", {1}}}, {folder / "", SampleFormat::Pcm24});
        exportOutputs(made, {{"input", {1}}}, {folder / "", SampleFormat::Flac});
        recording = readRecording(folder / "input.wav");
        document = separate(recording, {settings});
        affinities = analysis().affinities;
        saveProject(*document, folder / "saved.stemma");
    }

    const Analysis& analysis() const { return *document->steps().front().region()->analysis; }

    Scratch folder;
    Settings settings;
    RecordingPtr recording;
    std::optional<Document> document;
    Matrix affinities;
};

void transform(const Stages& at)
{
    constexpr Index blockFrames = 4096;
    const FrameGrid& grid = at.analysis().grid();
    const FrameRange all = grid.framesOver({0, at.recording->length()});
    for (Index number = 0; number < all.chunkCount(blockFrames); ++number) {
        const FrameRange block = all.chunk(number, blockFrames);
        magnitudeSpectrogram(*at.recording, grid, block, block.size(),
                             {{grid.bins(), at.settings.components.bandResolution}});
    }
}

void clusterPoints(const Stages& at)
{
    Settings settings = at.settings;
    settings.components.method = Method::Spectral;
    analyse(at.recording, settings);
}

void correct(const Stages& at)
{
    const Document hinted = withHint(*at.document, {2, {0, at.recording->rateHz() / 2}, 500, 4000});
    followingsOf(hinted, *unfollowedIn(hinted));
}

/// All of the recording at 1920 x 600, with the maxima made anew.
void draw(const Stages& at)
{
    const Viewport viewport{
        0,  static_cast<double>(at.recording->length()), {at.recording->rateHz() / 2.0}, 0, 1, 1920,
        600};
    const Levels levels =
        LevelCache(at.recording, at.recording->peak()).picture(viewport, std::chrono::hours(1));
    Colouring colouring{{90}, std::nullopt, {}};
    for (const int source : Grouping(at.document->steps()[0]).groupOfLeaf) {
        colouring.inks.push_back({0xFF404040U + static_cast<Pixel>(source)});
    }
    colouring.inks.push_back(colouring.inks.back());
    std::vector<Pixel> pixels(levels.cells.cells().size());
    colour(levels, ComponentShares(*at.document, viewport), colouring, pixels);
}

using Stage = std::function<void(const Stages&)>;

std::vector<std::pair<std::string, Stage>> allStages()
{
    return {
        {"decode WAV", [](const Stages& at) { readRecording(at.folder / "input.wav"); }},
        {"decode FLAC", [](const Stages& at) { readRecording(at.folder / "input.flac"); }},
        {"STFT", transform},
        {"STFT and NMF", [](const Stages& at) { decompose(at.recording, at.settings.components); }},
        {"features",
         [](const Stages& at) {
             learnedAffinities(outlinesOf(at.analysis().components(), at.analysis().grid()));
         }},
        {"tree",
         [](const Stages& at) {
             agglomerate(distancesFrom(at.affinities), at.analysis().components().weights(),
                         Linkage::WeightedWard);
         }},
        {"spectral clustering", clusterPoints},
        {"hint", correct},
        {"render",
         [](const Stages& at) {
             tracksOf(*at.document, {gainsOfOnly(*at.document, {2})})
                 .stream([](int, const AudioBlock&) {}, {});
         }},
        {"export",
         [](const Stages& at) {
             const Scratch stems;
             exportStems(*at.document, stemOutputs(*at.document), {stems / ""});
         }},
        {"save", [](const Stages& at) { saveProject(*at.document, at.folder / "saved.stemma"); }},
        {"load", [](const Stages& at) { openProject(at.folder / "saved.stemma"); }},
        {"draw", draw}};
}

std::vector<Case> allCases()
{
    std::vector<Case> cases{{"10 s"},
                            {.name = "1 s", .seconds = 1},
                            {.name = "3 min", .seconds = 180},
                            {.name = "stereo", .channels = 2},
                            {.name = "16 kHz", .rateHz = 16'000},
                            {.name = "192 kHz", .rateHz = 192'000},
                            {.name = "one thread", .threads = 1}};
    for (const int count : {20, 60, 61, 180, 300}) {
        cases.push_back({.name = "K = " + std::to_string(count), .components = count});
    }
    cases.push_back({.name = "60 min", .seconds = 3600});
    return cases;
}

} // namespace

int main(int argc, char** argv)
{
    benchmark::Initialize(&argc, argv);
    if (argc != 2) {
        std::fputs("usage: stage-benchmark RECORDING [--benchmark_filter=PATTERN]\n", stderr);
        return 2;
    }
    const RecordingPtr model = readRecording(argv[1]);
    std::optional<Stages> stages;
    std::string prepared;
    for (const Case& shape : allCases()) {
        for (const auto& [name, stage] : allStages()) {
            const auto run = [&, shape, stage](benchmark::State& state) {
                if (std::exchange(prepared, shape.name) != shape.name) {
                    stages.emplace(*model, shape);
                }
                for ([[maybe_unused]] const auto round : state) {
                    stage(*stages);
                }
            };
            benchmark::RegisterBenchmark((shape.name + ": " + name).c_str(), run)
                ->UseRealTime()
                ->MinTime(0.1)
                ->Unit(benchmark::kMillisecond);
        }
    }
    benchmark::RunSpecifiedBenchmarks();
}
