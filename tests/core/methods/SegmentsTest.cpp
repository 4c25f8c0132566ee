#include "core/base/Parallel.h"
#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "core/io/files/Archive.h"
#include "core/methods/learned/Weights.h"
#include "core/methods/points/PitchTracks.h"
#include "core/methods/points/SegmentDecomposition.h"
#include "core/output/display/Shares.h"
#include "core/output/scores/Ceilings.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"
#include "tests/support/Stems.h"

#include <numbers>

using namespace stemma;
using namespace stemma::test;

namespace {

constexpr int rateHz = 8000;

/// Syllables whose pitch never holds still, so that no fixed spectrum fits them.
struct Voice {
    double middleHz;
    double syllableSeconds;
    double glideHertz;

    double pitchAt(double seconds) const
    {
        return middleHz * std::exp2(0.2 * std::sin(2 * std::numbers::pi * glideHertz * seconds));
    }

    double levelAt(double seconds) const
    {
        return std::sqrt(
            std::max(0.0, 0.6 - std::cos(2 * std::numbers::pi * seconds / syllableSeconds)));
    }

    AudioBlock sing(double length) const
    {
        AudioBlock samples(1, std::llround(length * rateHz));
        double phase = 0;
        for (Index sample = 0; sample < samples.columns(); ++sample) {
            const double seconds = static_cast<double>(sample) / rateHz;
            phase += 2 * std::numbers::pi * pitchAt(seconds) / rateHz;
            for (int harmonic = 1; harmonic * middleHz < 3000; ++harmonic) {
                const double ofFormant = harmonic * middleHz / 600;
                samples(0, sample) +=
                    static_cast<float>(0.05 * levelAt(seconds) * std::sin(harmonic * phase) /
                                       (1 + ofFormant * ofFormant));
            }
        }
        return samples;
    }
};

constexpr Voice lowVoice{112, 0.41, 0.83};
constexpr Voice highVoice{215, 0.53, 1.13};

struct Duet {
    explicit Duet(double seconds)
    {
        AudioBlock sum = lowVoice.sing(seconds);
        const AudioBlock high = highVoice.sing(seconds);
        voices = {recordingOf(sum, rateHz), recordingOf(high, rateHz)};
        std::ranges::transform(sum.cells(), high.cells(), sum.cells().begin(), std::plus());
        mixture = recordingOf(sum, rateHz);
    }

    RecordingPtr mixture;
    std::vector<RecordingPtr> voices;
};

const Segments& segmentsOf(const Analysis& analysis)
{
    return dynamic_cast<const SegmentDecomposition&>(*analysis.decomposition).segments;
}

Settings spectral(std::optional<int> sources, Preset preset = Preset::Default)
{
    Settings settings = Settings::of(preset);
    settings.components.method = Method::Spectral;
    settings.cut.sources = sources;
    return settings;
}

} // namespace

class SegmentsTest : public QObject {
    Q_OBJECT

    const Duet m_duet{3};
    const SampleRange m_all{0, m_duet.mixture->length()};
    const AnalysisPtr m_analysis = analyse(m_duet.mixture, spectral(2));
    const Document m_document{m_analysis};

private slots:
    void twoPitchesAreFoundInOneFrame()
    {
        const FrameGrid& grid = m_analysis->grid();
        const Points points(*m_duet.mixture, grid, {grid.bins(), 0}, grid.framesOver(m_all));
        const std::vector<PitchTrack> tracks =
            pitchTracksOf(pitchChances(*m_duet.mixture, points, weights::of(weights::Job::Pitch)));
        int together = 0;
        int found = 0;
        for (Index frame = 3; frame < points.frames().end - 3; ++frame) {
            const double seconds = grid.centreSeconds(frame);
            const auto isTracked = [&](const Voice& voice) {
                return std::ranges::any_of(tracks, [&](const PitchTrack& track) {
                    return track.frames().contains(frame) &&
                           std::abs(track.at(frame).hz() / voice.pitchAt(seconds) - 1) < 0.03;
                });
            };
            if (std::min(lowVoice.levelAt(seconds), highVoice.levelAt(seconds)) > 0.7) {
                ++together;
                found += isTracked(lowVoice) && isTracked(highVoice) ? 1 : 0;
            }
        }
        QCOMPARE_GT(found, 0.75 * together);
    }

    void twoVoicesSeparateByTheirPitch()
    {
        const double withPitch = worstImprovementDb(m_document, m_duet.voices);
        QCOMPARE_GT(withPitch, 7.0);
        QCOMPARE_LT(sumError(m_document, m_all), sumTolerance);
        Settings deaf = spectral(2);
        deaf.components.points.harmonicity = false;
        QCOMPARE_LT(worstImprovementDb(Document(analyse(m_duet.mixture, deaf)), m_duet.voices),
                    withPitch - 2);
    }

    void theTopOfTheTreeIsTheNormalisedCut()
    {
        const Segments& segments = segmentsOf(*m_analysis);
        QCOMPARE_GT(m_analysis->components().count(), 20);
        for (const Source& source : m_document.sources()) {
            QCOMPARE(std::ranges::count(segments.clusters, segments.clusters[source.components[0]]),
                     std::ssize(source.components));
        }
        QCOMPARE(m_document.withSourceCount(9).sources().size(), 9U);
        QCOMPARE_LT(sumError(m_document.withSourceCount(9), m_all), sumTolerance);
    }

    void theCountTunesItself()
    {
        QCOMPARE(analyse(m_duet.mixture, spectral({}))->likelySources, 2);
        QCOMPARE(analyse(m_duet.voices[0], spectral({}))->likelySources, 1);
    }

    void voicesKeepTheirSourceThroughSectionsOnAnyNumberOfThreads()
    {
        const Duet duet(13);
        const int threads = threadCount();
        setThreadCount(3);
        const AnalysisPtr analysis = analyse(duet.mixture, spectral(2));
        setThreadCount(1);
        const AnalysisPtr alone = analyse(duet.mixture, spectral(2));
        setThreadCount(threads);
        QVERIFY(segmentsOf(*analysis).owners == segmentsOf(*alone).owners);
        QCOMPARE_GT(worstImprovementDb(Document(analysis), duet.voices), 7.0);
    }

    void theSlidesGiveExactlyThatManyBinaryClusters()
    {
        const AnalysisPtr analysis = analyse(m_duet.mixture, spectral(3, Preset::Slides));
        QCOMPARE(analysis->components().count(), 3);
        Matrix masks(3, analysis->grid().bins());
        analysis->decomposition->masks(50, std::array{0, 1, 2}, masks);
        QVERIFY(std::ranges::all_of(masks.cells(),
                                    [](float mask) { return mask < 1e-9 || mask == 1; }));
        QCOMPARE_LT(sumError(Document(analysis), m_all), sumTolerance);
    }

    void oddRecordingsGiveStemsThatAddUp()
    {
        for (const AudioBlock& samples : oddSounds()) {
            for (const Settings& settings :
                 {spectral(3), spectral({}), spectral(3, Preset::Slides)}) {
                const Scratch folder;
                const RecordingPtr recording = recordingOf(samples);
                const Document document(analyse(recording, settings));
                saveStems(document, {folder / ""});
                QVERIFY(!settings.cut.sources || namesIn(folder / "").size() == 3);
                QCOMPARE_LT(sumError(folder / "", *recording), sumTolerance);
            }
        }
    }

    void progressOnlyRisesAndCanCancel()
    {
        for (const RecordingPtr& recording :
             {m_duet.mixture, recordingOf(noise(1, 120'000), 4000)}) {
            std::vector<double> seen;
            const Progress untilHalf([&](double fraction) {
                seen.push_back(fraction);
                return fraction < 0.3;
            });
            QVERIFY_THROWS_EXCEPTION(Cancelled, analyse(recording, spectral(2), untilHalf));
            QVERIFY(std::ranges::is_sorted(seen));
            QCOMPARE_LT(seen.back(), 0.7);
        }
    }

    void aHintMovesSegmentsBeyondItsBox()
    {
        // The high voice's first partial, in one syllable.
        const Document next =
            corrected(m_document.withSourceCount(1), {{2, {1400, 2800}, 200, 260}});
        QCOMPARE(next.sources().size(), 2U);
        QCOMPARE_GT(worstImprovementDb(next, m_duet.voices), 5.0);
    }

    void aHintOfSilenceEmptiesItsBox()
    {
        const Document named = withName(m_document, 1, "One");
        const Document next = corrected(named, {{1, {8000, 16'000}, 0, 4000, HintKind::Silent}});
        const SampleRange inside{9000, 15'000};
        QCOMPARE_LT(energyOf(stemOf(next, 1, inside)), 1e-6 * energyOf(stemOf(named, 1, inside)));
        QVERIFY(corrected(next, {}) == named);
    }

    void takingOneVoiceApartKeepsTheOthersSound()
    {
        const Document next =
            separate(m_document,
                     Request::toTakeApart(m_document.steps()[0], m_document.source(2)->components));
        QCOMPARE_GT(next.sources().size(), 2U);
        QCOMPARE_LT(
            relativeError(stemOf(next, 1, m_all).cells(), stemOf(m_document, 1, m_all).cells()),
            sumTolerance);
        QCOMPARE_LT(sumError(next, m_all), sumTolerance);
    }

    void aProjectKeepsTheSegmentsAndRefusesDamagedOnes()
    {
        const Scratch folder;
        save(*m_duet.mixture, folder / "duet.wav");
        const Document saved(analyse(readRecording(folder / "duet.wav"), spectral(2)));
        saveProject(saved, folder / "duet.stemma");
        const Document opened = openProject(folder / "duet.stemma");
        QVERIFY(opened.steps()[0].settings() == spectral(2));
        QVERIFY(stemOf(opened, 2, m_all) == stemOf(saved, 2, m_all));

        Archive archive = readArchive(folder / "duet.stemma");
        std::string& owners = archive.at("region-1/owners.npy");
        owners.replace(owners.size() - 6, 2, "\xFF\xFF");
        writeArchive(archive, folder / "damaged.stemma");
        QVERIFY_THROWS_EXCEPTION(FileError, openProject(folder / "damaged.stemma"));
    }

    void pointingAtAPartialFindsItsVoice()
    {
        const std::vector<SourceScore> scores = scoreSources(m_document, m_duet.voices);
        constexpr double seconds = 0.68;
        for (const auto& [score, voice] :
             {std::pair{scores[0], lowVoice}, {scores[1], highVoice}}) {
            const int segment =
                componentAt(m_document, seconds * rateHz, voice.pitchAt(seconds)).value();
            QCOMPARE(m_document.ownerOf(segment), m_document.sources()[score.estimates[0]].id);
        }
    }
};

STEMMA_TEST(SegmentsTest)
#include "SegmentsTest.moc"
