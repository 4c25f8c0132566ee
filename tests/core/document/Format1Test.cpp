#include "core/document/Names.h"
#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/refine/Separate.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <ranges>

using namespace stemma;
using namespace stemma::test;

namespace {

std::filesystem::path saved(const std::string& name)
{
    return fixturePath("format-1/" + name);
}

/// The saved stems have 16 bits, which is half a step, and processors and FFT libraries differ in
/// the last bits of a float.
constexpr double tolerance = 1.0 / 32768;

double differenceFrom(const std::filesystem::path& stem, const Document& document,
                      const Gains& gains, Index firstSample)
{
    const AudioBlock before = samplesOf(*readRecording(stem));
    const AudioBlock now =
        renderSources(document, {gains}, {firstSample, firstSample + before.columns()}).front();
    const double peak = std::ranges::max(before.cells());
    return relativeError(now.cells(), before.cells()) * std::max(peak, tolerance);
}

} // namespace

/// What Stemma 1.0 saved has to open, whole, in every later release.
class Format1Test : public QObject {
    Q_OBJECT

private slots:
    void aProjectStillGivesItsStems_data()
    {
        QTest::addColumn<int>("firstSample");
        for (const char* name :
             {"mono", "stereo", "regions", "hinted", "taken-apart", "spectral", "saved-sound"}) {
            QTest::newRow(name) << 0;
        }
        QTest::newRow("rare-sounds") << 79'000;
    }
    void aProjectStillGivesItsStems()
    {
        QFETCH(int, firstSample);
        const std::string name = QTest::currentDataTag();
        const Document opened = openProject(saved(name + ".stemma"));
        QCOMPARE(std::ssize(opened.sources()),
                 namesIn(saved(name)).size() - (name == "regions" ? 1 : 0));
        for (const Source& source : opened.sources()) {
            QCOMPARE_LT(differenceFrom(saved(name) / (stemName(source) + ".flac"), opened,
                                       gainsOfOnly(opened, {source.id}), firstSample),
                        tolerance);
        }
    }

    /// Their sound lies elsewhere today, and what was saved has to have moved with it.
    void aProjectLinesUpWithItsRecordingAsItIsReadToday_data()
    {
        QTest::addColumn<Index>("length");
        // A stretch of the saved stems, and how much later it is now.
        QTest::addColumn<SampleRange>("stretch");
        QTest::addColumn<Index>("delay");
        QTest::addColumn<double>("leastSnrDb");
        const auto add = [](const char* name, Index length, SampleRange stretch, Index delay,
                            double leastSnrDb) {
            QTest::newRow(name) << length << stretch << delay << leastSnrDb;
        };
        // The rounding of the saved stems.
        constexpr double sameDb = 60;
        // After a gap, each frame takes the nearest saved one.
        constexpr double nearestFrameDb = 20;
        add("late-sound", 28'837, {0, 19'237}, 9600, sameDb);
        add("copyright", 12'037, {0, 11'000}, 0, sameDb);
        add("aac", 19'237, {0, 18'000}, 0, sameDb);
        add("cut", 10'501, {2100, 12'037}, -1536, sameDb);
        add("early-sound", 8837, {4000, 12'037}, -3200, sameDb);
        add("two-tracks", 12'037, {0, 11'000}, 0, sameDb);
        add("gap", 14'800, {6600, 10'400}, 4400, nearestFrameDb);
        add("gap-spectral", 14'800, {6600, 10'400}, 4400, nearestFrameDb);
        add("damaged-mp3", 12'143, {6500, 9000}, 2880, nearestFrameDb);
        add("damaged-ogg", 12'037, {8000, 10'000}, 1536, nearestFrameDb);
    }
    void aProjectLinesUpWithItsRecordingAsItIsReadToday()
    {
        QFETCH(Index, length);
        QFETCH(SampleRange, stretch);
        QFETCH(Index, delay);
        QFETCH(double, leastSnrDb);
        const std::string name = QTest::currentDataTag();
        const Document opened = openProject(saved(name + ".stemma"));
        const Scratch folder;
        saveProject(opened, folder / "again.stemma");
        const Document again = openProject(folder / "again.stemma");
        QVERIFY(again.sources() == opened.sources() && again.hints() == opened.hints());
        QCOMPARE(opened.recording()->length(), length);

        // The track that 1.0 did not read is the rest.
        const bool hasNewRest = name == "two-tracks";
        QCOMPARE(std::ssize(opened.sources()), namesIn(saved(name)).size() + (hasNewRest ? 1 : 0));
        for (const Source& source : opened.sources() | std::views::drop(hasNewRest ? 1 : 0)) {
            const AudioBlock before =
                readRecording(saved(name) / (stemName(source) + ".flac"))->read(stretch);
            const AudioBlock now =
                stemOf(opened, source.id, {stretch.begin + delay, stretch.end + delay});
            QCOMPARE_GT(snrDb(now.row(now.rows() - 1), before.row(0)), leastSnrDb);
            QVERIFY(stemOf(again, source.id, {0, length}) ==
                    stemOf(opened, source.id, {0, length}));
        }
    }

    void hintsAndRegionsMoveWithTheirSound()
    {
        // The sound is 2400 samples late, and 2000 more are missing after its first 6000.
        QVERIFY(openProject(saved("gap.stemma")).hints().front().samples ==
                SampleRange(10'800, 12'400));
        QVERIFY(openProject(saved("gap-spectral.stemma")).steps().front().area().samples ==
                SampleRange(6400, 13'200));
        QVERIFY(openProject(saved("before-picture.stemma")).steps().empty());
    }

    void anotherFileOfTheSameShapeIsStillToldApart()
    {
        QVERIFY(refusalOf([] {
                    openProject(saved("gap.stemma"), saved("early-sound.mkv"));
                }).contains("is not the project's recording"));
        const Encodings files;
        const auto softer =
            files.make("softer.mkv", QString("-i \"%1\" -c:v copy -af volume=0.5 -c:a flac")
                                         .arg(saved("early-sound.mkv").c_str()));
        QVERIFY(warningsOf(*openProject(saved("early-sound.stemma"), softer).recording())
                    .contains("is not exactly"));
    }

    void aProjectOfASelectionStillGivesItsStem()
    {
        const Document opened = openProject(saved("project.stemma"));
        QCOMPARE(opened.sources().size(), 3U);
        QCOMPARE_LT(differenceFrom(saved("source-2.flac"), opened, gainsOfOnly(opened, {2}), 0),
                    tolerance);
    }

    void stylesAndHintsAreKept()
    {
        const Document regions = openProject(saved("regions.stemma"));
        QVERIFY(regions.source(2)->style == SourceStyle("Vögel", -4.5F, false, 0x123456));
        QCOMPARE_LT(differenceFrom(saved("regions/remix.flac"), regions, remixGains(regions), 0),
                    tolerance);
        const Hints hints = openProject(saved("hinted.stemma")).hints();
        QCOMPARE(hints.size(), 2U);
        QCOMPARE(hints.front().lowHz, 1200.0);
        QCOMPARE(hints.back().kind, HintKind::Alone);
    }

    void aSavedSoundStillFindsItsSound()
    {
        const RecordingPtr recording = readRecording(saved("mono.flac"));
        const Document found = separate(recording, {.sounds = {openSound(saved("whistle.sound"))}});
        // It whistles from 0.3 to 0.55 s of every 0.7, and the notes go on throughout.
        const auto energyIn = [&](SampleRange range) {
            return energyOf(stemOf(found, sourceNamed(found, "whistle"), range));
        };
        constexpr double whistleEnergy = 1200 * 0.15 * 0.15 / 2;
        COMPARE_NEAR(energyIn({8400, 9600}) / whistleEnergy, 1.0, 0.25);
        QCOMPARE_LT(energyIn({6000, 7200}) / whistleEnergy, 0.1);
        const Scratch folder;
        saveSound(openSound(saved("whistle.sound")), folder / "again.sound");
        QVERIFY(openSound(folder / "again.sound") == openSound(saved("whistle.sound")));
    }
};

STEMMA_TEST(Format1Test)
#include "Format1Test.moc"
