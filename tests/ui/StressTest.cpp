#include "tests/support/HastyUser.h"
#include "tests/support/Registry.h"
#include "tests/support/SoundServer.h"
#include "tests/support/WindowDriver.h"

#include <QTest>

using namespace stemma;
using namespace stemma::test;

class StressTest : public QObject {
    Q_OBJECT

    const SoundServer m_server;

private slots:
    void theWindowOutlivesFiveHundredHastyActions()
    {
        HastyUser user(1);
        std::optional<WindowDriver> ui;
        int closings = 0;
        for (int step = 0; step < 500; ++step) {
            if (!ui) {
                ui.emplace(QSize(1280, 720));
                // Nobody is there to answer, so the file that was opened is left aside.
                QObject::disconnect(&ui->workspace.opener, &Opener::workInTheWay, nullptr, nullptr);
            }
            if (user.below(25) > 0) {
                user.act(ui->workspace);
                continue;
            }
            // Whether closing asks anything depends on what has finished by now.
            ui->session.history().setClean();
            if (!ui->workspace.saver.worker().isBusy()) {
                QVERIFY(ui->window.close());
            }
            ui.reset();
            ++closings;
        }
        ui.reset();
        QCOMPARE_GT(closings, 0);
        QCOMPARE_GT(user.soundExports(), 0);
    }
};

STEMMA_TEST(StressTest)
#include "StressTest.moc"
