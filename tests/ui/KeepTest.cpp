#include "core/document/project/Project.h"
#include "core/dsp/Demo.h"
#include "core/io/audio/AudioReader.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/WindowDriver.h"
#include "ui/dialogs/Choosers.h"

#include <QCheckBox>
#include <QListWidget>
#include <QProcess>

using namespace stemma;
using namespace stemma::test;

class KeepTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Scratch> m_scratch;

    std::filesystem::path file(const std::string& name) const { return *m_scratch / name; }

    void openAndMute(WindowDriver& ui) const
    {
        ui.open(file("take.wav"));
        ui.click(ui.onSource(2, &SourceRow::mute));
    }

    /// Return gives whatever answer is the default.
    static void expectDefaultAnswer(WindowDriver& ui)
    {
        ui.expectDialog([](QWidget& question) { QTest::keyClick(&question, Qt::Key_Return); });
    }

    void muteAndSave(WindowDriver& ui) const
    {
        openAndMute(ui);
        ui.expectFileDialog(textOf(file("work.stemma")));
        ui.press("Ctrl+S");
        ui.settle();
    }

private slots:
    void init()
    {
        m_scratch = std::make_unique<Scratch>();
        save(*synthesiseDemo().mixture, file("take.wav"), SampleFormat::Pcm24);
    }

    void aSavedProjectOpensWithoutAnalysingAndExportsTheSame()
    {
        WindowDriver first;
        openAndMute(first);
        QVERIFY(first.window.isWindowModified());
        first.expectFileDialog(textOf(file("work 1.2")));
        first.press("Ctrl+S");
        first.exportTo(file("first"));
        QVERIFY(!first.window.isWindowModified());
        QCOMPARE(Choosers::recent().first(), textOf(file("work 1.2.stemma")));

        WindowDriver second;
        connect(&second.analyser, &Analyser::analysed, [] { QFAIL("it analysed again"); });
        second.open(file("work 1.2.stemma"));
        QVERIFY(second.document().sources() == first.document().sources());
        second.exportTo(file("second"));
        QVERIFY(bytesOf(file("first/source-2.wav")) == bytesOf(file("second/source-2.wav")));
    }

    void closingAsksAboutUnsavedWork()
    {
        WindowDriver ui;
        openAndMute(ui);
        ui.expectQuestion("Cancel");
        ui.press("Ctrl+Q");
        QVERIFY(ui.allDialogsCame());
        QVERIFY(ui.window.isVisible());

        ui.expectQuestion("Save");
        ui.expectFileDialog(textOf(file("work.stemma")));
        ui.press("Ctrl+Q");
        waitUntil([&] { return !ui.window.isVisible(); });
        QVERIFY(openProject(file("work.stemma")).source(2)->style.muted);
    }

    void twoWindowsOnOneProjectKeepTheWorkOfBoth()
    {
        WindowDriver first;
        muteAndSave(first);
        WindowDriver second;
        second.open(file("work.stemma"));
        first.workspace.edits.rename(1, "First");
        first.press("Ctrl+S");
        first.settle();

        second.workspace.edits.rename(1, "Second");
        expectDefaultAnswer(second);
        second.press("Ctrl+S");
        second.settle();
        QCOMPARE(openProject(file("work.stemma")).source(1)->style.name, "First");
        waitUntil([&] { return !second.window.isWindowModified(); });
        QCOMPARE(openProject(file("work 2.stemma")).source(1)->style.name, "Second");
        QCOMPARE(second.session.projectPath(), textOf(file("work 2.stemma")));
    }

    void closingKeepsSavedWorkThatAnotherProgramHasReplaced()
    {
        WindowDriver ui;
        muteAndSave(ui);
        saveProject(Document(ui.document().recording()), file("work.stemma"));
        expectDefaultAnswer(ui);
        ui.press("Ctrl+Q");
        waitUntil([&] { return !ui.window.isVisible(); });
        QVERIFY(std::filesystem::exists(file("work 2.stemma")));
        QVERIFY(openProject(file("work 2.stemma")).source(2)->style.muted);
        QVERIFY(openProject(file("work.stemma")).steps().empty());
    }

    void workDoneWhileAnotherFileLoadsIsAskedAbout()
    {
        WindowDriver ui;
        muteAndSave(ui);
        std::filesystem::copy(file("take.wav"), file("next.wav"));
        ui.window.files().open(textOf(file("next.wav")));
        ui.workspace.edits.rename(1, "Late");
        expectDefaultAnswer(ui);
        waitUntil([&] { return ui.session.recording().path() == file("next.wav"); });
        QCOMPARE(openProject(file("work.stemma")).source(1)->style.name, "Late");
    }

    void aMovedRecordingIsAskedFor()
    {
        saveProject(Document(readRecording(file("take.wav"))), file("work.stemma"));
        std::filesystem::rename(file("take.wav"), file("moved.wav"));
        WindowDriver ui;
        ui.expectQuestion("Find It…");
        ui.expectFileDialog(textOf(file("moved.wav")));
        ui.window.files().open(textOf(file("work.stemma")));
        waitUntil([&] { return ui.session.isOpen(); });
        QCOMPARE(ui.session.recording().path(), file("moved.wav"));
    }

    void workIsOfferedBackAfterAKill()
    {
        QProcess victim;
        victim.start(STEMMA_VICTIM, {textOf(file("take.wav"))});
        QVERIFY(victim.waitForReadyRead(60'000));
        QVERIFY(Recovery::abandoned().isEmpty());
        // The promise is that at most the last ten seconds are lost.
        QTest::qWait(10'000);
        victim.kill();
        victim.waitForFinished();

        WindowDriver ui;
        ui.expectQuestion("Restore");
        ui.window.files().offerRecovery();
        ui.settle();
        QVERIFY(ui.session.isOpen());
        QCOMPARE(ui.document().source(1)->style.name, "Unsaved");
        QVERIFY(ui.window.isWindowModified());
    }

    void theRemixAndTheCleanedCopyLeaveOutWhatIsMuted()
    {
        WindowDriver ui;
        openAndMute(ui);
        ui.exportTo(file("out"),
                    [](QWidget& dialog) { WindowDriver::select(dialog, "content", 1); });
        ui.exportTo(file("out"), [](QWidget& dialog) {
            auto* list = dialog.findChild<QListWidget*>();
            for (const int row : {0, 2}) {
                list->setCurrentRow(row);
                QTest::keyClick(list, Qt::Key_Space);
            }
        });
        QCOMPARE(namesIn(file("out")), (QStringList{"remix.wav", "source-2.wav"}));
        QCOMPARE_LT(sumError(file("out"), ui.session.recording()), sumTolerance);

        ui.click(ui.onSource(2, &SourceRow::solo));
        ui.expectFileDialog(textOf(file("clean.wav")));
        ui.press("Ctrl+Shift+E");
        ui.settle();
        const RecordingPtr cleaned = readRecording(file("clean.wav"));
        QCOMPARE(cleaned->origin().format, ui.session.recording().origin().format);
        QCOMPARE_LT(relativeError(samplesOf(*cleaned).cells(),
                                  samplesOf(*readRecording(file("out/remix.wav"))).cells()),
                    sumTolerance);
    }

    void aSelectionExportsAtAnotherDepthWithoutOneSource()
    {
        WindowDriver ui;
        ui.open(file("take.wav"));
        ui.drag(ui.inSpectrogram(1, 500), ui.inSpectrogram(3, 500));
        const Index length = ui.focus.area()->samples.size();
        ui.exportTo(file("out"), [&](QWidget& dialog) {
            // What becomes of the selection behind the dialog changes nothing.
            ui.focus.selectArea(ui.workspace.view.area());
            WindowDriver::select(dialog, "content", 2);
            WindowDriver::select(dialog, "format", 2);
            QTest::keyClick(dialog.findChild<QCheckBox*>(), Qt::Key_Space);
        });
        const auto path = file("out/without source-1.wav");
        QCOMPARE(readRecording(path)->length(), length);
        COMPARE_NEAR(bytesOf(path).size(), 2 * length, 1000);
    }

    void matricesAreExportedUnlessTheirRegionGoesMeanwhile()
    {
        WindowDriver ui;
        ui.open(file("take.wav"));
        ui.expectFileDialog(textOf(file("first.npz")));
        ui.choose("matrices");
        ui.settle();
        QVERIFY(std::filesystem::exists(file("first.npz")));

        QTimer::singleShot(0, this, [&] { ui.workspace.edits.removeStep(); });
        ui.expectFileDialog(textOf(file("second.npz")));
        ui.choose("matrices");
        ui.settle();
        QVERIFY(!std::filesystem::exists(file("second.npz")));
    }

    void replacingStemsAsksFirst()
    {
        WindowDriver ui;
        ui.open(file("take.wav"));
        saveBytes("mine", file("source-1.wav"));
        ui.expectQuestion("Replace");
        ui.exportTo(file(""));
        QVERIFY(ui.allDialogsCame());
        QCOMPARE(readRecording(file("source-1.wav"))->length(), ui.session.recording().length());
    }
};

STEMMA_TEST(KeepTest)
#include "KeepTest.moc"
