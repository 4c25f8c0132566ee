#include "core/document/project/LinkageTable.h"
#include "core/dsp/Demo.h"
#include "core/dsp/VectorMath.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/files/Archive.h"
#include "core/io/files/Npy.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Notes.h"
#include "tests/support/Programs.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <QJsonArray>

using namespace stemma;
using namespace stemma::test;

class CommandLineTest : public QObject {
    Q_OBJECT

    Outcome run(const QString& arguments) const { return runIn(m_scratch, STEMMA_CLI, arguments); }

    Scratch m_scratch;
    const Demo m_demo = synthesiseDemo();

private slots:
    void initTestCase()
    {
        save(*m_demo.mixture, m_scratch / "demo.wav");
        save(*recordingOf(noise(2, 20000), 48000), m_scratch / "short.wav");
        for (std::size_t sound = 0; sound < m_demo.sounds.size(); ++sound) {
            save(*m_demo.sounds[sound], m_scratch / ("true/" + std::to_string(sound) + ".wav"));
        }
        saveBytes("", m_scratch / "empty.wav");
        saveBytes("This is a shopping list, not a recording.", m_scratch / "text.wav");
    }

    void separatesAndEvaluates()
    {
        const Outcome separated = run("separate demo.wav -o stems --sources 3 --json");
        QCOMPARE(separated.status, 0);
        QCOMPARE(separated.errors, "");
        QCOMPARE(separated.json()["sources"].toInt(), 3);
        QCOMPARE(separated.json()["divergence"].toDouble(),
                 demoAnalysis()->decomposition->divergence);
        const QJsonObject seconds = separated.json()["seconds"].toObject();
        QCOMPARE_GT(seconds["total"].toDouble(), seconds["nmf"].toDouble(qInf()));
        QCOMPARE(namesIn(m_scratch / "stems"),
                 (QStringList{"source-1.wav", "source-2.wav", "source-3.wav"}));
        QCOMPARE_LT(sumError(m_scratch / "stems", *m_demo.mixture), sumTolerance);

        const QString evaluate = "evaluate --mixture demo.wav --references true --estimates stems";
        const QJsonObject scores = run(evaluate + " --merge --json").json();
        QCOMPARE(scores["sources"].toArray().size(), 3);
        QCOMPARE_GT(scores["mean"].toObject()["sdr_improvement"].toDouble(), 12.0);
        QVERIFY(run(evaluate).output.contains("0.wav <- source-"));
    }

    void gainsMakeTheRemixAndTheCleanedCopy()
    {
        const QString separate = "separate demo.wav --sources 3 --method nmf --components 12 ";
        QCOMPARE(run(separate + "-o parts --gain source-2=-6 --cleaned-copy less.wav").status, 0);
        QCOMPARE(run(separate + "-o mixed --gain source-2=-6").status, 0);
        AudioBlock wanted = samplesOf(*m_demo.mixture);
        addScaled(wanted.cells(),
                  samplesOf(*readRecording(m_scratch / "parts/source-2.wav")).cells(),
                  std::pow(10.0F, -6.0F / 20) - 1);
        for (const char* name : {"less.wav", "mixed/remix.wav"}) {
            QCOMPARE_GT(snrDb(samplesOf(*readRecording(m_scratch / name)).cells(), wanted.cells()),
                        60.0);
        }
        for (const char* wrong :
             {"source-2", "source-2=", "=3", "source-2=1,5", "source-2=99", "dog=1"}) {
            QCOMPARE(run(separate + "-o none --gain " + wrong).status, 2);
        }
    }

    void theCountIsEstimatedWithAnyTree()
    {
        const QJsonObject learned = run("separate demo.wav -o learned --json").json();
        const QJsonObject other =
            run("separate demo.wav -o other --distance activation --linkage complete --json")
                .json();
        QCOMPARE(learned["sources"].toInt(), 3);
        QCOMPARE(other["sources"].toInt(), 3);
        QCOMPARE_NE(other["threshold"].toDouble(), learned["threshold"].toDouble());
    }

    void optionsOverrideThePresetInAnyOrder()
    {
        const QJsonObject result = run("separate short.wav -o paper --iterations 7 "
                                       "--mel-floor=-45.5 --preset paper --json")
                                       .json();
        QCOMPARE(result["iterations"].toInt(), 7);
        QCOMPARE(result["window"].toInt(), 4096);
        QCOMPARE(result["threshold"].toDouble(), 0.7);
        QCOMPARE(run("separate short.wav -o five --sources 5 --preset paper --format flac").status,
                 0);
        QCOMPARE(namesIn(m_scratch / "five").last(), "source-5.flac");
    }

    void theSpectralMethodAndItsPresetGiveStems()
    {
        const QJsonObject full =
            run("separate short.wav -o full --method spectral --sources 2 --components 9 "
                "--leave-out timbre,common-fate --point-masks binary --json")
                .json();
        QCOMPARE(full["method"].toString(), "spectral");
        QCOMPARE(full["components"].toInt(), 9);
        QCOMPARE(full["seconds"]["nmf"].toDouble(), 0.0);
        const QJsonObject slides =
            run("separate short.wav -o slides --preset slides --sources 4 --json").json();
        QCOMPARE(slides["components"].toInt(), 4);
        QCOMPARE(namesIn(m_scratch / "slides").last(), "source-4.wav");
    }

    void theBytesDependOnTheSeedAndNotOnTheThreads()
    {
        run("separate demo.wav --sources 2 -o one --threads 1");
        run("separate demo.wav --sources 2 -o three --threads 3");
        run("separate demo.wav --sources 2 -o seeded --seed 1");
        QVERIFY(bytesOf(m_scratch / "one/source-2.wav") ==
                bytesOf(m_scratch / "three/source-2.wav"));
        QVERIFY(bytesOf(m_scratch / "one/source-2.wav") !=
                bytesOf(m_scratch / "seeded/source-2.wav"));
    }

    void aProjectExportsTheSameFiles()
    {
        QCOMPARE(run("separate demo.wav -o direct --start 1 --end 3 --low 200 --high 6000 "
                     "--sources 2 --save-project work.stemma")
                     .status,
                 0);
        QCOMPARE(run("export work.stemma -o later").status, 0);
        QCOMPARE(namesIn(m_scratch / "later"),
                 (QStringList{"rest.wav", "source-1.wav", "source-2.wav"}));
        for (const std::string name : {"/rest.wav", "/source-1.wav", "/source-2.wav"}) {
            QVERIFY(bytesOf(m_scratch / ("later" + name)) ==
                    bytesOf(m_scratch / ("direct" + name)));
        }
        run("export work.stemma -o pair --only source-2");
        run("export work.stemma -o pair --without source-2 --cleaned-copy cleaned.wav");
        QCOMPARE(namesIn(m_scratch / "pair").size(), 2);
        QCOMPARE_LT(sumError(m_scratch / "pair", *m_demo.mixture), sumTolerance);
        QVERIFY(samplesOf(*readRecording(m_scratch / "cleaned.wav")) ==
                samplesOf(*readRecording(m_scratch / "pair/without source-2.wav")));
    }

    void writesIdealStemsAndMatrices()
    {
        QCOMPARE(run("ideal --mixture demo.wav --references true --mask ratio -o ideal").status, 0);
        QCOMPARE(namesIn(m_scratch / "ideal").first(), "ideal 0.wav");
        QCOMPARE_LT(sumError(m_scratch / "ideal", *m_demo.mixture), sumTolerance);

        QCOMPARE(run("separate demo.wav --matrices demo.npz").status, 0);
        const Archive arrays = readArchive(m_scratch / "demo.npz");
        const Components& components = demoAnalysis()->components();
        QCOMPARE(
            fromNpy<float>(arrays.at("bases.npy"), components.bins(), components.count())(40, 7),
            components.spectra()(7, 40));
        QCOMPARE(fromNpy<float>(arrays.at("activations.npy"), components.count(),
                                components.frames())(7, 40),
                 components.activations()(40, 7));
        QVERIFY(fromNpy<double>(arrays.at("linkage.npy"), components.count() - 1, 4) ==
                linkageOf(demoAnalysis()->tree));
    }

    void replacesOnlyWhenAsked()
    {
        QCOMPARE(run("separate short.wav -o again").status, 0);
        const Outcome refused = run("separate short.wav -o again");
        QCOMPARE(refused.status, 1);
        QVERIFY(refused.errors.contains("source-1.wav: already exists"));
        QCOMPARE(run("separate short.wav -o again --overwrite").status, 0);
    }

    void failuresHaveAStatusAndACause_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("message");
        const auto add = [](const char* arguments, int status, const char* message) {
            QTest::newRow(arguments) << status << QByteArray(message);
        };
        add("separate gone.wav -o out", 1, "gone.wav: cannot be opened: No such file");
        add("separate empty.wav -o out", 1, "empty.wav: is empty");
        add("separate text.wav -o out", 1, "text.wav: is not audio");
        add("separate short.wav -o text.wav", 1, "text.wav: cannot be made a folder");
        add("evaluate --mixture short.wav --references true --estimates true", 1, "0.wav: has");
        add("evaluate --mixture demo.wav --references gone --estimates true", 1, "gone: cannot");
        add("export text.wav -o out", 1, "text.wav: is damaged, or not a Stemma project");
        add("separate short.wav -o out --only bird", 2, "no source is called");
        add("separate short.wav -o out --start 9", 2, "time range");
        add("separate short.wav --cleaned-copy c.wav", 2, "needs --without");
        add("separate short.wav --without source-1 --cleaned-copy c.flac", 2, "ends in \".wav\"");
        add("separate short.wav", 2, "--output");
        add("separate short.wav -o out --sources 0", 2, "--sources");
        add("separate short.wav -o out --mel-floor 0.5", 2, "from -200 to -10");
        add("separate short.wav -o out --start 0x1", 2, "plain digits");
        add("separate short.wav -o out --threshold nan", 2, "--threshold");
        add("separate short.wav -o out --sources 2 --threshold 0.5", 2, "excludes");
        add("separate short.wav -o out --window 512 --hop 400", 2, "at most half of the window");
        add("separate short.wav -o out --preset best", 2, "--preset");
        add("separate short.wav -o out --method spectral --leave-out taste", 2, "--leave-out");
    }
    void failuresHaveAStatusAndACause()
    {
        QFETCH(int, status);
        QFETCH(QByteArray, message);
        const Outcome outcome = run(QTest::currentDataTag());
        QVERIFY2(outcome.errors.contains(message), outcome.errors);
        QCOMPARE(outcome.status, status);
        QVERIFY(!std::filesystem::exists(m_scratch / "out"));
    }

    void learnsFindsAndSavesASound()
    {
        const Scratch folder;
        const RecordingPtr mixture = played({bell, drum}, 0.02F);
        const auto status = [&](const char* arguments) {
            return runIn(folder, STEMMA_CLI, arguments).status;
        };
        save(*played({bell}), folder / "example.wav");
        save(*mixture, folder / "with.wav");
        save(*played({drum, reed}, 0.02F), folder / "without.wav");
        QCOMPARE(status("learn example.wav -o bell.sound"), 0);
        QCOMPARE(status("learn example.wav -o bell.sound"), 1);
        QCOMPARE(status("learn example.wav -o bell.wav"), 2);
        QCOMPARE(status("separate with.wav -o one --sounds example.wav"), 1);
        QCOMPARE(status("separate with.wav -o one --sounds bell.sound --save-project p.stemma"), 0);
        QCOMPARE_LT(sumError(folder / "one", *mixture), sumTolerance);
        QCOMPARE(status("export p.stemma --save-sound again.sound"), 2);
        QCOMPARE(status("export p.stemma --only bell --save-sound again.sound"), 0);
        QCOMPARE(status("separate --sounds again.sound with.wav without.wav -o many"), 0);
        QCOMPARE_GT(readRecording(folder / "many/with.wav/bell.wav")->peak(), 0.1F);
        QCOMPARE(readRecording(folder / "many/without.wav/bell.wav")->peak(), 0.0F);
    }
};

STEMMA_TEST(CommandLineTest)
#include "CommandLineTest.moc"
