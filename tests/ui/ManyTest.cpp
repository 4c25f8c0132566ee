#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/WindowDriver.h"
#include "ui/dialogs/BatchDialog.h"

#include <QAbstractItemModelTester>
#include <QLabel>

using namespace stemma;
using namespace stemma::test;

/// Many events, and many recordings.
class ManyTest : public QObject {
    Q_OBJECT

private slots:
    void eventsFollowTheThresholdAndTheCutAndKeysStepThroughThem()
    {
        WindowDriver ui;
        ui.openDemo();
        const EventTrack& track = ui.workspace.events;
        ui.press("V");
        ui.settle();
        const Events strong = track.events();
        ui.click("eventThreshold");
        WindowDriver::enter("0.3");
        QCOMPARE_GT(track.events().size(), strong.size());

        ui.click(ui.inSpectrogram(marimba));
        ui.press("PgDown, PgDown, PgDown");
        COMPARE_NEAR(ui.workspace.player.positionSeconds(), 1.5, 0.05);
        ui.press("PgUp");
        COMPARE_NEAR(ui.workspace.player.positionSeconds(), 1.0, 0.05);

        ui.press("-, -");
        ui.settle();
        QCOMPARE(std::ranges::count(track.events(), 1, &Event::source), std::ssize(track.events()));
        const Scratch folder;
        ui.exportTo(folder / "",
                    [](QWidget& dialog) { WindowDriver::select(dialog, "content", 3); });
        QCOMPARE_GT(track.events().size(), 0U);
        QCOMPARE(bytesOf(folder / "events.selections.txt").count('\n'),
                 std::ssize(track.events()) + 1);
    }

    void theBatchDialogShowsEachResultAndSkipsWhatIsDone()
    {
        const Scratch folder;
        save(*recordingOf(noise(1, 20'000)), folder / "takes/a/one.wav");
        save(*recordingOf(noise(1, 20'000, 2)), folder / "takes/b/one.wav");
        saveBytes("", folder / "takes/empty.wav");
        WindowDriver ui;
        QStringList summaries;
        QString failure;
        ui.expectDialog([&](QWidget& widget) {
            auto& dialog = dynamic_cast<BatchDialog&>(widget);
            const QAbstractItemModelTester tester(&dialog.run());
            const auto isIdle = [&] { return !dialog.run().worker().isBusy(); };
            dialog.add({textOf(folder / "takes")});
            for (int round = 0; round < 2; ++round) {
                waitUntil(isIdle);
                QTest::mouseClick(dialog.findChild<QWidget*>("start"), Qt::LeftButton);
                waitUntil(isIdle);
                summaries << dialog.findChild<QLabel*>("status")->text();
            }
            failure = dialog.run().index(2, BatchRun::Result).data().toString();
            QTest::keyClick(&dialog, Qt::Key_Escape);
        });
        ui.press("Ctrl+B");
        QCOMPARE(summaries,
                 (QStringList{"3 files, 2 done, 1 failed", "3 files, 2 skipped, 1 failed"}));
        QCOMPARE(failure, "Failed: is empty");
        QCOMPARE_LT(
            sumError(folder / "takes separated/b/one.wav", *recordingOf(noise(1, 20'000, 2))),
            sumTolerance);
    }
};

STEMMA_TEST(ManyTest)
#include "ManyTest.moc"
