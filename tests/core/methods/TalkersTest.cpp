#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/Analysis.h"
#include "core/methods/layers/LayeredDecomposition.h"
#include "core/methods/layers/TalkerLeaves.h"
#include "core/methods/nmf/Fitting.h"
#include "core/methods/talkers/TalkerClusters.h"
#include "core/methods/talkers/TalkerNetwork.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <numbers>

using namespace stemma;
using namespace stemma::test;

class TalkersTest : public QObject {
    Q_OBJECT

    static constexpr int rateHz = 16000;
    static constexpr Index length = Index{4} * rateHz;

    /// Syllables whose pitch glides, with harmonics that fall away from a formant.
    static AudioBlock talkAt(double pitchHz, double formantHz, double syllablesPerSecond)
    {
        AudioBlock talk(1, length);
        double cycles = 0;
        for (Index sample = 0; sample < length; ++sample) {
            const double phase =
                2 * std::numbers::pi * syllablesPerSecond * static_cast<double>(sample) / rateHz;
            const double hz = pitchHz * (1 + 0.12 * std::sin(0.37 * phase));
            cycles += hz / rateHz;
            for (int harmonic = 1; harmonic <= 14; ++harmonic) {
                talk(0, sample) +=
                    static_cast<float>(std::max(0.5 + std::sin(phase), 0.0) *
                                       std::sin(2 * std::numbers::pi * harmonic * cycles) /
                                       (10 + std::abs(harmonic * hz - formantHz) / 15));
            }
        }
        return talk;
    }

private slots:
    void theNetworkGivesWhatItsRecipeDoes()
    {
        const Fixture fixture("talkers");
        Matrix magnitudes(120, talkBands);
        for (Index cell = 0; float& magnitude : magnitudes.cells()) {
            const auto [frame, band] = std::div(cell++, talkBands);
            magnitude = static_cast<float>(1 + (band % (7 + frame / 30) == 0 ? 9 : 0) +
                                           (band + frame) % 13) /
                        static_cast<float>(8 + band);
        }
        const auto [shares, voiceprints] = voicePairsOf(magnitudes);
        // The fixture has three decimals.
        QCOMPARE_LT(relativeError(shares.rowsAt(std::array<Index, 3>{0, 60, 119}).cells(),
                                  fixture.matrix("shares").cells()),
                    0.005);
        QCOMPARE_LT(relativeError(voiceprints.rowsAt(std::array<Index, 3>{0, 121, 239}).cells(),
                                  fixture.matrix("voiceprints").cells()),
                    0.005);
    }

    void voiceprintsFallIntoAsManyTalkersAsThereAre()
    {
        for (const int count : {1, 2, 4}) {
            constexpr Index turn = 200;
            Matrix voiceprints = scaled(noise(8 * turn, 32), 0.3F);
            for (Index voice = 0; voice < voiceprints.rows(); ++voice) {
                voiceprints(voice, voice / turn % count) += 1;
            }
            const auto [chances, areDistinct] =
                clusterTalkers(voiceprints, std::vector(8 * turn, 1.0F), 8, 0.02);
            QCOMPARE(chances.columns(), count);
            QCOMPARE(areDistinct, count > 1);
            // A talker who comes back is the same one.
            QCOMPARE_GT(dot(chances.row(turn / 2), chances.row(turn / 2 + count * turn)), 0.99F);
        }
    }

    void twoTalkersAtOnceAreTheTopBranchesOfTheVoice()
    {
        const std::vector talkers{recordingOf(talkAt(105, 400, 3.1)),
                                  recordingOf(talkAt(225, 700, 2.3))};
        const RecordingPtr both =
            recordingOf(combined(samplesOf(*talkers[0]), samplesOf(*talkers[1]), std::plus()));
        // As if the network of layers had heard nothing but one voice.
        constexpr int count = 12;
        ComponentSettings settings;
        settings.count = count;
        const Fit fit = decompose(both, settings);
        const Table<ShareCode> shares(fit.components.frames(), CellGrid::bands, codeOf({1, 0, 0}));
        const std::vector layers(count, Kind::Voice);
        Leaves leaves{
            {{{0, shares.rows()}, fit.components, layers, Range{0, count}.indices<int>()}},
            layers,
            {Matrix(count, count, 0.9F), std::vector(count, 1.0 / count)}};
        Talkers found = partTalkers(leaves, *both, fit.grid, shares, {});
        QCOMPARE(found.count(), 2);
        QCOMPARE(leaves.count(), count);

        const auto decomposition = std::make_shared<const LayeredDecomposition>(
            fit.with(leaves.components(shares.rows())), leaves.scenes,
            Heard{shares, leaves.layers, leaves.kinship, leaves.grafts, std::move(found)}, 2,
            WeightIds());
        const Document document = Document(arrange(decomposition, {})).withSourceCount(2);
        QCOMPARE_GT(worstImprovementDb(document, talkers), 5.0);
        QVERIFY(std::ranges::all_of(
            document.sources(), [](const Source& source) { return source.kind == Kind::Voice; }));
        QCOMPARE_LT(sumError(document.withSourceCount(5), {0, rateHz}), sumTolerance);

        const Archive arrays = decomposition->arrays();
        const auto restored = LayeredDecomposition::restore(
            *decomposition, Settings(),
            {[&](const char* name) -> const std::string& { return arrays.at(name); },
             [&](const char* name) { return arrays.contains(name); },
             {},
             shares.rows(),
             Range{0, shares.rows()}.indices(),
             leaves.scenes});
        QVERIFY(stemOf(Document(arrange(restored, {})).withSourceCount(2), 1, {0, rateHz}) ==
                stemOf(document, 1, {0, rateHz}));
    }
};

STEMMA_TEST(TalkersTest)
#include "TalkersTest.moc"
