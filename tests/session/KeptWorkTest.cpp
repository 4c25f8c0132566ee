#include "core/document/project/Project.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/WorkspaceSteps.h"
#include "ui/session/Words.h"

#include <QDir>
#include <QProcess>
#include <QSysInfo>

#include <sys/syscall.h>
#include <unistd.h>

using namespace stemma;
using namespace stemma::test;

namespace {

std::atomic<bool> hasFlock = true;

std::string nameIn(const std::filesystem::path& project)
{
    return openProject(project).source(1)->style.name;
}

void saveAs(Workspace& workspace, const std::filesystem::path& project)
{
    workspace.saver.saveProject(textOf(project));
    settle(workspace);
}

void open(Workspace& workspace, const QString& path)
{
    workspace.opener.open(path);
    settle(workspace);
}

/// A copy of some work, with the lock of a process that has gone.
QString crashWith(const Document& document)
{
    const QDir folder(Session::dataFolder() + "/recovery");
    folder.mkpath(".");
    const QString copy = folder.filePath("left.stemma");
    saveProject(document, toPath(copy));
    QProcess gone;
    gone.start("true", QStringList());
    const qint64 pid = gone.processId();
    gone.waitForFinished();
    saveBytes(QString("%1\nstemma\n%2\n").arg(pid).arg(QSysInfo::machineHostName()).toUtf8(),
              toPath(copy + ".lock"));
    return copy;
}

/// Another region like the document's, whose activations take 50 MB.
RegionPtr heavyRegionLike(const Document& document)
{
    Region region = *document.steps()[0].region();
    Analysis analysis = *region.analysis;
    const Matrix spectra = analysis.components().spectra();
    analysis.decomposition = analysis.decomposition->grown(
        Components({Matrix(12'500'000 / spectra.rows(), spectra.rows(), 1), spectra}), {}, {});
    region.analysis = std::make_shared<const Analysis>(std::move(analysis));
    return std::make_shared<const Region>(std::move(region));
}

} // namespace

/// In place of the C library's, so that a test can stand on a file system that has no locks.
extern "C" int flock(int descriptor, int operation) noexcept
{
    errno = ENOLCK;
    return hasFlock ? static_cast<int>(syscall(SYS_flock, descriptor, operation)) : -1;
}

/// Other windows, other files and a full memory take no work from the user.
class KeptWorkTest : public QObject {
    Q_OBJECT

    const Scratch m_folder;
    const std::filesystem::path m_project = m_folder / "work.stemma";

    static void onBothFileSystems()
    {
        QTest::addColumn<bool>("locks");
        QTest::addRow("with flock") << true;
        QTest::addRow("without flock") << false;
    }

private slots:
    void cleanup()
    {
        hasFlock = true;
        std::filesystem::remove(m_project);
        QDir(Session::dataFolder()).removeRecursively();
    }

    void anEditMadeWhileAnotherFileLoadsStays()
    {
        Workspace workspace;
        openNoise(workspace, m_folder);
        saveAs(workspace, m_project);
        workspace.opener.open(textOf(m_project));
        workspace.edits.rename(1, "Late");
        settle(workspace);
        QCOMPARE(workspace.session.document().source(1)->style.name, "Late");
    }

    void selectionsThatWaitForTheirTurnAreAllSeparated()
    {
        Workspace workspace;
        openNoise(workspace, m_folder);
        Session::Reading reading{.path = {},
                                 .document = Document(workspace.session.document().recording()),
                                 .isWhole = false};
        workspace.session.begin(reading);
        workspace.analyser.analyse({{0, 4000}, 0, 4000, {}});
        workspace.analyser.analyse({{8000, 12'000}, 0, 4000, {}});
        reading.isWhole = true;
        workspace.session.grow(reading);
        QVERIFY(workspace.analyser.resume());
        settle(workspace);
        QCOMPARE(workspace.session.document().steps().size(), 2U);
    }

    void aStepRemovedWhileItIsRedoneStaysAway()
    {
        Workspace workspace;
        openNoise(workspace, m_folder);
        workspace.analyser.analyse({{0, 4000}, 0, 4000, {}});
        settle(workspace);
        workspace.analyser.setSettings({});
        workspace.analyser.redo();
        workspace.edits.removeStep();
        settle(workspace);
        QCOMPARE(workspace.session.document().steps().size(), 1U);
    }

    void aProjectSavedJustAfterAHintHasItsEffect()
    {
        Workspace workspace;
        openNoise(workspace, m_folder);
        drawHint(workspace, 500);
        saveAs(workspace, m_project);
        QVERIFY(openProject(m_project).steps().at(1).correction.isFollowed);
        QVERIFY(workspace.session.history().isClean());
    }

    void aSaveNeverReplacesWhatAnotherHasSaved_data() { onBothFileSystems(); }
    void aSaveNeverReplacesWhatAnotherHasSaved()
    {
        QFETCH(bool, locks);
        hasFlock = locks;
        Workspace first;
        openNoise(first, m_folder);
        first.edits.rename(1, "Start");
        saveAs(first, m_project);
        const auto time = last_write_time(m_project);
        Workspace second;
        open(second, textOf(m_project));

        // Neither the size nor the time tells, as on a share with a coarse clock.
        first.edits.rename(1, "First");
        saveAs(first, m_project);
        last_write_time(m_project, time);
        second.edits.rename(1, "Other");
        saveAs(second, m_project);
        QCOMPARE(nameIn(m_project), "First");
        QVERIFY(!second.session.history().isClean());
        QVERIFY(namesIn(m_folder / "").filter(".part").isEmpty());

        // A window's own saves never stand in its way, however quickly they follow.
        for (const char* name : {"Second", "Third"}) {
            first.edits.rename(1, name);
            first.saver.saveProject(textOf(m_project));
        }
        settle(first);
        QCOMPARE(nameIn(m_project), "Third");
    }

    void workComesBackAfterACrash_data() { onBothFileSystems(); }
    void workComesBackAfterACrash()
    {
        QFETCH(bool, locks);
        hasFlock = locks;
        Workspace workspace;
        openNoise(workspace, m_folder);
        const QString copy = crashWith(withName(workspace.session.document(), 1, "Unsaved"));
        QCOMPARE(Recovery::abandoned(), QStringList{copy});
        open(workspace, copy);
        QCOMPARE(workspace.session.document().source(1)->style.name, "Unsaved");
        QVERIFY(Recovery::abandoned().isEmpty());
    }

    void twoWindowsThatRestoreOneCopyKeepOneEach()
    {
        Workspace first;
        openNoise(first, m_folder);
        const QString copy = crashWith(withName(first.session.document(), 1, "Unsaved"));
        open(first, copy);
        {
            Workspace second;
            open(second, copy);
            QVERIFY(!second.session.history().isClean());
        }
        QVERIFY(QFile::exists(copy));
    }

    void theHistoryForgetsItsOldestStepsWhenMemoryIsFull()
    {
        Workspace workspace;
        openNoise(workspace, m_folder);
        Session& session = workspace.session;
        std::vector<std::weak_ptr<const Region>> regions;
        for (int step = 0; step < 12; ++step) {
            const RegionPtr region = heavyRegionLike(session.document());
            regions.push_back(region);
            session.addSummary(region, {});
            session.edit("Heavy", session.document().withChanged(
                                      0, [&](Step& heavy) { heavy.analysed = region; }));
        }
        QVERIFY(regions[0].expired());
        QVERIFY(!regions[10].expired());

        // Steps that share their analysis cost next to nothing.
        for (int step = 0; step < 100; ++step) {
            workspace.edits.rename(1, QString::number(step));
        }
        for (int step = 0; step < 101; ++step) {
            session.history().undo();
        }
        QVERIFY(session.document().steps()[0].region() == regions[10].lock());

        // What was saved is out of reach, so no undoing gets back to it.
        session.history().setIndex(0);
        QVERIFY(!session.history().isClean());
    }

    void aRegionThatNoStepLeadsToIsFreed()
    {
        Workspace workspace;
        openNoise(workspace, m_folder);
        workspace.focus.selectBranch(0);
        workspace.analyser.takeApart();
        settle(workspace);
        const std::weak_ptr<const Region> undone = workspace.focus.step()->region();
        workspace.session.history().undo();
        workspace.edits.rename(1, "Other");
        QTRY_VERIFY_WITH_TIMEOUT(undone.expired(), 2000);
    }
};

STEMMA_TEST(KeptWorkTest)
#include "KeptWorkTest.moc"
