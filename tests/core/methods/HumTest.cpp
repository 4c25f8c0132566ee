#include "core/methods/hum/Hum.h"
#include "core/document/Kinds.h"
#include "core/document/project/Project.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/io/audio/AudioReader.h"
#include "core/output/export/Order.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <numbers>

using namespace stemma;
using namespace stemma::test;

class HumTest : public QObject {
    Q_OBJECT

    static constexpr int rateHz = 8000;
    static constexpr Index length = Index{8} * rateHz;

    /// Eight harmonics of a mains that wanders by 0.15 Hz.
    static AudioBlock humAt(double hz)
    {
        AudioBlock hum(1, length);
        double cycles = 0;
        for (Index sample = 0; sample < length; ++sample) {
            cycles += (hz + 0.15 * std::sin(0.6 * static_cast<double>(sample) / rateHz)) / rateHz;
            for (int harmonic = 1; harmonic <= 8; ++harmonic) {
                hum(0, sample) += static_cast<float>(
                    0.05 / harmonic *
                    std::sin(2 * std::numbers::pi * harmonic * cycles + harmonic));
            }
        }
        return hum;
    }

    static AudioBlock withTone(AudioBlock sound, double hz, double amplitude)
    {
        for (Index sample = 0; sample < length; ++sample) {
            sound(0, sample) +=
                static_cast<float>(amplitude * std::sin(2 * std::numbers::pi * hz *
                                                        static_cast<double>(sample) / rateHz));
        }
        return sound;
    }

    static AudioBlock inNoise(AudioBlock sound)
    {
        addScaled(sound.cells(), noise(1, length).cells(), 0.1F);
        return sound;
    }

private slots:
    void driftingHumIsFollowedAndAToneBesideItIsLeft()
    {
        for (const double hz : {50, 60}) {
            const AudioBlock truth = humAt(hz);
            // A third of the analysis's bin away from the third harmonic.
            const double besideHz = 3 * hz + 5;
            const RecordingPtr take = recordingOf(withTone(inNoise(truth), besideHz, 0.02), rateHz);
            const auto hum = Hum::in(*take);
            QVERIFY(hum);
            const AudioBlock found = hum->heardIn(*take, {0, length});
            QCOMPARE_GT(snrDb(found.cells(), truth.cells()), 20.0);
            QCOMPARE_LT(amplitudeAt(found.cells(), besideHz, rateHz), 0.001);
            QVERIFY(hum->heardIn(*take, {1234, 5678}) == found.columnsIn({1234, 5678}));
        }
    }

    void digitalSilenceHasNoHum()
    {
        AudioBlock sound = inNoise(humAt(50));
        const SampleRange gap{30'000, 34'000};
        std::fill_n(&sound(0, gap.begin), gap.size(), 0.0F);
        const RecordingPtr take = recordingOf(sound, rateHz);
        const auto hum = Hum::in(*take);
        QCOMPARE(largestMagnitude(hum->heardIn(*take, gap).cells()), 0.0F);
        QCOMPARE(largestMagnitude(hum->heardIn(*take, {gap.end - 3, gap.end}).cells()), 0.0F);
        QCOMPARE_GT(largestMagnitude(hum->heardIn(*take, gap.widened(200)).cells()), 0.03F);
    }

    void noiseAndATelephonesTonesAreNoHum()
    {
        const AudioBlock quiet = inNoise({1, length});
        QVERIFY(!Hum::in(*recordingOf(quiet, rateHz)));
        QVERIFY(!Hum::in(*recordingOf(withTone(withTone(quiet, 400, 0.1), 450, 0.1), rateHz)));
    }

    void humIsASourceOfItsOwnAndAProjectKeepsIt()
    {
        const Scratch folder;
        const AudioBlock truth = humAt(50);
        save(*recordingOf(inNoise(truth), rateHz), folder / "take.wav");
        const Document document = separate(readRecording(folder / "take.wav"));
        const std::set<SourceId> hum = sourcesCalled(document, "hum");
        QCOMPARE(hum.size(), 1U);
        QVERIFY(sourcesCalled(document, "background").contains(*hum.begin()));
        QCOMPARE(document.components().size(), 120U);
        const AudioBlock stem = stemOf(document, *hum.begin(), {0, length});
        QCOMPARE_GT(snrDb(stem.cells(), truth.cells()), 20.0);
        QCOMPARE_LT(sumError(document, {0, rateHz}), sumTolerance);

        const Order lower{.options = {}, .gainsDb = {{"hum", -60}, {"background", -6}}};
        const Document joined = lower.withItsSources(document.withSourceCount(1));
        QCOMPARE(joined.sources().size(), 2U);
        COMPARE_NEAR(lower.mixOf(joined).back(), 0.001F, 1e-6F);

        saveProject(document, folder / "take.stemma");
        QVERIFY(stemOf(openProject(folder / "take.stemma"), *hum.begin(), {0, length}) == stem);
    }
};

STEMMA_TEST(HumTest)
#include "HumTest.moc"
#include "core/io/audio/AudioReader.h"
