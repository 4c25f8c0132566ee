#include "core/base/Parallel.h"
#include "core/output/batch/Batch.h"
#include "tests/support/Encodings.h"
#include "tests/support/Registry.h"

#include <QTest>

#include <mutex>

using namespace stemma;
using namespace stemma::test;

class BatchTurnsTest : public QObject {
    Q_OBJECT

private slots:
    /// Side by side, they would take the memory of all at once.
    void longRecordingsTakeTurnsHoweverSmallTheirFiles()
    {
        const Encodings files;
        const QString options = "-af apad=whole_dur=90 -c:a libopus -compression_level 0";
        const auto stated = files.encode("a.opus", options);
        const auto unstated = files.stream("b.webm", options + " -f webm");
        QCOMPARE_LT(file_size(stated) + file_size(unstated), 1U << 20U);

        Batch batch;
        batch.recipe.area.endSeconds = 2;
        batch.recipe.settings.components.count = 2;
        batch.order.stems = false;
        batch.order.events = true;
        batch.order.options.folder = files / "out";
        std::mutex mutex;
        std::set<std::size_t> atWork;
        std::size_t mostAtWork = 0;
        int done = 0;
        const auto progressOf = [&](std::size_t input) {
            return Progress([&, input](double fraction) {
                const std::scoped_lock lock(mutex);
                if (fraction > 0) {
                    atWork.insert(input);
                }
                mostAtWork = std::max(mostAtWork, atWork.size());
                return true;
            });
        };
        const auto finished = [&](std::size_t input, const BatchOutcome& outcome) {
            const std::scoped_lock lock(mutex);
            atWork.erase(input);
            done += outcome.status == BatchOutcome::Status::Done ? 1 : 0;
        };
        setThreadCount(2);
        batch.run({{stated, "a"}, {unstated, "b"}}, {progressOf, finished});
        QCOMPARE(done, 2);
        QCOMPARE(mostAtWork, 1U);
    }
};

STEMMA_TEST(BatchTurnsTest)
#include "BatchTurnsTest.moc"
