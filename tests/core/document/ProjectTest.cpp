#include "core/document/project/Project.h"
#include "core/document/Remix.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/files/Archive.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

using namespace stemma;
using namespace stemma::test;
namespace fs = std::filesystem;

namespace {

/// Two steps with unlike settings, and every kind of edit.
Document workOn(const fs::path& path)
{
    save(*recordingOf(noise(2, 40'000)), path);
    const RecordingPtr recording = readRecording(path);
    Settings first;
    first.components.count = 9;
    first.cut.sources = 3;
    Settings second = Settings::of(Preset::Paper);
    second.components.count = 5;
    second.components.iterations = 10;
    return separate(separate(Document(recording), {{{1000, 15'000}, 0, 8000, {0, 1}}, first}),
                    {{{10'000, 39'000}, 300.5, 5000, {1}}, second})
        .withStyle(2, {"Vögel \"鳥\"", -4.5F, true, 0x123456})
        .withAssigned(std::array{0, componentsPerStep + 1}, 7);
}

std::vector<AudioBlock> soundOf(const Document& document)
{
    return renderSources(document, {remixGains(document), gainsOfOnly(document, {7})},
                         {0, document.recording()->length()});
}

QString failureOf(const fs::path& project, const fs::path& recording = {})
{
    return refusalOf([&] { openProject(project, recording); });
}

} // namespace

class ProjectTest : public QObject {
    Q_OBJECT

private slots:
    void itOpensToTheSameSourcesAndSamples()
    {
        const Scratch folder;
        const Document saved = workOn(folder / "take.wav");
        saveProject(saved, folder / "first.stemma");
        const Document opened = openProject(folder / "first.stemma");
        QVERIFY(opened.sources() == saved.sources());
        QVERIFY(soundOf(opened) == soundOf(saved));
        for (const int step : {0, 1}) {
            QVERIFY(opened.steps()[step].settings() == saved.steps()[step].settings());
        }
        saveProject(opened, folder / "second.stemma");
        QVERIFY(bytesOf(folder / "first.stemma") == bytesOf(folder / "second.stemma"));
    }

    void itFindsARecordingThatMovedWithIt()
    {
        const Scratch folder;
        saveProject(workOn(folder / "old/audio/take.wav"), folder / "old/work.stemma");
        fs::rename(folder / "old", folder / "new");
        QCOMPARE(openProject(folder / "new/work.stemma").recording()->path(),
                 folder / "new/audio/take.wav");
    }

    void aMovedOrChangedRecordingIsAskedFor()
    {
        const Scratch folder;
        const auto project = folder / "work.stemma";
        saveProject(workOn(folder / "take.wav"), project);
        fs::rename(folder / "take.wav", folder / "moved.wav");
        QVERIFY_THROWS_EXCEPTION(RecordingNeeded, openProject(project));
        QVERIFY(failureOf(project).endsWith("take.wav: is no longer there"));
        QVERIFY(openProject(project, folder / "moved.wav").recording()->warnings().empty());

        save(*recordingOf(noise(2, 40'000, 2)), folder / "take.wav");
        QVERIFY(failureOf(project).contains("take.wav: has changed"));
        QCOMPARE(openProject(project, folder / "take.wav").recording()->warnings().size(), 1U);
        save(*recordingOf(noise(2, 100)), folder / "short.wav");
        QVERIFY(
            failureOf(project, folder / "short.wav").contains("is not the project's recording"));
    }

    void aWrongManifestIsRefusedWithItsCause_data()
    {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        const auto add = [](const char* from, const char* to, const char* cause) {
            QTest::newRow(cause) << QByteArray(from) << QByteArray(to);
        };
        add(R"("version": 2)", R"("version": 3)", "saved by a newer Stemma");
        add("stemma project", "other", "of another format");
        add(R"("steps": [)", R"("steps": )", "cannot be parsed");
        add(R"("balances": [)", R"("balances": [0.5,)", "an array is not");
        add(R"("clusters": 3)", R"("clusters": 30)", R"("clusters" is out of range)");
        add("\"id\": 1,\n   \"on", "\"id\": 0, \"on", "two steps have one id");
        add(R"("id": 7)", R"("id": 1)", "two sources have one id");
        add(R"(mask": ")", R"(mask": "0)", "needs a newer Stemma, which has");
        add(R"("muted": true)", R"("muted": "yes")", R"("muted" is missing, or of the wrong type)");
    }
    void aWrongManifestIsRefusedWithItsCause()
    {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        const Scratch folder;
        const auto project = folder / "work.stemma";
        saveProject(workOn(folder / "take.wav"), project);
        Archive archive = readArchive(project);
        std::string& manifest = archive["project.json"];
        manifest = QByteArray::fromStdString(manifest).replace(from, to).toStdString();
        writeArchive(archive, project);
        const QString failure = failureOf(project);
        QVERIFY2(failure.contains("work.stemma: ") && failure.contains(QTest::currentDataTag()),
                 qPrintable(failure));
    }

    void damagedBytesAreRefused()
    {
        const Scratch folder;
        const auto project = folder / "work.stemma";
        saveProject(workOn(folder / "take.wav"), project);
        const QByteArray whole = bytesOf(project);
        const qsizetype middle = whole.size() / 2;
        for (const QByteArray& bytes :
             {QByteArray(), whole.first(middle), QByteArray(whole).replace(middle, 4, "oops")}) {
            saveBytes(bytes, project);
            QVERIFY(failureOf(project).contains("work.stemma: is damaged"));
        }
    }
};

STEMMA_TEST(ProjectTest)
#include "ProjectTest.moc"
