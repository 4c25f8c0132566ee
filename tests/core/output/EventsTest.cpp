#include "core/document/Names.h"
#include "core/io/audio/AudioReader.h"
#include "core/output/display/Shares.h"
#include "core/output/events/Swells.h"
#include "core/output/export/Order.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

using namespace stemma;
using namespace stemma::test;

namespace {

/// The demo's marimba, by its first note.
SourceId marimbaOf(const Document& document)
{
    return document.ownerOf(componentAt(document, 4410, 220).value());
}

} // namespace

class EventsTest : public QObject {
    Q_OBJECT

private slots:
    void swellsHaveTheirEdgesAndBridgeShortGaps()
    {
        std::vector powers(300, 1e-4F);
        for (const Range loud : {Range{0, 20}, {100, 130}, {132, 150}, {290, 300}}) {
            std::ranges::fill(std::span(powers).subspan(loud.begin, loud.size()), 1.0F);
        }
        const std::vector<Swell> swells = swellsOf(powers, 0.02);
        QCOMPARE(swells.size(), 3U);
        QVERIFY(swells[0].frames == Range(0, 20));
        QVERIFY(swells[1].frames == Range(100, 150));
        QVERIFY(swells[2].frames == Range(290, 300));
        COMPARE_NEAR(swells[1].prominenceDb, 40.0F, 0.01F);
    }

    void steadySoundAndSilenceHaveNoEvents()
    {
        for (const AudioBlock& sound :
             {noise(1, 48'000), AudioBlock(1, 48'000), AudioBlock(1, 1)}) {
            const Events events = findEvents(Document(analyse(recordingOf(sound), {})));
            QCOMPARE(scoringAtLeast(events, defaultEventThreshold).size(), 0U);
        }
    }

    void aSteadySoundIsOneEventOfLowScore()
    {
        const std::vector<Swell> swells = swellsOf(std::vector(100, 0.5F), 0.02);
        QCOMPARE(swells.size(), 1U);
        QVERIFY(swells[0].frames == FrameRange(0, 100) && swells[0].prominenceDb < 8);
        QVERIFY(swellsOf(std::vector(100, 0.0F), 0.02).empty());
    }

    void everyNoteOfTheMarimbaIsFoundInItsPlace()
    {
        const Document document(demoAnalysis());
        Events notes = scoringAtLeast(findEvents(document), 0.3);
        std::erase_if(notes,
                      [&](const Event& event) { return event.source != marimbaOf(document); });
        QCOMPARE(notes.size(), 16U);
        for (std::size_t note = 0; note < notes.size(); ++note) {
            COMPARE_NEAR(notes[note].startSeconds, 0.5 * static_cast<double>(note), 0.05);
        }
        QVERIFY(notes[2].lowHz < 440 && notes[2].highHz > 440 && notes[2].highHz < 1400);
    }

    void tablesKeepNamesAsText()
    {
        const NamedEvents events{{"=1+1\t\"Vögel\", 鳥\n", {1, 1.5, 2.25, 300, 4000, 0.75}}};
        QCOMPARE(audacityLabels(events), "1.500\t2.250\t'=1+1 \"Vögel\", 鳥 \n\\\t300.0\t4000.0\n");
        QVERIFY(ravenSelections(events).ends_with(
            "Score\n1\tSpectrogram 1\t1\t1.500\t2.250\t300.0\t4000.0\t'=1+1 \"Vögel\", 鳥 "
            "\t0.75\n"));
        QCOMPARE(csvRows({"@a.wav"}, events),
                 "\"'@a.wav\",\"'=1+1 \"\"Vögel\"\", 鳥 \",1.500,2.250,300.0,4000.0,0.75,,,,,\r\n");
    }

    void aRavenTableNamesTheChannelThatHasTheSound()
    {
        const AudioBlock demo = samplesOf(demoAnalysis()->recording()).columnsIn({0, 100'000});
        AudioBlock sound(3, demo.columns());
        std::ranges::copy(demo.row(0), sound.row(2).begin());
        const RecordingPtr recording = recordingOf(sound, demoAnalysis()->recording().rateHz());
        for (const std::vector<int>& channels : {std::vector{2}, {1, 2}, {0, 1, 2}}) {
            Area area = Area::wholeOf(*recording);
            area.channels = channels;
            const Events events = findEvents(separate(Document(recording), {area}));
            QVERIFY(!events.empty());
            for (const Event& event : events) {
                QVERIFY(ravenSelections({{"", event}}).contains("Spectrogram 1\t3\t"));
            }
        }
    }

    void earlierClipsStay()
    {
        const Scratch folder;
        const Document document(demoAnalysis());
        Order order{{folder / "", SampleFormat::Float, true}, false, true, true, 0.3};
        fulfil(order, document);
        const QStringList all = namesIn(folder / "clips");
        order.only = {stemName(*document.source(marimbaOf(document)))};
        order.eventThreshold = 0.6;
        QCOMPARE_LT(std::ssize(fulfil(order, document).events), all.size());
        QCOMPARE(namesIn(folder / "clips"), all);
    }

    void stemsClipsAndTablesAppearTogetherOrNotAtAll()
    {
        const Scratch folder;
        const Order order{{folder / ""}, true, true, true, 0.3};
        const Progress cancelLate([](double fraction) { return fraction < 0.9; });
        QVERIFY_THROWS_EXCEPTION(Cancelled, fulfil(order, Document(demoAnalysis()), cancelLate));
        QCOMPARE(namesIn(folder / "") + namesIn(folder / "clips"), QStringList{"clips"});
        QVERIFY(!fulfil(order, Document(demoAnalysis())).events.empty());
    }

    void aClipIsItsSourceAroundItsEvent()
    {
        const Scratch folder;
        const SourceId id = marimbaOf(Document(demoAnalysis()));
        const Document document = withName(Document(demoAnalysis()), id, "../up");
        const Fulfilment written = fulfil({.options = {folder / ""},
                                           .stems = false,
                                           .clips = true,
                                           .eventThreshold = 0.3,
                                           .only = {"../up"}},
                                          document);
        QCOMPARE(namesIn(folder / ""),
                 (QStringList{"clips", "events.labels.txt", "events.selections.txt"}));
        QCOMPARE(namesIn(folder / "clips").size(), 16);

        const RecordingPtr clip = readRecording(written.paths[3]);
        const Index start =
            std::llround((written.events[3].event.startSeconds - 0.1) * clip->rateHz());
        QVERIFY(samplesOf(*clip) == stemOf(document, id, {start, start + clip->length()}));
    }
};

STEMMA_TEST(EventsTest)
#include "EventsTest.moc"
