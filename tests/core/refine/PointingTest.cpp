#include "core/refine/pointing/Pointing.h"
#include "core/base/Parallel.h"
#include "core/document/Edits.h"
#include "core/document/Names.h"
#include "core/document/project/Project.h"
#include "core/dsp/Demo.h"
#include "core/io/audio/AudioReader.h"
#include "core/output/events/Events.h"
#include "core/refine/Separate.h"
#include "core/refine/pointing/Learning.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Notes.h"
#include "tests/support/Registry.h"
#include "tests/support/Stems.h"

#include <QScopeGuard>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr SourceId pointed = 9;
/// Round the demo's first song, of five.
constexpr Hint tightBox{pointed, {15'000, 35'000}, 2400, 3400};
constexpr SampleRange secondSong{96'000, 132'000};
constexpr SampleRange noSong{60'000, 75'000};

Settings few()
{
    Settings settings;
    settings.components.count = 18;
    settings.components.iterations = 15;
    settings.cut.sources = 1;
    return settings;
}

} // namespace

class PointingTest : public QObject {
    Q_OBJECT

    // In the second song, the mixture scores about 0 dB.
    static constexpr double cleanDb = 15;
    const Demo m_demo = synthesiseDemo();
    const Document m_three{demoAnalysis()};
    const Document m_found = followHints(withHint(m_three, tightBox));

    double birdDb(const Document& document) const
    {
        return snrDb(stemOf(document, pointed, secondSong).cells(),
                     m_demo.sounds[1]->read(secondSong).cells());
    }

private slots:
    void oneBoxFindsTheSoundElsewhereAsAStep()
    {
        QCOMPARE(m_found.steps().size(), 2U);
        QCOMPARE_GT(birdDb(m_found), cleanDb);
        QCOMPARE_LT(sumError(m_found, secondSong), sumTolerance);
        QCOMPARE(m_found.source(pointed)->kind, Kind::Sound);
        QVERIFY(m_found.withoutStep(1) == m_three);
        QVERIFY(m_found.withDissolved(pointed) == m_three);
        QVERIFY(corrected(m_found, {}) == m_three);
    }

    void theOtherSourcesKeepTheirSoundAndNoShadowOfIt()
    {
        const auto others = renderSources(m_found, {gainsWithout(m_found, {pointed})}, secondSong);
        const AudioBlock song = m_demo.sounds[1]->read(secondSong);
        // What is left of the bird itself, and not of anything that sounds with it.
        const double left = std::inner_product(song.cells().begin(), song.cells().end(),
                                               others.front().cells().begin(), 0.0);
        QCOMPARE_LT(left / energyOf(song), 0.05);
        for (const int sound : {0, 2}) {
            const SourceScore before = scoreSources(m_three, m_demo.sounds)[sound];
            const SourceId id = m_three.sources()[before.estimates[0]].id;
            const AudioBlock truth = m_demo.sounds[sound]->read(secondSong);
            QCOMPARE_GT(snrDb(stemOf(m_found, id, secondSong).cells(), truth.cells()), cleanDb);
        }
    }

    void itTakesFromAPinnedSourceAndCountsAmongTheSources()
    {
        const Document all = withName(m_three.withSourceCount(1), 1, "All");
        const Document next = followHints(withHint(all, tightBox));
        QCOMPARE_GT(birdDb(next), cleanDb);
        QCOMPARE(m_found.withSourceCount(2).sources().size(), 2U);
        const auto isPointed = [](const Event& event) { return event.source == pointed; };
        QCOMPARE_GE(std::ranges::count_if(scoringAtLeast(findEvents(next), 0.5), isPointed), 5);
    }

    void theAmountTakesMoreOrLess()
    {
        const auto energyAt = [&](float amount) {
            return energyOf(stemOf(withAmount(m_found, 1, amount), pointed, secondSong));
        };
        QCOMPARE_LT(energyAt(-3), energyAt(0));
        QCOMPARE_GT(energyAt(3), energyAt(0));
        QCOMPARE_LT(sumError(withAmount(m_found, 1, 3), secondSong), sumTolerance);
        QCOMPARE_LT(energyOf(stemOf(m_found, pointed, noSong)), 1e-4 * energyAt(0));
    }

    void notThisSilencesItThereAndAloneTakesAll()
    {
        const SampleRange middle = secondSong.widened(-4000);
        const Document without =
            followHints(withHint(m_found, {pointed, secondSong, 0, 22'050, HintKind::Silent}));
        QCOMPARE(without.steps().size(), 2U);
        QCOMPARE(energyOf(stemOf(without, pointed, middle)), 0.0);
        QCOMPARE_GT(energyOf(stemOf(without, pointed, tightBox.samples)),
                    0.8 * energyOf(m_demo.sounds[1]->read(tightBox.samples)));

        const Document alone =
            followHints(withHint(m_three, {pointed, secondSong, 0, 22'050, HintKind::Alone}));
        QCOMPARE_GT(
            snrDb(stemOf(alone, pointed, middle).cells(), m_demo.mixture->read(middle).cells()),
            60.0);
    }

    void anExactHintMovesAllInItsBoxAndNothingElse()
    {
        constexpr Hint exact{1, secondSong, 2000, 22'050, HintKind::Exact};
        const Document next = followHints(withHint(m_three, exact));
        const SampleRange middle = secondSong.widened(-4000);
        for (const Source& source : m_three.sources()) {
            const AudioBlock before = stemOf(m_three, source.id, middle);
            const AudioBlock after = stemOf(next, source.id, middle);
            const auto at = [](const AudioBlock& stem, double hz) {
                return amplitudeAt(stem.cells(), hz, 44'100);
            };
            COMPARE_NEAR(at(after, 2900),
                         source.id == 1 ? at(m_demo.mixture->read(middle), 2900) : 0, 1e-4);
            COMPARE_NEAR(at(after, 330), at(before, 330), 1e-4);
            QCOMPARE_LT(relativeError(stemOf(next, source.id, tightBox.samples).cells(),
                                      stemOf(m_three, source.id, tightBox.samples).cells()),
                        sumTolerance);
            QCOMPARE(next.source(source.id)->kind, source.kind);
        }
    }

    void aNoisePrintMovesTheBackgroundWithNoSearch()
    {
        constexpr SampleRange pause{0, 6000};
        const Document one = separate(played({reed}, 0.02F), {few()});
        const Document next =
            followHints(withHint(one, {pointed, pause, 0, 8000, HintKind::Alone}));
        QCOMPARE(next.steps().size(), 1U);
        const AudioBlock truth = samplesOf(*played({reed}));
        const double beforeDb = snrDb(samplesOf(*one.recording()).cells(), truth.cells());
        QCOMPARE_GT(snrDb(stemOf(next, 1, {0, truth.columns()}).cells(), truth.cells()),
                    beforeDb + 3);
    }

    void eachOfTwoSelectionsIsSearched()
    {
        Document parts(played({bell, drum}, 0.02F));
        const auto secondsOf = [](Index first, Index end) {
            return SampleRange{first * notesRateHz, end * notesRateHz};
        };
        for (const SampleRange samples : {secondsOf(0, 2), secondsOf(1, 4)}) {
            parts = separate(parts, {{samples, 0, notesRateHz / 2.0, {0}}, few()});
        }
        const SampleRange last = secondsOf(3, 4);
        const Document boxed = followHints(withHint(parts, {pointed, last, 1000, 3600}));
        const Document saved = followHints(withSounds(
            parts, {learnSound("bell", {{played({bell})}})}, Area::wholeOf(*parts.recording())));
        const AudioBlock truth = played({bell})->read(last);
        QCOMPARE_GT(snrDb(stemOf(boxed, pointed, last).cells(), truth.cells()), 10.0);
        QCOMPARE_GT(snrDb(stemOf(saved, sourceNamed(saved, "bell"), last).cells(), truth.cells()),
                    10.0);
    }

    void aMergedSearchTakesItsHintsAlong()
    {
        const Document merged = merge(m_found, {1, pointed});
        QVERIFY(merged.source(pointed) == nullptr);
        QCOMPARE(merged.hints().front().source, 1);
        QCOMPARE(split(merged, 1).sources().size(), merged.sources().size() + 1);
        const auto both = renderSources(m_found, {gainsOfOnly(m_found, {1, pointed})}, secondSong);
        QCOMPARE_GT(snrDb(stemOf(merged, 1, secondSong).cells(), both.front().cells()), 60.0);
    }

    void aLongRecordingIsSearchedNearTheHintFirstAndSavesAsAProject()
    {
        constexpr Index rate = 8000;
        constexpr Hint box{pointed, {rate / 2, rate}, 1000, 3600};
        constexpr SampleRange early{2 * rate, 4 * rate};
        constexpr SampleRange late{19 * rate, 21 * rate};
        const Scratch folder;
        save(*played({bell, drum}, 0.02F, rate, 22), folder / "long.wav");
        const Document asked = withHint(separate(readRecording(folder / "long.wav"), {few()}), box);
        const auto followed = [](const Document& document) {
            return withFollowing(
                document, followingsOf(document, *unfollowedIn(document), Pace::NearFirst).front());
        };
        const Document near = followed(asked);
        QCOMPARE_GT(energyOf(stemOf(near, pointed, early)), 0.0);
        QCOMPARE(energyOf(stemOf(near, pointed, late)), 0.0);

        const QScopeGuard restore([threads = threadCount()] { setThreadCount(threads); });
        setThreadCount(1);
        const Document whole = withAmount(followed(near), 1, 0);
        QVERIFY(unfollowedIn(whole) == nullptr);
        QCOMPARE_GT(snrDb(stemOf(whole, pointed, late).cells(),
                          played({bell}, 0, rate, 22)->read(late).cells()),
                    10.0);
        QVERIFY(stemOf(whole, pointed, early) == stemOf(near, pointed, early));

        const Document saved = withAmount(whole, 1, 1);
        saveProject(saved, folder / "long.stemma");
        const Document opened = openProject(folder / "long.stemma");
        QVERIFY(opened.sources() == saved.sources() && opened.hints() == saved.hints());
        QVERIFY(stemOf(opened, 1, late) == stemOf(saved, 1, late));
        QVERIFY(stemOf(opened, pointed, late) == stemOf(saved, pointed, late));
    }

    void itOutlivesTheAnalysisBeneathIt()
    {
        const Document first =
            followHints(withHint(separate(played({bell, drum}, 0.02F), {few()}),
                                 {pointed, {notesRateHz / 2, notesRateHz}, 1000, 3600}));
        Request again = Request::toRedo(first.steps().front());
        again.settings.components.count = 12;
        const AudioBlock truth = samplesOf(*played({bell}));
        for (const Document& document :
             {separate(first, again),
              followHints(first.withoutStep(0).withChanged(1, &Step::askAgain))}) {
            QCOMPARE_GT(
                snrDb(stemOf(document, pointed, {0, truth.columns()}).cells(), truth.cells()),
                10.0);
            QCOMPARE_LT(sumError(document, {0, truth.columns()}), sumTolerance);
        }
    }
};

STEMMA_TEST(PointingTest)
#include "PointingTest.moc"
