#include "core/base/Parallel.h"
#include "core/document/Kinds.h"
#include "core/document/project/Project.h"
#include "core/dsp/Rows.h"
#include "core/io/audio/AudioReader.h"
#include "core/methods/layers/LayerNetwork.h"
#include "core/methods/layers/LayerShares.h"
#include "core/output/export/Order.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

using namespace stemma;
using namespace stemma::test;

namespace {

Settings inLayers(std::optional<int> sources)
{
    Settings settings;
    settings.components.count = 60;
    settings.components.countPerFit = 20;
    settings.cut.sources = sources;
    return settings;
}

/// Each step's shares of its first frame, as bands x kinds.
Matrix heardShares(const Recording& recording)
{
    Matrix shares(CellGrid(recording.rateHz()).stepsFor(recording.length()),
                  CellGrid::bands * kindCount);
    hear(recording, [&](const HeardStep& heard) {
        for (Index band = 0; band < CellGrid::bands; ++band) {
            std::ranges::copy(heard.shares(band, 0), &shares(heard.step, band * kindCount));
        }
    });
    return shares;
}

/// As in resources/model/layers/make_fixture.py: a sweep in bursts, over a dense one, with a gap.
RecordingPtr sweeps()
{
    AudioBlock sound(1, 400'000);
    for (const Index sample : Range{0, sound.columns()}.indices()) {
        const auto n = static_cast<double>(sample);
        const double hiss = static_cast<double>(sample * sample % 10'007) / 10'007 - 0.5;
        const double tone = sample / 30'000 % 3 == 1 ? std::sin(0.05 * n + 1e-7 * n * n) : 0;
        sound(0, sample) = sample / 20'000 == 11 ? 0 : static_cast<float>(0.1 * hiss + 0.3 * tone);
    }
    return recordingOf(sound, 48'000);
}

/// Two beeps over a hiss, from the third second on.
std::vector<RecordingPtr> beepsInHiss(int rateHz, double radiansPerSecond = 9000)
{
    AudioBlock hiss = noise(1, 8L * rateHz);
    AudioBlock beeps(1, hiss.columns());
    for (Index sample = 0; sample < hiss.columns(); ++sample) {
        const double seconds = static_cast<double>(sample) / rateHz;
        const bool sounds = (seconds > 3.2 && seconds < 3.7) || (seconds > 6 && seconds < 6.5);
        beeps(0, sample) =
            sounds ? static_cast<float>(0.2 * std::sin(radiansPerSecond * seconds)) : 0;
        hiss(0, sample) /= 5;
    }
    return {recordingOf(hiss, rateHz), recordingOf(beeps, rateHz)};
}

RecordingPtr mixtureOf(const std::vector<RecordingPtr>& sounds)
{
    return recordingOf(combined(samplesOf(*sounds[0]), samplesOf(*sounds[1]), std::plus()),
                       sounds[0]->rateHz());
}

} // namespace

class LayersMethodTest : public QObject {
    Q_OBJECT

    const std::vector<RecordingPtr> m_sounds = beepsInHiss(16'000);
    const Scratch m_folder;
    std::optional<Document> m_document;
    const SampleRange m_all{0, m_sounds[0]->length()};

private slots:
    void initTestCase()
    {
        save(*mixtureOf(m_sounds), m_folder / "beeps.wav");
        m_document = separate(readRecording(m_folder / "beeps.wav"), {inLayers(2)});
    }

    void theNetworkGivesWhatPyTorchGives()
    {
        const Fixture expected("layers");
        const Matrix shares = heardShares(*sweeps());
        const Matrix steps = expected.matrix("steps");
        for (Index row = 0; row < steps.columns(); ++row) {
            QCOMPARE_LT(relativeError(shares.row(static_cast<Index>(steps(0, row))),
                                      expected.matrix("shares").row(row)),
                        0.01);
        }
    }

    void neitherThreadsNorLevelChangeABit()
    {
        const int threads = threadCount();
        const RecordingPtr recording = m_document->recording();
        setThreadCount(1);
        const Matrix alone = heardShares(*recording);
        setThreadCount(3);
        QVERIFY(heardShares(*recordingOf(scaled(samplesOf(*recording), 0x1p-40F))) == alone);
        QVERIFY(stemOf(separate(recording, {inLayers(2)}), 2, m_all) ==
                stemOf(*m_document, 2, m_all));
        setThreadCount(threads);
    }

    void aShareSurvivesItsCode()
    {
        for (const KindShares& shares :
             {KindShares{0.2F, 0.5F, 0.3F}, {1, 0, 0}, {0, 0.01F, 0.99F}}) {
            QCOMPARE_LT(relativeError(sharesOf(codeOf(shares)), shares), 0.02);
        }
    }

    void aRareSoundComesOutOfItsBackgroundAtAnyRate()
    {
        for (const int rateHz : {8000, 44'100, 96'000}) {
            const std::vector<RecordingPtr> sounds = beepsInHiss(rateHz);
            QCOMPARE_GT(worstImprovementDb(separate(mixtureOf(sounds), {inLayers(2)}), sounds),
                        10.0);
        }
    }

    void aSoundAboveWhatTheNetworkHearsComesOutToo()
    {
        const std::vector<RecordingPtr> sounds = beepsInHiss(192'000, 250'000);
        const Document document = separate(mixtureOf(sounds), {inLayers(2)});
        QCOMPARE_GT(worstImprovementDb(document, sounds), 10.0);
        QVERIFY(std::ranges::contains(document.sources(), Kind::Sound, &Source::kind));
    }

    void silenceInFrontChangesLittle()
    {
        std::vector<RecordingPtr> late;
        for (const RecordingPtr& sound : m_sounds) {
            late.push_back(recordingOf(sideBySide({AudioBlock(1, 480'000), samplesOf(*sound)})));
        }
        COMPARE_NEAR(worstImprovementDb(separate(mixtureOf(late), {inLayers(2)}), late),
                     worstImprovementDb(*m_document, m_sounds), 1.0);
    }

    void sourcesHaveKindsThatAnOrderCanName()
    {
        const auto& sources = m_document->sources();
        const auto beeps = std::ranges::find(sources, Kind::Sound, &Source::kind);
        QVERIFY(beeps != sources.end() &&
                std::ranges::contains(sources, Kind::Background, &Source::kind));
        QCOMPARE(beeps->firstSecond, 3);

        fulfil({.options = {m_folder / "kinds"}, .only = {"voice"}}, *m_document);
        QCOMPARE(readRecording(m_folder / "kinds/voice.wav")->peak(), 0.0F);
        fulfil({.options = {m_folder / "kinds"}, .without = {"background"}}, *m_document);
        QCOMPARE_LT(
            relativeError(
                samplesOf(*readRecording(m_folder / "kinds/without background.wav")).cells(),
                stemOf(*m_document, beeps->id, m_all).cells()),
            sumTolerance);
        QVERIFY(sourcesCalled(withName(*m_document, beeps->id, "voice"), "voice") ==
                std::set{beeps->id});
        Settings plain = inLayers(2);
        plain.components.method = Method::Nmf;
        QVERIFY_THROWS_EXCEPTION(
            SettingsError, sourcesCalled(separate(m_document->recording(), {plain}), "voice"));
    }

    void aHintReachesIntoALayerAndIsSaved()
    {
        const SourceId id =
            std::ranges::find(m_document->sources(), Kind::Sound, &Source::kind)->id;
        const SampleRange beep{50'000, 60'000};
        const Document named = withName(*m_document, id, "Beeps");
        const Document hinted = corrected(named, {{id, beep, 0, 8000, HintKind::Silent}});
        QCOMPARE_LT(energyOf(stemOf(hinted, id, beep)), energyOf(stemOf(named, id, beep)) / 4);
        saveProject(hinted, m_folder / "beeps.stemma");
        const Document opened = openProject(m_folder / "beeps.stemma");
        QVERIFY(opened.sources() == hinted.sources());
        QVERIFY(stemOf(opened, id, m_all) == stemOf(hinted, id, m_all));
    }

    void oddRecordingsGiveStemsThatAddUp()
    {
        for (const AudioBlock& samples : oddSounds()) {
            for (const int rateHz : {200, 16'000, 768'000}) {
                Settings settings = inLayers({});
                settings.components.count = rateHz == 200 ? 1 : 7;
                const Document document = separate(recordingOf(samples, rateHz), {settings});
                QCOMPARE_LT(sumError(document.withSourceCount(3), {0, samples.columns()}),
                            sumTolerance);
            }
        }
    }
};

STEMMA_TEST(LayersMethodTest)
#include "LayersMethodTest.moc"
