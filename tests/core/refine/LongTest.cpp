#include "core/document/project/Project.h"
#include "core/dsp/Rows.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/files/Archive.h"
#include "core/io/files/Npy.h"
#include "core/methods/layers/SceneCuts.h"
#include "core/methods/nmf/VariedFrames.h"
#include "core/output/export/Matrices.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <numbers>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int rateHz = 8000;
constexpr Index length = 120L * rateHz;
constexpr std::array rings{SampleRange{20L * rateHz, 22L * rateHz},
                           SampleRange{95L * rateHz, 97L * rateHz}};

float sineAt(Index sample, double hz)
{
    return static_cast<float>(
        std::sin(2 * std::numbers::pi * hz * static_cast<double>(sample) / rateHz));
}

float ringAt(Index sample)
{
    const bool rung = rings[0].contains(sample) || rings[1].contains(sample);
    return rung ? 0.1F * (sineAt(sample, 1900) + sineAt(sample, 2750)) * (1 + sineAt(sample, 6))
                : 0;
}

/// Gusts of noise and a beeping, all the time, and a ring that comes twice.
AudioBlock scene()
{
    AudioBlock block = noise(1, length);
    for (Index sample = 0; sample < length; ++sample) {
        block(0, sample) = block(0, sample) * (0.2F + 0.1F * sineAt(sample, 0.37)) +
                           (sample / 3100 % 2 == 0 ? 0.2F * sineAt(sample, 500) : 0) +
                           ringAt(sample);
    }
    return block;
}

Settings sampling()
{
    Settings settings;
    settings.components.method = Method::Nmf;
    settings.components.count = 12;
    settings.components.leastCellsToLearnFrom = 1;
    settings.cut.sources = 2;
    return settings;
}

/// The scenes of so many seconds of noise, in seconds. Its background has a level in each of them.
std::vector<Range> scenesOf(Index seconds, const std::function<float(double second)>& levelAt)
{
    AudioBlock sound = noise(1, seconds * rateHz);
    for (Index sample = 0; sample < sound.columns(); ++sample) {
        sound(0, sample) *= std::sqrt(levelAt(static_cast<double>(sample) / rateHz));
    }
    const FrameGrid grid = ComponentSettings().grid(rateHz);
    const Index frames = grid.framesOver({0, sound.columns()}).size();
    LayerPowers powers{Matrix(frames, LayerPowers::bands), Matrix(frames, LayerPowers::bands)};
    for (Index frame = 0; frame < frames; ++frame) {
        const double second = grid.centreSeconds(frame);
        std::ranges::fill(powers.background.row(frame), levelAt(second));
        std::ranges::fill(powers.all.row(frame), levelAt(second));
        // Something else, with a pause in the 40th second.
        powers.all(frame, 0) += std::abs(second - 40) < 0.5 ? 0 : 1;
    }
    std::vector<Range> scenes;
    for (const auto [first, end] : findScenes(*recordingOf(sound, rateHz), grid, powers)) {
        scenes.push_back(
            {std::lround(grid.centreSeconds(first)), std::lround(grid.centreSeconds(end))});
    }
    return scenes;
}

double ringSnrDb(const AudioBlock& sound, SampleRange range)
{
    std::vector<float> ring;
    for (Index sample = range.begin; sample < range.end; ++sample) {
        ring.push_back(ringAt(sample));
    }
    return snrDb(sound.row(0), ring);
}

} // namespace

class LongTest : public QObject {
    Q_OBJECT

    const Scratch m_folder;
    RecordingPtr m_recording;
    std::optional<Document> m_document;

    SourceId ringSource() const
    {
        const auto snrOf = [&](const Source& source) {
            return ringSnrDb(stemOf(*m_document, source.id, rings[0]), rings[0]);
        };
        return std::ranges::max(m_document->sources(), {}, snrOf).id;
    }

private slots:
    void initTestCase()
    {
        save(*recordingOf(scene(), rateHz), m_folder / "long.wav");
        m_recording = readRecording(m_folder / "long.wav");
        m_document = separate(m_recording);
    }

    void aSampleFavoursWhatIsRare()
    {
        const FrameGrid grid = sampling().components.grid(rateHz);
        const std::vector<Index> sample = variedSample(*m_recording, grid, 600);
        QCOMPARE(sample.size(), 600U);
        QVERIFY(std::ranges::adjacent_find(sample, std::greater_equal()) == sample.end());
        const auto rung = std::ranges::count_if(sample, [&](Index frame) {
            return grid.framesOver(rings[0]).contains(frame) ||
                   grid.framesOver(rings[1]).contains(frame);
        });
        // An even sample would have 20.
        QCOMPARE_GT(rung, 30);
    }

    void scenesEndWhereTheBackgroundChangesForGood()
    {
        using Scenes = std::vector<Range>;
        QVERIFY(scenesOf(30, [](double t) { return t < 21 ? 1 : 0.01F; }) ==
                (Scenes{{0, 21}, {21, 30}}));
        // Not in a clip, nor for a swell or a clap of thunder.
        QVERIFY(scenesOf(12, [](double t) { return t < 6 ? 1 : 0.01F; }) == (Scenes{{0, 12}}));
        QVERIFY(scenesOf(30, [](double t) { return std::exp(static_cast<float>(-t / 2)); }) ==
                (Scenes{{0, 30}}));
        QVERIFY(scenesOf(30, [](double t) { return t > 9 && t < 12 ? 1 : 0.01F; }) ==
                (Scenes{{0, 30}}));
        QVERIFY(scenesOf(90, [](double) { return 1.0F; }) == (Scenes{{0, 40}, {40, 90}}));
        QVERIFY(scenesOf(200, [](double t) { return t > 150 && t < 155 ? 1.0F : 0; }) ==
                (Scenes{{150, 155}}));
    }

    void aSoundThatComesBackInAnotherSceneIsOneSource()
    {
        const Step& step = m_document->steps().front();
        const std::span<const Scene> scenes = step.decomposition().scenes();
        QCOMPARE_GT(scenes.size(), 1U);
        QCOMPARE_LT(scenes.front().frames.end, step.region()->frameAt(rings[1].begin));
        QCOMPARE(step.tree().leafCount(), ComponentSettings().count);
        const SourceId id = ringSource();
        QVERIFY(m_document->source(id)->kind == Kind::Sound);
        for (const SampleRange ring : rings) {
            QCOMPARE_GT(ringSnrDb(stemOf(*m_document, id, ring), ring), 12.0);
        }
        const SampleRange between{400'000, 420'000};
        QCOMPARE_LT(energyOf(stemOf(*m_document, id, between)),
                    1e-3 * m_recording->energyIn(between));
        QCOMPARE_LT(sumError(*m_document, rings[0]), sumTolerance);
    }

    void aHintReachesIntoAScenesComponentsAndIsSaved()
    {
        const SourceId id = ringSource();
        const SampleRange half{rings[1].begin, rings[1].begin + rateHz};
        const Document hinted =
            corrected(withName(*m_document, id, "Ring"), {{id, half, 0, 4000, HintKind::Silent}});
        QCOMPARE_LT(energyOf(stemOf(hinted, id, half)),
                    energyOf(stemOf(*m_document, id, half)) / 4);
        saveProject(hinted, m_folder / "long.stemma");
        const Document opened = openProject(m_folder / "long.stemma");
        QVERIFY(opened.sources() == hinted.sources());
        for (const SampleRange ring : rings) {
            QVERIFY(stemOf(opened, id, ring) == stemOf(hinted, id, ring));
        }
    }

    void aHintGivesSoundToASourceThatASceneLacks()
    {
        const std::span<const Scene> scenes = m_document->steps().front().decomposition().scenes();
        std::vector<int> elsewhere = m_document->source(ringSource())->components;
        std::erase_if(elsewhere,
                      [&](int leaf) { return std::ranges::contains(scenes[1].leaves, leaf); });
        const Index start =
            m_document->steps().front().decomposition().grid.samplesUnder(scenes[1].frames).begin +
            rateHz;
        const SampleRange second{start, start + rateHz};
        const Document apart = m_document->withAssigned(elsewhere, 20);
        QCOMPARE(energyOf(stemOf(apart, 20, second)), 0.0);
        const Document hinted =
            corrected(withName(apart, 20, "Ring"), {{20, second, 0, 4000, HintKind::Alone}});
        QCOMPARE_GT(energyOf(stemOf(hinted, 20, second)), m_recording->energyIn(second) / 2);
        saveProject(hinted, m_folder / "long.stemma");
        QVERIFY(stemOf(openProject(m_folder / "long.stemma"), 20, second) ==
                stemOf(hinted, 20, second));
    }

    void theMatricesHaveEveryScenesComponents()
    {
        const Step& step = m_document->steps().front();
        exportMatrices(*m_document, step, m_folder / "long.npz", true);
        const Components& second = step.decomposition().scenes()[1].components;
        QVERIFY(fromNpy<float>(readArchive(m_folder / "long.npz").at("scene_2_activations.npy"),
                               second.count(),
                               second.frames()) == transposed(second.activations()));
    }

    void twoSoundsThatGoOnKeepTheirSourcesFromSceneToScene()
    {
        std::array sounds{AudioBlock(1, 70L * rateHz), AudioBlock(1, 70L * rateHz)};
        for (Index sample = 0; sample < sounds[0].columns(); ++sample) {
            sounds[0](0, sample) = sample / 3100 % 2 == 0 ? 0.2F * sineAt(sample, 500) : 0;
            sounds[1](0, sample) = sample / 4700 % 3 == 0 ? 0.2F * sineAt(sample, 2100) : 0;
        }
        Settings settings;
        settings.cut.sources = 2;
        const Document document =
            separate(recordingOf(combined(sounds[0], sounds[1], std::plus()), rateHz), {settings});
        QCOMPARE_GT(document.steps().front().decomposition().scenes().size(), 1U);
        for (const AudioBlock& sound : sounds) {
            const auto snrOf = [&](SourceId id) {
                return snrDb(stemOf(document, id, {0, sound.columns()}).row(0), sound.row(0));
            };
            QCOMPARE_GT(std::max(snrOf(1), snrOf(2)), 15.0);
        }
    }

    void scenesCanBeSwitchedOff()
    {
        Settings settings = sampling();
        settings.components.method = Method::Layers;
        settings.components.findsScenes = false;
        const Document document = separate(m_recording, {settings});
        QVERIFY(document.steps().front().decomposition().scenes().empty());
        QCOMPARE_LT(sumError(document, rings[1]), sumTolerance);
    }

    void blocksLeaveNoSeamAndSourcesKeepTheirIdentity()
    {
        // It repeats exactly, at a whole number of hops that divides no block.
        Settings settings = sampling();
        const Index period = 37L * settings.components.grid(rateHz).hopSamples();
        const AudioBlock first = scene().columnsIn({0, period});
        auto recording = std::make_shared<Recording>(rateHz, 1);
        for (int turn = 0; turn < 60; ++turn) {
            recording->append(first);
        }
        const Document document = separate(recording, {settings});
        const AudioBlock stem = stemOf(document, 2, {0, recording->length()});
        const auto turnOf = [&](Index turn) { return stem.row(0).subspan(turn * period, period); };
        for (Index turn = 4; turn < 57; ++turn) {
            QCOMPARE_LT(relativeError(turnOf(turn), turnOf(3)), 1e-4);
        }
    }
};

STEMMA_TEST(LongTest)
#include "LongTest.moc"
