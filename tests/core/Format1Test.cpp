#include "core/audio/AudioReader.h"
#include "core/document/Names.h"
#include "core/project/Project.h"
#include "core/separate/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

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
        for (const char* name : {"mono", "stereo", "regions", "hinted", "taken-apart", "spectral",
                                 "saved-sound", "late-sound", "aac"}) {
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
        QCOMPARE(hints.back().kind, Hint::Kind::Alone);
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
    }
};

QTEST_GUILESS_MAIN(Format1Test)
#include "Format1Test.moc"
