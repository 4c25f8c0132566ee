#include "core/io/metadata/Metadata.h"
#include "core/output/survey/Ranking.h"
#include "core/refine/calls/Detector.h"
#include "core/refine/calls/Isolation.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sweeps.h"

#include <QTest>

#include <ranges>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int birdRateHz = 24000;

Events callsIn(const RecordingPtr& recording, const SavedSound& sound,
               double threshold = defaultEventThreshold)
{
    return scoringAtLeast(findCalls(Detector(sound), *recording, Area::wholeOf(*recording)),
                          threshold);
}

Events callsIn(const AudioBlock& samples, const SavedSound& sound)
{
    return callsIn(recordingOf(samples, birdRateHz), sound);
}

} // namespace

class CallsTest : public QObject {
    Q_OBJECT

    const SavedSound m_whistle = soundLike(whistle, birdRateHz);

private slots:
    void theScaleFollowsTheExample_data()
    {
        QTest::addColumn<int>("rateHz");
        QTest::addColumn<Sweep>("sweep");
        QTest::newRow("bat") << 384'000 << pulse;
        QTest::newRow("bird") << 48'000 << whistle;
        QTest::newRow("whale") << 250 << Sweep{15, 70, 35};
    }

    void theScaleFollowsTheExample()
    {
        QFETCH(const int, rateHz);
        QFETCH(const Sweep, sweep);
        const double unit = sweep.seconds;
        const std::vector<Sung> wanted{{sweep, 10 * unit},
                                       {sweep.varied(1.1, 1.02), 40 * unit},
                                       {sweep.varied(0.9, 0.98), 70 * unit, 0.08}};
        std::vector<Sung> all = wanted;
        all.append_range(std::array<Sung, 3>{{{sweep.reversed(), 25 * unit},
                                              {sweep.varied(1, 1.5), 55 * unit},
                                              {{unit, sweep.toHz, sweep.toHz}, 85 * unit}}});
        const Events found = callsIn(recordingOf(sweepsIn(100 * unit, rateHz, all), rateHz),
                                     soundLike(sweep, rateHz));
        QCOMPARE(found.size(), wanted.size());
        for (const auto& [event, call] : std::views::zip(found, wanted)) {
            COMPARE_NEAR(event.middleSeconds(), call.startSeconds + call.sweep.seconds / 2,
                         0.15 * unit);
            COMPARE_NEAR(event.highHz, call.sweep.fromHz, 0.1 * sweep.fromHz);
        }
    }

    void aScoreDependsOnNeitherTheRestOfTheFileNorItsLevelOrRate()
    {
        const std::vector<Sung> calls{
            {whistle, 1}, {whistle.varied(1.2, 1.04), 4.3, 0.05}, {whistle, 9.1, 0.03}};
        const AudioBlock sound = sweepsIn(12, birdRateHz, calls);
        const Events whole = callsIn(recordingOf(sound, birdRateHz), m_whistle, 0.3);
        QCOMPARE(whole.size(), calls.size());

        // The cuts fall between frames.
        Events inParts;
        for (const Range part : {Range{0, 70'001}, {70'001, 170'033}, {170'033, sound.columns()}}) {
            for (Event event :
                 callsIn(recordingOf(scaled(sound.columnsIn(part), 1e-4F), birdRateHz), m_whistle,
                         0.3)) {
                event.startSeconds += static_cast<double>(part.begin) / birdRateHz;
                inParts.push_back(event);
            }
        }
        QCOMPARE(inParts.size(), whole.size());
        for (const auto& [one, other] : std::views::zip(whole, inParts)) {
            COMPARE_NEAR(one.startSeconds, other.startSeconds, 0.02);
            COMPARE_NEAR(one.score, other.score, 0.05);
        }
        QCOMPARE(callsIn(recordingOf(sweepsIn(12, 44100, calls), 44100), m_whistle, 0.3).size(),
                 calls.size());
    }

    void oddFilesHaveNoFindsAndABareClipHasItself()
    {
        const AudioBlock offset =
            mapped(sweepsIn(3, birdRateHz, {}), [](float sample) { return sample + 0.5F; });
        const SavedSound thump = soundLike({0.05, 60, 9000}, birdRateHz);
        QVERIFY(callsIn(offset, thump).empty());
        for (const AudioBlock& odd : oddSounds()) {
            QVERIFY(callsIn(odd, m_whistle).empty());
        }
        for (const Sweep sweep : {whistle, Sweep{0.5, 2000, 2000}}) {
            const RecordingPtr clip =
                recordingOf(sweepsIn(sweep.seconds, birdRateHz, {{sweep, 0}}), birdRateHz);
            QCOMPARE(callsIn(clip, learnSound("clip", {{clip}})).size(), 1U);
        }
    }

    void anExampleWithNoBoxIsItsLoudestCall()
    {
        const RecordingPtr example = recordingOf(
            sweepsIn(5, birdRateHz, {{whistle, 1, 0.1}, {whistle, 3}}, 0.02F, 7), birdRateHz);
        const Events found =
            callsIn(sweepsIn(6, birdRateHz, {{whistle, 2}, {whistle.reversed(), 4}}),
                    learnSound("call", {{example}}));
        QCOMPARE(found.size(), 1U);
        COMPARE_NEAR(found[0].middleSeconds(), 2.1, 0.03);
    }

    void aTimeExpandedFileIsSearchedAtItsTrueFrequencies()
    {
        const Detector detector(soundLike(pulse, 384'000));
        const AudioBlock sound = sweepsIn(0.3, 384'000, {{pulse, 0.1}});
        QVERIFY(detector.obstacleIn(*recordingOf(sound, 38'400))
                    .value_or("")
                    .contains("nothing above 19200 Hz"));

        Metadata metadata;
        metadata.chunks.push_back({"guan", "GUANO|Version: 1.0\nTE: 10\n"});
        Recording slowed(38'400, 1,
                         {.path = "a.wav", .metadata = std::make_shared<Metadata>(metadata)});
        slowed.append(sound);
        QVERIFY(!detector.obstacleIn(slowed));
        const Events found = scoringAtLeast(findCalls(detector, slowed, Area::wholeOf(slowed)),
                                            defaultEventThreshold);
        QCOMPARE(found.size(), 1U);
        COMPARE_NEAR(found[0].middleSeconds(), 1.015, 0.005);
        COMPARE_NEAR(found[0].highHz, 8000.0, 800.0);
    }

    void verdictsPartTwoKindsThatAreAlike()
    {
        std::vector<Sung> calls;
        for (const Index number : Range{0, 10}.indices()) {
            calls.push_back({number % 2 == 0 ? whistle : whistle.varied(1.15, 1.05),
                             1.0 + static_cast<double>(number)});
        }
        const Events found =
            callsIn(recordingOf(sweepsIn(12, birdRateHz, calls), birdRateHz), m_whistle, 0);
        QCOMPARE(found.size(), calls.size());
        QCOMPARE_GT(found.back().score, defaultEventThreshold);

        std::vector<Find> teachers;
        for (const Index number : Range{0, 4}.indices()) {
            teachers.push_back(
                {{"call", found[number], number % 2 == 0 ? Verdict::Accepted : Verdict::Rejected}});
        }
        Ranking ranking(m_whistle, found);
        ranking.scoresAfter(std::span(teachers).first(1));
        const std::vector<double> scores = ranking.scoresAfter(teachers);
        for (const auto [number, score] : std::views::enumerate(scores)) {
            QCOMPARE(score >= defaultEventThreshold, number % 2 == 0);
        }
        QCOMPARE(Ranking(m_whistle, found).scoresAfter(teachers), scores);
        COMPARE_NEAR(ranking.scoresAfter({}).back(), found.back().score, 0.006);
    }

    void aFindIsHeardAlone_data() { theScaleFollowsTheExample_data(); }

    void aFindIsHeardAlone()
    {
        QFETCH(const int, rateHz);
        QFETCH(const Sweep, sweep);
        const std::vector<Sung> calls{{sweep, 10 * sweep.seconds}};
        const AudioBlock truth = sweepsIn(20 * sweep.seconds, rateHz, calls, 0);
        const AudioBlock mixture = sweepsIn(20 * sweep.seconds, rateHz, calls, 0.1F);
        const AudioBlock alone =
            callAlone(recordingOf(mixture, rateHz), sweep.boxAt(calls[0].startSeconds, rateHz))
                .render({0, truth.columns()})
                .front();
        QCOMPARE_GT(snrDb(alone.row(0), truth.row(0)), snrDb(mixture.row(0), truth.row(0)) + 10);
    }
};

STEMMA_TEST(CallsTest)
#include "CallsTest.moc"
