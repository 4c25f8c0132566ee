#include "core/document/Edits.h"
#include "core/document/Excerpt.h"
#include "core/dsp/Demo.h"
#include "core/dsp/VectorMath.h"
#include "core/output/scores/Ceilings.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <numbers>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int rateHz = 16000;

Document withRegion(const Document& document, const Area& area)
{
    Settings settings;
    settings.components.count = 12;
    settings.cut.sources = 2;
    return separate(document, {area, settings});
}

AudioBlock restOf(const Document& document)
{
    return stemOf(document, restId, {0, document.recording()->length()});
}

} // namespace

class RegionTest : public QObject {
    Q_OBJECT

    const AudioBlock m_noise = noise(2, 160'000);
    const Document m_empty{recordingOf(m_noise, rateHz)};
    const Area m_area{{60'000, 80'000}, 0, 8000, {0, 1}};

private slots:
    void theRestIsExactOutsideAndSilentInside()
    {
        const Document document = withRegion(m_empty, m_area);
        const Index window = document.steps()[0].region()->analysis->grid().windowSamples();
        const AudioBlock rest = restOf(document);
        for (const Range outside : {Range{0, 60'000 - window}, Range{80'000 + window, 160'000}}) {
            QVERIFY(rest.columnsIn(outside) == m_noise.columnsIn(outside));
        }
        QVERIFY(rest.columnsIn(m_area.samples) == AudioBlock(2, m_area.samples.size()));
        QCOMPARE_LT(sumError(document, {0, 160'000}), sumTolerance);
    }

    void theEdgesFade()
    {
        // So slow a wave that only a step would show between two samples.
        AudioBlock steady(1, 160'000);
        std::ranges::generate(steady.cells(),
                              [phase = 0.0F]() mutable { return std::sin(phase += 0.001F) / 2; });
        const AudioBlock rest =
            restOf(withRegion(Document(recordingOf(steady)), {m_area.samples, 0, 8000, {0}}));
        for (Index sample = 1; sample < rest.columns(); ++sample) {
            // Four times the wave's own steepest step.
            COMPARE_NEAR(rest(0, sample), rest(0, sample - 1), 0.002F);
        }
    }

    void itLearnsFromBothSides()
    {
        const Excerpt excerpt = excerptOf(m_empty.recording(), m_area);
        QCOMPARE(excerpt.offset, 60'000 - 3 * rateHz);
        QCOMPARE(excerpt.recording->length(), 20'000 + 6 * rateHz);
    }

    void onlyTheBandAndTheChannelsAreTaken()
    {
        AudioBlock tones(2, 48'000);
        for (Index sample = 0; sample < tones.columns(); ++sample) {
            const double turn = 2 * std::numbers::pi * static_cast<double>(sample) / rateHz;
            tones(0, sample) = tones(1, sample) =
                static_cast<float>(0.25 * (std::sin(500 * turn) + std::sin(3000 * turn)));
        }
        const Area area{{16'000, 32'000}, 2000, 4000, {1}};
        const AudioBlock rest = restOf(withRegion(Document(recordingOf(tones)), area));
        QVERIFY(std::ranges::equal(rest.row(0), tones.row(0)));
        const auto inside = rest.row(1).subspan(16'000, 16'000);
        COMPARE_NEAR(amplitudeAt(inside, 500, rateHz), 0.25, 1e-4);
        COMPARE_NEAR(amplitudeAt(inside, 3000, rateHz), 0.0, 1e-4);
    }

    void aDcOffsetStaysWholeInOneSource()
    {
        const Demo demo = synthesiseDemo();
        AudioBlock shifted = samplesOf(*demo.mixture);
        std::ranges::for_each(shifted.cells(), [](float& sample) { sample += 2; });
        const Document empty(recordingOf(shifted, demo.mixture->rateHz()));
        const SampleRange middle{100'000, 200'000};
        for (const SampleRange samples : {middle, {0, shifted.columns()}}) {
            const Document document = separate(empty, {{samples, 0, 22050, {0}}});
            QCOMPARE(document.steps()[0].clusters, 3);
            QCOMPARE_LT(sumError(document, middle), sumTolerance);
            for (const Source& source : document.sources()) {
                const AudioBlock stem = stemOf(document, source.id, middle);
                const double mean = amplitudeAt(stem.cells(), 0, rateHz) / 2;
                COMPARE_NEAR(mean, source.id == document.sources().front().id ? 2.0 : 0.0, 0.001);
            }
        }
    }

    void aDriftingOffsetIsNoSource()
    {
        const Demo demo = synthesiseDemo();
        const SampleRange all{0, demo.mixture->length()};
        AudioBlock shifted = samplesOf(*demo.mixture);
        for (Index sample = 0; sample < all.end; ++sample) {
            shifted(0, sample) += std::sin(static_cast<float>(sample) / 60'000);
        }
        const RecordingPtr drifting = recordingOf(shifted, demo.mixture->rateHz());
        const Document document = separate(drifting);
        QCOMPARE(document.sources().size(), 3U);
        QCOMPARE_LT(sumError(document, all), sumTolerance);
        // The drift is 15 dB louder than the sound, and what is left of it 15 dB quieter.
        const AudioBlock analysed = samplesOf(document.steps()[0].region()->analysis->recording());
        QCOMPARE_GT(snrDb(analysed.cells(), samplesOf(*demo.mixture).cells()), 15);
        COMPARE_NEAR(drifting->energyIn(all) / demo.mixture->energyIn(all), 1.0, 0.15);
    }

    void stepsAccumulateWhereverTheyLie()
    {
        const Document two =
            withRegion(withRegion(m_empty, m_area), {{80'000, 90'000}, 100, 3000, {0}});
        const Document three = withRegion(two, {{50'000, 70'000}, 0, 8000, {0}});
        QCOMPARE(three.steps().size(), 3U);
        QCOMPARE_LT(sumError(three, {0, 160'000}), sumTolerance);
        QVERIFY(three.withoutStep(2) == two);
        QVERIFY(two.withoutStep(0).withoutStep(1) == m_empty);
    }

    void whereStepsOverlapTheSoundIsTakenOnce()
    {
        const Document two =
            withRegion(withRegion(m_empty, m_area), {{79'000, 100'000}, 0, 8000, {0, 1}});
        QCOMPARE_LT(largestMagnitude(restOf(two).columnsIn({60'000, 100'000}).cells()), 1e-6F);
    }

    void aLaterStepLeavesWhatIsMutedAlone()
    {
        const Document one = withMuted(withRegion(m_empty, m_area), 1);
        const Document two = withRegion(one, {{70'000, 100'000}, 0, 8000, {0, 1}});
        const SampleRange all{0, 160'000};
        QCOMPARE_LT(relativeError(stemOf(two, 1, all).cells(), stemOf(one, 1, all).cells()),
                    sumTolerance);

        const SourceId later = two.sources().back().id;
        const Document both = two.withStyle(later, {.name = "Noises", .muted = true});
        const Document merged = merge(both, {1, later});
        QCOMPARE_LT(relativeError(renderSources(merged, {remixGains(merged)}, all)[0].cells(),
                                  renderSources(both, {remixGains(both)}, all)[0].cells()),
                    sumTolerance);
    }

    void analysingAgainDoesNotShatterWhatIsNotPinned()
    {
        const Document merged = merge(Document(demoAnalysis()), {1, 2});
        Settings other;
        other.components.seed = 3;
        const Area whole = Area::wholeOf(*merged.recording());
        QCOMPARE(separate(merged, {whole, other}).sources().size(), 2U);
    }

    void anAreaOutsideTheRecordingIsRefused()
    {
        for (const Area& area :
             {Area{{200'000, 210'000}, 0, 8000, {0}}, Area{{0, 1000}, 9000, 12000, {0}},
              Area{{0, 1000}, 0, 8000, {2}}}) {
            QVERIFY_THROWS_EXCEPTION(SettingsError, withRegion(m_empty, area));
        }
    }

    void namedSourcesCarryOverToOtherComponents()
    {
        const std::vector<RecordingPtr> sounds = synthesiseDemo().sounds;
        const Document start(demoAnalysis());
        const SourceId id = start.sources()[scoreSources(start, sounds)[0].estimates[0]].id;
        Settings other;
        other.components.count = 50;
        other.components.windowSeconds = 0.045;
        other.components.seed = 7;
        other.cut.sources = 3;
        const Document next =
            separate(withName(start, id, "Mine"), {Area::wholeOf(*start.recording()), other});
        const SourceScore score = scoreSources(next, sounds)[0];
        QCOMPARE(next.components().size(), 50U);
        QCOMPARE(next.sources()[score.estimates[0]].style.name, "Mine");
        QCOMPARE_GT(score.improvement.siSdr, 10.0);
    }
};

STEMMA_TEST(RegionTest)
#include "RegionTest.moc"
