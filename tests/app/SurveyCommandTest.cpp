#include "tests/support/Programs.h"
#include "tests/support/Registry.h"
#include "tests/support/Sweeps.h"

#include <QTest>

using namespace stemma;
using namespace stemma::test;

class SurveyCommandTest : public QObject {
    Q_OBJECT

private slots:
    void aSearchIsCheckedInASpreadsheetAndLearnsFromIt()
    {
        constexpr int rateHz = 24000;
        const Scratch folder;
        const Sweep other = whistle.varied(1.15, 1.05);
        for (const auto& [name, seed] :
             {std::pair{"20240501_050000.wav", 1U}, {"20240502_060000.wav", 2U}}) {
            save(*recordingOf(sweepsIn(5, rateHz,
                                       {{whistle, 1}, {other, 2}, {whistle, 3}, {other, 4}}, 0.02F,
                                       seed),
                              rateHz),
                 folder / "card" / name);
        }
        save(*recordingOf(noise(1, 8000), 4000), folder / "card/low.wav");
        const auto run = [&](const QString& arguments) {
            return runIn(folder, STEMMA_CLI, arguments);
        };
        const auto rows = [&] { return bytesOf(folder / "out/events.csv").trimmed().split('\n'); };
        const QString search =
            "separate card -o out --sounds wren.sound --only wren --overwrite --write events";

        QCOMPARE(run("learn card/20240501_050000.wav --start 1 --end 1.2 --low 2900 --high 5100 -o "
                     "wren.sound")
                     .status,
                 0);
        const Outcome first = run(search + ",clips");
        QCOMPARE(first.status, 0);
        QVERIFY(first.errors.contains("low.wav: \"wren\" cannot be found in it"));
        QByteArrayList table = rows();
        QCOMPARE(table.size(), 9);
        QVERIFY(table[5].contains(",2024-05-02T06:00:0"));
        QCOMPARE(namesIn(folder / "out/20240502_060000.wav/clips").size(), 4);
        QCOMPARE(bytesOf(folder / "out/events.selections.txt").count("/card/2024"), 8);

        for (const int row : {1, 2, 3, 4}) {
            table[row].replace(",,\r", row % 2 == 1 ? ",yes,\r" : ",No,\r");
        }
        saveBytes("\xEF\xBB\xBF" +
                      table.join('\n').replace(',', ';').replace('.', ',').replace(",wav", ".wav"),
                  folder / "out/events.csv");
        QCOMPARE(run("learn wren.sound --table out/events.csv -o wren.sound").status, 1);
        for (int round = 0; round < 2; ++round) {
            QCOMPARE(
                run("learn wren.sound --table out/events.csv -o wren.sound --overwrite").status, 0);
            QCOMPARE(openSound(folder / "wren.sound").counterExamples.size(), 2U);
            QCOMPARE(run(search).status, 0);
        }
        const QByteArray again = rows().join('\n');
        QCOMPARE(again.count("accepted"), 2);
        QCOMPARE(again.count("rejected"), 2);
        QCOMPARE(again.count("20240502_060000.wav"), 2);

        QCOMPARE(run("separate card/20240502_060000.wav -o songs --sounds wren.sound --only wren "
                     "--write events --join 2")
                     .status,
                 0);
        QCOMPARE(bytesOf(folder / "songs/events.labels.txt").count("wren"), 1);
    }

    void whatIsTypedIntoABatchsTablesIsNeverLost()
    {
        const Scratch folder;
        save(*recordingOf(sweepsIn(5, 16000, {{whistle, 1}, {whistle, 1.5}, {whistle, 4}})),
             folder / "card/a.wav");
        saveSound(soundLike(whistle, 16000), folder / "call.sound");
        const auto search = [&](const QString& options) {
            return runIn(folder, STEMMA_CLI,
                         "separate card -o out --sounds call.sound --only call --write events " +
                             options);
        };
        const auto table = [&] { return bytesOf(folder / "out/events.csv"); };
        const auto type = [&](const QByteArray& was, const QByteArray& is) {
            QByteArray text = table();
            saveBytes(text.replace(text.indexOf(was), was.size(), is), folder / "out/events.csv");
        };
        QCOMPARE(search("--join 1").status, 0);
        QCOMPARE(table().count("call"), 2);
        type(",,\r", ",maybe,\r");
        QVERIFY(search("--skip-existing").errors.contains("\"maybe\", which would be lost"));
        type("maybe", "no");
        QCOMPARE(search("--overwrite").status, 0);
        QCOMPARE(table().count("rejected"), 2);

        type("rejected", "yes");
        saveBytes("Selection\tNotes\n", folder / "out/events.selections.txt");
        QCOMPARE(search("--skip-existing").status, 0);
        QCOMPARE(table().count("accepted"), 1);
        QCOMPARE(table().count("rejected"), 1);
        QCOMPARE(bytesOf(folder / "out/events.selections.txt"), "Selection\tNotes\n");
    }

    void aTableWithoutItsRecordingOrItsLabelSaysSo()
    {
        const Scratch folder;
        saveBytes("file,source,start,end\nlost.wav,wren,1,2\nlost.wav,robin,3,4\n",
                  folder / "t.csv");
        QVERIFY(runIn(folder, STEMMA_CLI, "learn --table t.csv -o owl.sound")
                    .errors.contains("--label: \"robin\", \"wren\""));
        QVERIFY(runIn(folder, STEMMA_CLI, "learn --table t.csv -o wren.sound")
                    .errors.contains("lost.wav: was not found"));
        QCOMPARE(namesIn(folder / ""), QStringList{"t.csv"});
    }
};

STEMMA_TEST(SurveyCommandTest)
#include "SurveyCommandTest.moc"
