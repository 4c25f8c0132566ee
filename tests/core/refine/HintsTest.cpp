#include "core/document/Edits.h"
#include "core/document/project/Project.h"
#include "core/dsp/Demo.h"
#include "core/io/audio/AudioReader.h"
#include "core/output/scores/Ceilings.h"
#include "core/refine/Separate.h"
#include "core/refine/hints/Hinting.h"
#include "core/refine/hints/HintsFile.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int bird = 1;
/// The demo's first song, of five.
constexpr SampleRange firstSong{15'000, 35'000};

} // namespace

class HintsTest : public QObject {
    Q_OBJECT

    const Demo m_demo = synthesiseDemo();
    const Document m_start{demoAnalysis()};
    const SourceScore m_bird = scoreSources(m_start, m_demo.sounds)[bird];
    const SourceId m_birdId = m_start.sources()[m_bird.estimates[0]].id;

private slots:
    void oneBoxMovesASoundThatWasMisplaced()
    {
        const SourceId other = m_birdId == 1 ? 2 : 1;
        const Document missed = m_start.withSourceCount(1);
        const Document one =
            missed.withAssigned(std::array{m_start.source(other)->components[0]}, 5);
        const Document next = corrected(one, {{5, firstSong, 2400, 3400}});
        QCOMPARE(next.steps().size(), 1U);
        const SampleRange laterSong{96'000, 132'000};
        QCOMPARE_GT(energyOf(stemOf(next, 5, laterSong)) - energyOf(stemOf(one, 5, laterSong)),
                    0.8 * energyOf(stemOf(m_start, m_birdId, laterSong)));
        QCOMPARE_LT(sumError(next, laterSong), sumTolerance);

        const Document pinned = withName(one, 1, "All");
        QCOMPARE(corrected(pinned, {{5, firstSong, 2400, 3400}}).source(5)->components.size(), 1U);
    }

    void aHintThatIsMetChangesNothing()
    {
        const Document next = corrected(m_start, {{m_birdId, firstSong, 2400, 3400}});
        QVERIFY(next.steps()[0].region() == m_start.steps()[0].region());
        QCOMPARE(next.source(m_birdId)->components, m_start.source(m_birdId)->components);
    }

    void silenceTurnsASourceDownThereAndErasingRestoresIt()
    {
        const Document named = withName(m_start, m_birdId, "Bird");
        const Document next = corrected(named, {{m_birdId, firstSong, 0, 22050, HintKind::Silent}});
        QCOMPARE_LT(energyOf(stemOf(next, m_birdId, firstSong)),
                    energyOf(stemOf(named, m_birdId, firstSong)) / 10);
        QVERIFY(corrected(next, {}) == named);
        QVERIFY(next.withDissolved(m_birdId).hints().empty());
    }

    void aHintIsSavedAndCanBeErasedAfterReopening()
    {
        const Scratch folder;
        save(*m_demo.mixture, folder / "demo.wav");
        const Document named = withName(
            Document(analyse(readRecording(folder / "demo.wav"), demoAnalysis()->settings)),
            m_birdId, "Bird");
        const Document saved =
            corrected(named, {{m_birdId, firstSong, 0, 22050, HintKind::Silent}});
        saveProject(saved, folder / "work.stemma");
        const Document opened = openProject(folder / "work.stemma");
        const auto songIn = [&](const Document& document) {
            return stemOf(document, m_birdId, firstSong);
        };
        QVERIFY(opened.hints() == saved.hints() && opened.sources() == saved.sources());
        QVERIFY(songIn(opened) == songIn(saved) && songIn(saved) != songIn(named));
        QVERIFY(songIn(corrected(opened, {})) == songIn(named));
    }

    void takingASourceApartIsAStepThatLeavesTheOthersAlone()
    {
        const Document named = withName(m_start, m_birdId, "Bird");
        const std::vector<int>& parts = named.source(m_birdId)->components;
        const Document next = separate(named, Request::toTakeApart(named.steps()[0], parts));
        QCOMPARE_GE(next.steps().at(1).leaves.size(), parts.size() + 12);
        QCOMPARE_GT(next.sources().size(), named.sources().size());
        QCOMPARE(next.source(m_birdId)->style.name, "Bird");
        for (const Source& source : named.sources()) {
            const double change = relativeError(stemOf(next, source.id, firstSong).cells(),
                                                stemOf(named, source.id, firstSong).cells());
            QVERIFY(source.id == m_birdId || change < sumTolerance);
        }
        QCOMPARE_LT(sumError(next, firstSong), sumTolerance);
        QVERIFY(next.withoutStep(1) == named);
    }

    void aFileOfHintsLoadsAsEditorsSaveIt()
    {
        const Scratch folder;
        saveBytes("\xEF\xBB\xBF{\"hints\": [\r\n{\"source\": \"Vögel\", \"start\": 0.35, \"end\": "
                  "0.8, \"low\": 2400, \"high\": 3400},\r\n"
                  "{\"source\": \"Vögel\", \"start\": 1, \"end\": 2, \"kind\": \"silent\"}]}\r\n",
                  folder / "hints.json");
        const Document next = HintsFile(folder / "hints.json", *m_start.recording())
                                  .appliedTo(m_start.withSourceCount(1));
        QCOMPARE(next.hints().size(), 2U);
        QCOMPARE(next.hints()[1].highHz, 22050.0);
        QCOMPARE(next.source(2)->style.name, "Vögel");
        QVERIFY(next.source(2)->holdsSound());
    }

    void aWrongFieldIsNamed()
    {
        const Scratch folder;
        for (const auto& [hint, cause] :
             {std::pair{R"({"start": 0, "end": 1})", R"(hint 1: "source" is missing)"},
              {R"({"source": "a", "start": "0", "end": 1})",
               R"("start" is "0", but has to be a number of seconds)"},
              {R"({"source": "a", "start": 2, "end": 1})", R"("end" is not after "start")"},
              {R"({"source": "a", "start": 0, "end": 1, "hihg": 9})", R"("hihg" is not a field)"},
              {R"({"source": "a", "start": 0, "end": 1, "kind": "loud"})", R"("kind" is none of)"},
              {R"({"source": "a", "start": 90, "end": 91})", "outside the recording"},
              {R"({"source": "a", "start": 00:01.0, "end": 2})", "A time has to be"},
              {"{,", "cannot be parsed: parse error at line 1"}}) {
            saveBytes(QByteArray(R"({"hints": [)") + hint + "]}", folder / "hints.json");
            const QString message = refusalOf(
                [&] { static_cast<void>(HintsFile(folder / "hints.json", *m_start.recording())); });
            QVERIFY2(message.contains("hints.json: ") && message.contains(cause),
                     qPrintable(message));
        }
    }
};

STEMMA_TEST(HintsTest)
#include "HintsTest.moc"
