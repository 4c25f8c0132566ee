#include "core/document/Names.h"
#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/files/Archive.h"
#include "core/io/files/Npy.h"
#include "core/refine/Separate.h"
#include "core/refine/pointing/Learning.h"
#include "core/refine/pointing/Pointing.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Notes.h"
#include "tests/support/Registry.h"
#include "tests/support/Stems.h"

#include <cmath>

using namespace stemma;
using namespace stemma::test;

namespace {

SavedSound learned(const std::string& name, Notes notes, int rate = notesRateHz)
{
    notes.periodSeconds *= 0.8;
    return learnSound(name, {{played({notes}, 0, rate, 2)}});
}

Document searched(const RecordingPtr& recording, const std::vector<SavedSound>& sounds,
                  const Settings& settings = {})
{
    return separate(recording, {settings, {}, sounds});
}

/// How far the stem's error lies under the true sound.
double qualityDb(const Document& document, const std::string& name, const Notes& notes)
{
    const AudioBlock truth = samplesOf(*played({notes}));
    const AudioBlock stem = stemOf(document, sourceNamed(document, name), {0, truth.columns()});
    return snrDb(stem.row(0), truth.row(0));
}

QString refusalOf(const std::filesystem::path& path)
{
    return test::refusalOf([&] { openSound(path); });
}

} // namespace

class SoundsTest : public QObject {
    Q_OBJECT

    // The mixture itself scores about -3 dB, and a stem with a wrong part under 3 dB.
    static constexpr double cleanDb = 12;
    const RecordingPtr m_mixture = played({bell, drum}, 0.02F);
    const SavedSound m_bell = learned("bell", bell);

private slots:
    void findsEachSoundAtAnyRate()
    {
        const Document blind = searched(played({bell, drum, reed}, 0.02F), {});
        for (const int rate : {8000, 44100}) {
            const Document document = followHints(
                withSounds(blind, {learned("bell", bell, rate), learned("reed", reed, rate)},
                           Area::wholeOf(*blind.recording())));
            QCOMPARE_GT(qualityDb(document, "bell", bell), cleanDb);
            QCOMPARE_GT(qualityDb(document, "reed", reed), cleanDb);
            QCOMPARE_LT(sumError(document, {0, m_mixture->length()}), sumTolerance);
        }
    }

    void findsASoundAboveWhatTheNetworkHears()
    {
        constexpr int rate = 192'000;
        constexpr Notes bat{30'000, 0.35};
        const Document document = searched(played({bat, {43'000, 0.27}, drum}, 0.02F, rate, 2),
                                           {learned("bat", bat, rate)});
        const AudioBlock truth = samplesOf(*played({bat}, 0, rate, 2));
        QCOMPARE_GT(snrDb(stemOf(document, sourceNamed(document, "bat"), {0, 2L * rate}).cells(),
                          truth.cells()),
                    cleanDb / 2);
    }

    void anAbsentSoundGivesASilentStem()
    {
        for (const RecordingPtr& recording : {played({drum, reed}, 0.02F), played({})}) {
            const Scratch folder;
            const Document document = searched(recording, {m_bell});
            saveStems(document, {folder / ""});
            QCOMPARE(readRecording(folder / "bell.wav")->peak(), 0.0F);
            QVERIFY(exists(folder / "source-1.wav"));
        }
    }

    void aBoxInNoiseIsAnExampleAndSoIsASource()
    {
        const RecordingPtr noisy = played({{bell.hz, 10}, drum}, 0.1F);
        const Area box{{notesRateHz / 2, notesRateHz}, 1000, 3600, {0}};
        const Document boxed = separate(Document(noisy), {box}).withSourceCount(1);
        for (const SavedSound& sound :
             {learnSound("bell", {{noisy, box}}), soundOf(withName(boxed, 1, "bell"), 1)}) {
            const Document document = searched(m_mixture, {sound});
            QCOMPARE_GT(qualityDb(document, "bell", bell), cleanDb);
        }
        QVERIFY_THROWS_EXCEPTION(SettingsError, soundOf(boxed, restId));
        QVERIFY_THROWS_EXCEPTION(SettingsError, learnSound("nothing", {{played({})}}));
    }

    void aSoundAboveTheRecordingsBandIsAbsent()
    {
        const RecordingPtr high = played({{10'000, 0.5}}, 0, 96'000, 1);
        const SavedSound bat = learnSound("bat", {{high, {{0, 96'000}, 9000, 40'000, {0}}}});
        const Document document = searched(m_mixture, {bat});
        QCOMPARE(energyOf(stemOf(document, sourceNamed(document, "bat"), {0, m_mixture->length()})),
                 0.0);
    }

    void aSearchReusesTheNamedSourceAndSavesAsAProject()
    {
        const Scratch folder;
        save(*m_mixture, folder / "mixture.wav");
        const RecordingPtr recording = readRecording(folder / "mixture.wav");
        const Area whole = Area::wholeOf(*recording);
        const Document blind = searched(recording, {});
        const SourceId id = blind.freeId();
        const Document document =
            followHints(withSounds(withName(blind, id, "bell"), {m_bell, m_bell}, whole));
        QCOMPARE(document.steps().size(), 2U);
        QCOMPARE(sourceNamed(document, "bell"), id);
        QCOMPARE_GT(qualityDb(document, "bell", bell), cleanDb);
        QCOMPARE(withSounds(document, {m_bell}, whole).steps().size(), 2U);

        saveProject(document, folder / "found.stemma");
        const Document opened = openProject(folder / "found.stemma");
        QVERIFY(opened.sources() == document.sources());
        QVERIFY(opened.steps().back().analysed->sounds == std::vector(2, m_bell));
    }

    void followsTheSettings()
    {
        Settings settings;
        settings.cut.sources = 4;
        QCOMPARE(searched(m_mixture, {m_bell}, settings).sources().size(), 4U);
        settings = Settings::of(Preset::Paper);
        settings.components.iterations = 60;
        settings.components.cellsInMemory = 40'000;
        QCOMPARE_GT(qualityDb(searched(m_mixture, {m_bell}, settings), "bell", bell), cleanDb);
        settings.components.count = 1;
        QCOMPARE(searched(m_mixture, {m_bell}, settings).sources().size(), 2U);
    }

    void theFileKeepsTheSoundAndRefusesFaults()
    {
        const Scratch folder;
        const auto path = folder / "bell.sound";
        saveSound(m_bell, path);
        QVERIFY(openSound(path) == m_bell);
        const Archive whole = readArchive(path);
        const auto refusalWith = [&](const char* file, const std::string& bytes) {
            Archive changed = whole;
            changed[file] = bytes;
            writeArchive(changed, path);
            return refusalOf(path);
        };
        QVERIFY(refusalWith("sound.json", R"({"format": "stemma sound", "version": 3})")
                    .contains("newer Stemma"));
        QVERIFY(refusalWith("sound.json", "{").contains("cannot be parsed"));
        QVERIFY(refusalWith("example-1.npy", toNpy(Matrix(1, 1))).contains("an array is not"));
        const Matrix broken(1, m_bell.takes[0].samples.columns(), NAN);
        QVERIFY(refusalWith("example-1.npy", toNpy(broken)).contains("absurd"));
        saveBytes(bytesOf(path).left(500), path);
        QVERIFY(refusalOf(path).contains("bell.sound: is damaged"));
        QVERIFY(refusalOf(folder / "none.sound").contains("cannot be opened"));
    }
};

STEMMA_TEST(SoundsTest)
#include "SoundsTest.moc"
