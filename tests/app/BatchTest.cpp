#include "core/io/audio/AudioReader.h"
#include "tests/support/Programs.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <QJsonArray>
#include <QTest>

#include <format>
#include <map>

using namespace stemma;
using namespace stemma::test;
namespace fs = std::filesystem;

namespace {

const QString quick = " --components 6 --iterations 10 --sources 2 --write stems,events";

/// A burst of noise over a faint one.
RecordingPtr burst(unsigned seed)
{
    AudioBlock sound = noise(1, 24'000, seed);
    for (Index sample = 0; sample < sound.columns(); ++sample) {
        sound(0, sample) *= Range{8000, 12'000}.contains(sample) ? 1.0F : 0.001F;
    }
    return recordingOf(sound);
}

/// Hidden files and empty folders too.
std::map<fs::path, QByteArray> contentOf(const fs::path& folder)
{
    std::map<fs::path, QByteArray> content;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        content[entry.path().lexically_relative(folder)] =
            entry.is_directory() ? "" : bytesOf(entry);
    }
    return content;
}

int countOf(const Outcome& outcome, const QString& status)
{
    const QJsonArray files = outcome.json()["files"].toArray();
    return static_cast<int>(std::count_if(files.begin(), files.end(), [&](const QJsonValue& file) {
        return file["status"] == status;
    }));
}

} // namespace

class BatchTest : public QObject {
    Q_OBJECT

    Outcome run(const QString& arguments) const
    {
        return runIn(m_scratch, STEMMA_CLI, "separate " + arguments + quick);
    }

    Scratch m_scratch;
    /// Of one run over the whole archive, whose files other tests compare theirs with.
    Outcome m_unbroken{};

private slots:
    void initTestCase()
    {
        for (unsigned number = 0; number < 100; ++number) {
            save(*burst(number),
                 m_scratch / std::format("archive/site {}/take {}.wav", number % 2, number / 2));
        }
        saveBytes("Not a recording.", m_scratch / "archive/site 0/take 25.wav");
        saveBytes("", m_scratch / "archive/site 1/take 7.wav");
        saveBytes("Notes.", m_scratch / "archive/notes.txt");
        saveBytes("Finder's.", m_scratch / "archive/._take.wav");
        m_unbroken = run("archive -o unbroken --json");
    }

    void badFilesAreReportedAndTheRestGoOn()
    {
        QCOMPARE(m_unbroken.status, 1);
        QCOMPARE(countOf(m_unbroken, "done"), 98);
        QVERIFY(m_unbroken.errors.contains("archive/site 0/take 25.wav: is not audio"));
        QVERIFY(m_unbroken.errors.contains("archive/site 1/take 7.wav: is empty"));
        QVERIFY(m_unbroken.errors.endsWith("2 of 100 inputs failed\n"));
        QCOMPARE_LT(sumError(m_scratch / "unbroken/site 1/take 3.wav", *burst(7)), sumTolerance);
        QVERIFY(bytesOf(m_scratch / "unbroken/events.csv")
                    .contains("\r\n\"site 1/take 3.wav\",\"source-1\",0.4"));
    }

    void aKilledRunResumesToTheSameFiles()
    {
        for (const int finished : {5, 20}) {
            QProcess process;
            process.setWorkingDirectory(m_scratch.path());
            process.start(STEMMA_CLI, QProcess::splitCommand(
                                          "separate archive -o resumed --skip-existing" + quick));
            QVERIFY(QTest::qWaitFor(
                [&] { return namesIn(m_scratch / "resumed/site 0").size() > finished; }, 60'000));
            process.kill();
            process.waitForFinished();
        }
        fs::remove(m_scratch / "resumed/site 0/take 0.wav/source-2.wav");
        QCOMPARE_GT(countOf(run("archive -o resumed --skip-existing --json"), "skipped"), 10);
        QVERIFY(contentOf(m_scratch / "resumed") == contentOf(m_scratch / "unbroken"));
    }

    void gnuParallelSharesOneOutputFolder()
    {
        // Every file is given twice, so that processes meet on it.
        const QString files =
            R"("site 0/take 1.wav" "site 0/take 1.wav" "site 1/take 1.wav" "site 1/take 1.wav")";
        const Outcome outcome = runIn(m_scratch, "parallel",
                                      "--will-cite -q -j 4 --wd archive " STEMMA_CLI
                                      " separate {} -o ../common --skip-existing" +
                                          quick + " ::: " + files);
        QVERIFY2(outcome.status == 0, outcome.errors);
        QCOMPARE(outcome.output.count('\n'), 2);
        for (const std::string name : {"site 0/take 1.wav", "site 1/take 1.wav"}) {
            QVERIFY(contentOf(m_scratch / "common" / name) ==
                    contentOf(m_scratch / "unbroken" / name));
            QVERIFY(bytesOf(m_scratch / "common/events.csv").contains(name.c_str()));
        }
    }

    void nothingIsReplacedOrTakenForFinishedUnasked()
    {
        const auto result = m_scratch / "out/one.wav";
        save(*burst(1), m_scratch / "one.wav");
        QCOMPARE(run("one.wav -o out --subfolders").status, 0);
        QVERIFY(run("one.wav -o out --subfolders").errors.contains("one.wav: already exists"));
        save(*burst(2), m_scratch / "one.wav");
        QVERIFY(
            run("one.wav -o out --skip-existing").errors.contains("result of another recording"));

        saveBytes("mine", result / "notes.txt");
        QCOMPARE(runIn(m_scratch, STEMMA_CLI,
                       "separate one.wav -o out --subfolders --overwrite --sources 1")
                     .status,
                 0);
        QCOMPARE(namesIn(result), (QStringList{"events.labels.txt", "events.selections.txt",
                                               "notes.txt", "source-1.wav", "stemma-result.json"}));

        saveBytes("mine", m_scratch / "out/events.csv");
        QVERIFY(
            run("one.wav -o out --skip-existing").errors.contains("events.csv: already exists"));
    }

    void eventsCanBeAddedToAnEarlierRunsStems()
    {
        save(*burst(1), m_scratch / "two.wav");
        runIn(m_scratch, STEMMA_CLI, "separate two.wav -o later --subfolders");
        runIn(m_scratch, STEMMA_CLI, "separate two.wav -o later --skip-existing --write events");
        QVERIFY(bytesOf(m_scratch / "later/events.csv").contains("two.wav"));
        QCOMPARE_LT(sumError(m_scratch / "later/two.wav", *burst(1)), sumTolerance);
    }

    void foldersThatWouldShareAResultAreReported()
    {
        save(*burst(1), m_scratch / "north/0600.wav");
        save(*burst(2), m_scratch / "south/0600.wav");
        const Outcome outcome = runIn(m_scratch, "parallel",
                                      "--will-cite -j 2 " STEMMA_CLI
                                      " separate {} -o sites --skip-existing ::: north south");
        QCOMPARE(outcome.status, 1);
        QVERIFY(outcome.errors.contains("0600.wav: already holds the result of another recording"));
    }

    void resultsStayInsideTheOutputAndAreNotTakenForInputs()
    {
        const Scratch elsewhere;
        save(*burst(1), elsewhere / "far.wav");
        save(*burst(2), m_scratch / "few/near.wav");
        const QString arguments =
            "few " + elsewhere.filePath("far.wav") + " -o few/out --skip-existing --json";
        QCOMPARE(countOf(run(arguments), "done"), 2);
        QCOMPARE(run(arguments).json()["files"].toArray().size(), 2);
        QCOMPARE(namesIn(elsewhere / ""), QStringList{"far.wav"});
        QVERIFY(fs::exists(m_scratch / "few/out" / (elsewhere / "far.wav").relative_path()));
    }

    void tooLittleRoomIsFoundFirst()
    {
        // A FLAC header that declares 2^36 - 1 samples.
        save(*burst(1), m_scratch / "vast.flac", SampleFormat::Flac);
        QByteArray bytes = bytesOf(m_scratch / "vast.flac");
        bytes[21] = static_cast<char>(bytes[21] | 0x0F);
        saveBytes(bytes.replace(22, 4, QByteArray(4, '\xFF')), m_scratch / "vast.flac");
        const Outcome outcome =
            runIn(m_scratch, STEMMA_CLI, "separate vast.flac -o full --subfolders --sources 1000");
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.errors.contains("MB free, but the results need"), outcome.errors);
    }
};

STEMMA_TEST(BatchTest)
#include "BatchTest.moc"
