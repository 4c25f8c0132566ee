#include "core/base/Memory.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <QTest>

using namespace stemma;
using namespace stemma::test;

class MemoryTest : public QObject {
    Q_OBJECT

private slots:
    void theTightestControlGroupCounts_data()
    {
        QTest::addColumn<QByteArray>("groups");
        QTest::addColumn<QByteArrayList>("files");
        QTest::addColumn<int>("left");
        const auto row = [](const char* name, const QByteArray& groups, const QByteArrayList& files,
                            int left) { QTest::newRow(name) << groups << files << left; };
        row("no groups", "", {}, 9000);
        row("a container", "0::/\n", {"memory.max=500"}, 500);
        row("nested", "0::/slice/job/step\n",
            {"slice/memory.max=800", "slice/job/memory.max=300", "slice/job/step/memory.max=max"},
            300);
        row("shared with other processes", "0::/job/step\n",
            {"job/memory.max=800", "job/memory.stat=anon 650\nfile 100\n",
             "job/step/memory.max=400"},
            150);
        row("version 1", "5:cpu,cpuacct:/other\n4:memory:/slurm/job:7\n0::/\n",
            {"memory/memory.limit_in_bytes=9223372036854771712",
             "memory/other/memory.limit_in_bytes=1", "memory/slurm/job:7/memory.limit_in_bytes=700",
             "memory/slurm/job:7/memory.stat=rss 5\ntotal_rss 100\n"},
            600);
        row("version 1 in a container", "4:memory:/docker/abc\n",
            {"memory/memory.limit_in_bytes=250"}, 250);
    }
    void theTightestControlGroupCounts()
    {
        QFETCH(QByteArray, groups);
        QFETCH(QByteArrayList, files);
        QFETCH(int, left);
        const Scratch root;
        saveBytes(groups, root / "proc/self/cgroup");
        for (const QByteArray& file : files) {
            const QByteArrayList pathAndText = file.split('=');
            saveBytes(pathAndText[1], root / "sys/fs/cgroup" / pathAndText[0].toStdString());
        }
        QCOMPARE(memoryLeftInControlGroups(9000, root / ""), left);
    }
};

STEMMA_TEST(MemoryTest)
#include "MemoryTest.moc"
