#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/files/Archive.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Stems.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace stemma;
using namespace stemma::test;

namespace {

void editRecordingOf(const std::filesystem::path& project,
                     const std::function<void(QJsonObject&)>& edit)
{
    Archive archive = readArchive(project);
    QJsonObject manifest = QJsonDocument::fromJson(archive["project.json"].c_str()).object();
    QJsonObject recording = manifest["recording"].toObject();
    edit(recording);
    manifest["recording"] = recording;
    archive["project.json"] = QJsonDocument(manifest).toJson().toStdString();
    writeArchive(archive, project);
}

} // namespace

/// A project finds its recording, and its place in it, whichever FFmpeg reads the file.
class MatchingTest : public QObject {
    Q_OBJECT

    const Encodings m_files;
    const std::filesystem::path m_project = m_files / "work.stemma";

    std::filesystem::path encode(const QString& options = {}) const
    {
        return m_files.make("take.m4a", "-f lavfi -i anoisesrc=r=8000:d=3:seed=1 " + options);
    }

    Document saveWorkOn(const RecordingPtr& recording) const
    {
        Settings settings;
        settings.components.count = 4;
        settings.cut.sources = 2;
        Document document(analyse(recording, settings));
        saveProject(document, m_project);
        return document;
    }

private slots:
    void anotherDecoderMayTrimAndPacketiseDifferently_data()
    {
        QTest::addColumn<Index>("priming");
        QTest::addColumn<Index>("padding");
        QTest::newRow("only other packets") << Index{0} << Index{0};
        QTest::newRow("kept the padding") << Index{0} << Index{576};
        QTest::newRow("kept the priming") << Index{1024} << Index{0};
        QTest::newRow("trimmed more") << Index{-1024} << Index{-100};
    }
    void anotherDecoderMayTrimAndPacketiseDifferently()
    {
        QFETCH(Index, priming);
        QFETCH(Index, padding);
        const RecordingPtr today = readRecording(encode());
        const auto earlier = std::make_shared<Recording>(today->rateHz(), 1, today->origin());
        earlier->append(today->read({-priming, today->length() + padding}));
        earlier->setFileTime(today->fileTime());
        const Document saved = saveWorkOn(earlier);

        const Document opened = openProject(m_project);
        QCOMPARE(warningsOf(*opened.recording()), "");
        QVERIFY(opened.sources() == saved.sources());
        // Further from the ends than the mask network looks.
        const AudioBlock now = stemOf(opened, 1, {10'000, 14'000});
        QCOMPARE_LT(relativeError(now.cells(),
                                  stemOf(saved, 1, {10'000 + priming, 14'000 + priming}).cells()),
                    sumTolerance);
    }

    void newTagsDoNotMatterButNewSoundDoes()
    {
        saveWorkOn(readRecording(encode()));
        encode("-metadata title=Dawn");
        QCOMPARE(refusalOf([&] { openProject(m_project); }), "");
        encode("-af volume=0.5");
        QVERIFY(refusalOf([&] { openProject(m_project); }).contains("has changed"));
    }

    void aFileThatWasReplacedBeforeSavingDoesNotMatch()
    {
        const RecordingPtr recording = readRecording(encode());
        encode("-af volume=0.5");
        saveWorkOn(recording);
        QVERIFY(refusalOf([&] { openProject(m_project); }).contains("has changed"));
    }

    void runsOutOfOrderAreRefused()
    {
        saveWorkOn(readRecording(encode()));
        editRecordingOf(m_project, [](QJsonObject& recording) {
            recording["runs"] = QJsonArray{QJsonArray{0, 500, 9}, QJsonArray{9, 0, 9}};
        });
        QVERIFY(refusalOf([&] { openProject(m_project); }).contains("runs are not in order"));
    }
};

STEMMA_TEST(MatchingTest)
#include "MatchingTest.moc"
