#include "core/output/export/Export.h"
#include "core/io/audio/AudioReader.h"
#include "core/output/export/Order.h"
#include "tests/support/Encodings.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <QScopeGuard>

#include <sys/resource.h>

using namespace stemma;
using namespace stemma::test;

class ExportTest : public QObject {
    Q_OBJECT

    const Document m_document{demoAnalysis()};

private slots:
    void aStemIsWhatItsBranchSoundsLikeAlone()
    {
        const Scratch folder;
        const Document muted = withMuted(m_document, 1);
        const SampleRange whole{0, demoAnalysis()->recording().length()};
        const Grouping grouping(muted.steps()[0]);
        const Decomposition& decomposition = *demoAnalysis()->decomposition;
        for (SourceId id = 1; const auto& path : saveStems(muted, {folder / ""}).paths) {
            Mix alone{grouping.groupOfLeaf, Matrix(1, 3)};
            alone.gains(0, std::ranges::find(grouping.sources, id++) - grouping.sources.begin()) =
                1;
            const AudioBlock branch = decomposition.render(*muted.recording(), whole, alone)[0];
            QCOMPARE_LT(relativeError(samplesOf(*readRecording(path)).cells(), branch.cells()),
                        sumTolerance);
        }
        QCOMPARE_LT(sumError(folder / "", demoAnalysis()->recording()), sumTolerance);
    }

    void namesStayTextInsideTheFolder()
    {
        const Scratch folder;
        Document named = m_document.withSourceCount(5).withAssigned({}, 6);
        SourceId id = 0;
        for (const QString& name :
             QStringList{"../Vögel 鳥: 100%", "Rain", "rain", "x" + QString("é").repeated(200)}) {
            named = withName(named, ++id, name.toStdString());
        }
        saveStems(named, {folder / "stems"});
        QCOMPARE(namesIn(folder / "stems"),
                 (QStringList{"Rain.wav", "_._Vögel 鳥_ 100%.wav", "rain 2.wav", "source-5.wav",
                              "x" + QString("é").repeated(99) + ".wav"}));
    }

    void aRangeGivesTheSameSamplesAsTheWhole()
    {
        const Scratch folder;
        const SampleRange range{12345, 50000};
        const auto whole = saveStems(m_document, {folder / "whole"}).paths;
        const auto part =
            saveStems(m_document, {folder / "part", SampleFormat::Float, false, range}).paths;
        for (std::size_t stem = 0; stem < whole.size(); ++stem) {
            QVERIFY(samplesOf(*readRecording(part[stem])) ==
                    readRecording(whole[stem])->read(range));
        }
    }

    void aSourceAndEverythingButItAddUp()
    {
        const Scratch folder;
        exportOutputs(m_document, {stemOutput(m_document, 2)}, {folder / ""});
        exportOutputs(m_document, {outputWithout(m_document, {2})}, {folder / ""});
        QCOMPARE(namesIn(folder / ""), (QStringList{"source-2.wav", "without source-2.wav"}));
        QCOMPARE_LT(sumError(folder / "", demoAnalysis()->recording()), sumTolerance);
    }

    void nothingIsReplacedUnasked()
    {
        const Scratch folder;
        saveBytes("mine", folder / "source-2.wav");
        QVERIFY_THROWS_EXCEPTION(FileExists, saveStems(m_document, {folder / ""}));
        QCOMPARE(namesIn(folder / ""), QStringList{"source-2.wav"});
        saveStems(m_document, {folder / "", SampleFormat::Float, true});
        QCOMPARE_LT(sumError(folder / "", demoAnalysis()->recording()), sumTolerance);
    }

    void theRecordingIsNeverReplaced()
    {
        const Scratch folder;
        save(*recordingOf(noise(1, 3000)), folder / "source-1.wav");
        const Document document(analyse(readRecording(folder / "source-1.wav"), {}));
        QVERIFY_THROWS_EXCEPTION(FileError,
                                 saveStems(document, {folder / ".", SampleFormat::Float, true}));
    }

    void cancellingLeavesEarlierFilesAndNothingElse()
    {
        const Scratch folder;
        saveBytes("mine", folder / "source-1.wav");
        const Progress cancelLate([](double fraction) { return fraction < 0.5; });
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, saveStems(m_document, {folder / "", SampleFormat::Float, true}, cancelLate));
        QCOMPARE(namesIn(folder / ""), QStringList{"source-1.wav"});
        QCOMPARE(bytesOf(folder / "source-1.wav"), "mine");
    }

    void aSourceThatIsAskedForByNameRemovesNoOther()
    {
        const Scratch folder;
        fulfil({{folder / ""}}, m_document);
        fulfil({.options = {folder / "", SampleFormat::Float, true}, .only = {"source-1"}},
               m_document.withSourceCount(1));
        QCOMPARE(namesIn(folder / "").size(), 3);
    }

    void aThousandStemsNeedFewOpenFiles()
    {
        rlimit usual{};
        getrlimit(RLIMIT_NOFILE, &usual);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_NOFILE, &usual); });
        const rlimit few{64, usual.rlim_max};
        setrlimit(RLIMIT_NOFILE, &few);

        // Longer than one block.
        const RecordingPtr recording = recordingOf(Encodings::tones(1, 8000, 9000), 8000);
        const Document document(recording);
        const std::vector outputs(1000, Output{"stem", {1}});
        for (const SampleFormat format : {SampleFormat::Pcm16, SampleFormat::Flac16}) {
            const Scratch folder;
            const Progress cancelLast([](double fraction) { return fraction < 1; });
            QVERIFY_THROWS_EXCEPTION(
                Cancelled, exportOutputs(document, outputs, {folder / "", format}, cancelLast));
            QCOMPARE(namesIn(folder / ""), QStringList());
            const auto paths = exportOutputs(document, outputs, {folder / "", format}).paths;
            QCOMPARE(namesIn(folder / "").size(), 1000);
            QCOMPARE(bytesOf(paths.back()), bytesOf(paths.front()));
            QVERIFY(samplesOf(*readRecording(paths.back())) == samplesOf(*recording));
        }
    }

    void manyTracksAreRenderedInShortBlocks()
    {
        constexpr int count = 1000;
        constexpr int channels = 8;
        std::atomic<bool> fits = true;
        const auto render = [&](SampleRange range) {
            fits = fits && range.size() * count * channels * Index{sizeof(float)} < 256'000'000;
            return std::vector<AudioBlock>(count);
        };
        Tracks{count, 192'000, channels, {0, 400'000}, render}.stream([](int, const AudioBlock&) {},
                                                                      {});
        QVERIFY(fits);
    }

    void integerStemsShareOneGainRatherThanClip()
    {
        const Scratch folder;
        AudioBlock loud = noise(2, 8000);
        std::ranges::for_each(loud.cells(), [](float& sample) { sample *= 8; });
        const Document document = Document(analyse(recordingOf(loud), {})).withSourceCount(2);
        const double gain = saveStems(document, {folder / "", SampleFormat::Pcm16}).gain;
        QCOMPARE_LT(gain, 1.0);
        std::ranges::for_each(loud.cells(),
                              [&](float& sample) { sample *= static_cast<float>(gain); });
        // Half a step for each of the two stems, and the rounding of floats.
        const RecordingPtr sum = recordingOf(loud);
        QCOMPARE_LT(sumError(folder / "", *sum) * sum->peak(), 1.05 / 32768);
    }
};

STEMMA_TEST(ExportTest)
#include "ExportTest.moc"
