#include "core/dsp/Demo.h"
#include "tests/support/Registry.h"
#include "tests/support/WindowDriver.h"

#include <QAbstractItemModelTester>
#include <QMimeData>
#include <QSpinBox>
#include <QTest>

using namespace stemma;
using namespace stemma::test;

/// From opening a recording to saving its stems.
class MainJobTest : public QObject {
    Q_OBJECT

    const Scratch m_folder;
    const RecordingPtr m_mixture = synthesiseDemo().mixture;

private slots:
    void initTestCase()
    {
        save(*m_mixture, m_folder / "scene.wav");
        save(*recordingOf(noise(2, 1'500'000)), m_folder / "long.wav");
    }

    void openCutAssignUndoAndExport()
    {
        WindowDriver ui;
        const QAbstractItemModelTester tester(ui.sources.model());
        ui.open(m_folder / "scene.wav");
        QCOMPARE(ui.sources.model()->rowCount(), 3);
        QVERIFY(ui.notice().startsWith("Found 3 sources"));

        const Step step = *ui.focus.step();
        ui.drag(ui.cutAt(step.cutHeight), ui.cutAt(0.02));
        const Document cut = ui.document();
        QCOMPARE_GT(cut.sources().size(), 3U);
        QCOMPARE(ui.child<QSpinBox>("sourceCount").value(), std::ssize(cut.sources()));
        QCOMPARE(ui.session.history().count(), 1);

        const int leaf = cut.source(1)->components.front();
        ui.drag(ui.onBranch(leaf), ui.onSource(2, &SourceRow::name));
        QVERIFY(ui.document() == cut.withAssigned(std::array{leaf}, 2));
        ui.press("Ctrl+Z");
        QVERIFY(ui.document() == cut);
        ui.press("3");
        QVERIFY(ui.document() == cut.withAssigned(std::array{leaf}, 3));

        ui.doubleClick(ui.onSource(3, &SourceRow::name));
        WindowDriver::enter("Bird & <b>co");
        ui.drag(ui.cutAt(0.02), ui.cutAt(1.05));
        ui.exportTo(m_folder / "stems");
        QCOMPARE(namesIn(m_folder / "stems"), (QStringList{"Bird & _b_co.wav", "source-1.wav"}));
        QCOMPARE_LT(sumError(m_folder / "stems", *m_mixture), sumTolerance);
    }

    void aDroppedFileOpens()
    {
        WindowDriver ui;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(textOf(m_folder / "scene.wav"))});
        QDragEnterEvent enter({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({300, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(ui.window.windowHandle(), &enter);
        QApplication::sendEvent(ui.window.windowHandle(), &drop);
        ui.settle();
        QVERIFY(ui.session.isAnalysed());
        QVERIFY(ui.window.windowTitle().startsWith("scene.wav"));
    }

    void aBadFileIsNamedAndTheWorkStays()
    {
        WindowDriver ui;
        ui.openDemo();
        const Document before = ui.document();
        saveBytes("This is a shopping list, not a recording.", m_folder / "list.wav");
        ui.open(m_folder / "list.wav");
        QVERIFY(ui.notice().contains("list.wav: is not audio"));
        QVERIFY(ui.document() == before);
    }

    void anAnalysisCanBeCancelledReplacedOrClosedOn()
    {
        WindowDriver ui;
        Settings endless;
        endless.components.iterations = 100'000;
        const auto startEndless = [&] {
            ui.analyser.setSettings(endless);
            ui.window.files().open(textOf(m_folder / "long.wav"));
            waitUntil([&] { return ui.analyser.worker().isBusy(); });
        };
        startEndless();
        ui.click("cancel");
        ui.settle();
        QVERIFY(!ui.session.isAnalysed());

        startEndless();
        ui.analyser.setSettings({});
        ui.open(m_folder / "scene.wav");
        QCOMPARE(ui.document().sources().size(), 3U);

        startEndless();
        QVERIFY(ui.window.close());
    }

    void withNoSoundOutputItSaysSo()
    {
        WindowDriver ui;
        ui.openDemo();
        ui.press("Space");
        QVERIFY(ui.notice().startsWith("There is no sound output"));
        QVERIFY(!ui.workspace.player.isPlaying());
    }

    void oneSourceIsSaidAndLayersAreOffered()
    {
        save(*synthesiseDemo().sounds[1], m_folder / "bird.wav");
        WindowDriver ui;
        ui.open(m_folder / "bird.wav");
        QCOMPARE(ui.notice(), "This sounds like one source.");
        ui.click("noticeAction");
        QCOMPARE(ui.document().sources().size(), 3U);
    }
};

STEMMA_TEST(MainJobTest)
#include "MainJobTest.moc"
