#include "core/io/audio/Stems.h"
#include "core/document/Names.h"
#include "core/document/project/Project.h"
#include "core/dsp/Demo.h"
#include "core/io/audio/AudioReader.h"
#include "core/refine/Separate.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Stems.h"

#include <ranges>

using namespace stemma;
using namespace stemma::test;

class StemsTest : public QObject {
    Q_OBJECT

    static Document fromStems(const std::filesystem::path& recording,
                              const std::filesystem::path& folder)
    {
        const RecordingPtr mixture = readRecording(recording);
        Recipe recipe;
        recipe.settings.components.count = 24;
        recipe.settings.components.stems = readStems(folder, *mixture);
        return separate(mixture, recipe);
    }

private slots:
    void stemsAreTheTopOfTheTreeAndWhatTheyLeaveIsASource()
    {
        const Scratch folder;
        const Demo demo = synthesiseDemo();
        save(*demo.mixture, folder / "song.wav");
        save(*demo.sounds[0], folder / "marimba.wav");
        save(*demo.sounds[1], folder / "bird.wav");
        const Document document = fromStems(folder / "song.wav", folder / "");
        const SampleRange part{10'000, 50'000};
        QCOMPARE(document.sources().size(), 3U);
        for (const auto& [name, sound] :
             std::views::zip(std::array{"marimba", "bird", "leftover"}, demo.sounds)) {
            QCOMPARE_GT(snrDb(stemOf(document, sourceNamed(document, name), part).cells(),
                              sound->read(part).cells()),
                        90.0);
        }
        const Document finer = document.withSourceCount(6);
        QCOMPARE_LT(sumError(finer, part), sumTolerance);

        saveProject(finer, folder / "song.stemma");
        QVERIFY(stemOf(openProject(folder / "song.stemma"), 5, part) == stemOf(finer, 5, part));
        std::filesystem::remove(folder / "bird.wav");
        save(*demo.sounds[2], folder / "bird.wav");
        QVERIFY(refusalOf([&] { openProject(folder / "song.stemma"); }).contains("not the stem"));
        std::filesystem::remove(folder / "bird.wav");
        QVERIFY(refusalOf([&] { openProject(folder / "song.stemma"); }).contains("bird.wav"));
    }

    void aStemAtAnotherRateIsConvertedAndOneOfAnotherRecordingRefused()
    {
        const Encodings files(1);
        const RecordingPtr recording = readRecording(files / "tones.wav");
        const RecordingPtr stem =
            readStem(files.encode("stem.wav", "-af pan=stereo|c0=c0|c1=c0 -ar 44100"), *recording);
        QCOMPARE(stem->length(), recording->length());
        QCOMPARE_GT(
            snrDb(stem->read({1000, 90'000}).cells(), recording->read({1000, 90'000}).cells()),
            60.0);
        QVERIFY(refusalOf([&] {
                    readStem(files.encode("short.wav", "-t 0.5"), *recording);
                }).contains("lasts 0.5 s"));

        const Scratch others;
        save(*recordingOf(noise(1, recording->length()), recording->rateHz()),
             others / "drums.wav");
        QVERIFY(refusalOf([&] {
                    fromStems(files / "tones.wav", others / "");
                }).contains("do not add up"));
    }
};

STEMMA_TEST(StemsTest)
#include "StemsTest.moc"
