#include "core/document/project/Project.h"
#include "core/dsp/Rows.h"
#include "core/io/audio/AudioReader.h"
#include "core/methods/learned/SourceCount.h"
#include "core/methods/nmf/VariedFrames.h"
#include "core/refine/Separate.h"
#include "core/refine/sounds/Learning.h"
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
    settings.components.count = 12;
    settings.components.leastCellsToLearnFrom = 1;
    settings.cut.sources = 2;
    return settings;
}

AudioBlock soundOf(const Region& region, NodeId branch, SampleRange range)
{
    Mix mix{std::vector<int>(region.tree().leafCount()), Matrix(1, 2)};
    mix.gains(0, 1) = 1;
    for (const NodeId leaf : region.tree().leaves(branch)) {
        mix.groupOfComponent[leaf] = 1;
    }
    return region.analysis->decomposition->render(region.analysis->recording(), range, mix).front();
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

private slots:
    void initTestCase()
    {
        save(*recordingOf(scene(), rateHz), m_folder / "long.wav");
        m_recording = readRecording(m_folder / "long.wav");
        m_document = separate(m_recording, {sampling()});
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

    void aRareSoundHasOneBranchBelowTheSources()
    {
        const Region& region = *m_document->steps().front().region();
        const Tree& tree = region.tree();
        QCOMPARE_GT(tree.leafCount(), 12);
        const Cut cut = tree.cutInto(mostLikelySources + 1);
        const auto branch = std::ranges::find_if(
            cut, [&](NodeId node) { return std::ranges::min(tree.leaves(node)) >= 12; });
        QVERIFY(branch != cut.end());
        for (const SampleRange ring : rings) {
            QCOMPARE_GT(ringSnrDb(soundOf(region, *branch, ring), ring), 12.0);
        }
        QCOMPARE_LT(sumOf(mapped(soundOf(region, *branch, {400'000, 420'000}),
                                 [](float x) { return std::abs(x); })),
                    1e-3);
        QCOMPARE_LT(sumError(*m_document, rings[0]), sumTolerance);
    }

    void itsProjectOpensWithAllComponents()
    {
        saveProject(*m_document, m_folder / "long.stemma");
        const Document opened = openProject(m_folder / "long.stemma");
        QCOMPARE(opened.components().size(), m_document->components().size());
        QVERIFY(stemOf(opened, 2, rings[1]) == stemOf(*m_document, 2, rings[1]));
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
