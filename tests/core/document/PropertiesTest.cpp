#include "core/base/Parallel.h"
#include "core/io/audio/AudioReader.h"
#include "core/output/export/Export.h"
#include "core/refine/Separate.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <numbers>
#include <random>

using namespace stemma;
using namespace stemma::test;

namespace {

/// A recording and settings, drawn from a seed.
class Draw {
public:
    explicit Draw(unsigned seed) : m_random(seed)
    {
        rateHz = oneOf({4000, 8000, 11025, 22050, 44100, 48000, 96000, 192'000, 768'000});
        const int channels = oneOf({1, 1, 2, 2, 3, 6, 16});
        const auto length =
            static_cast<Index>(std::pow(60'000.0 / channels, std::sqrt(fraction())));
        samples = noise(channels, length, seed);
        const double turnsPerSample = fraction() / 4;
        const float offset = oneOf({0.0F, 0.0F, 0.0F, 0.3F});
        for (Index channel = 0; channel < channels; ++channel) {
            for (Index sample = 0; sample < length; ++sample) {
                const double tone =
                    std::sin(2 * std::numbers::pi * turnsPerSample * static_cast<double>(sample));
                float& value = samples(channel, sample);
                value = offset + (sample * 7 / length % 2 == 0 ? value : 0) +
                        static_cast<float>(sample * 3 / length == 1 ? 0 : tone / 4);
            }
        }
        settings = Settings::of(oneOf({Preset::Default, Preset::Default, Preset::Paper}));
        settings.components.count = oneOf({1, 2, 5, 13, 24});
        settings.components.iterations = oneOf({1, 7, 25});
        settings.components.seed = static_cast<int>(seed);
        if (fraction() < 0.4) {
            settings.components.windowSamples = oneOf({16, 101, 1000, 4096});
            settings.components.hopSamples = *settings.components.windowSamples / oneOf({2, 3});
        }
        settings.tree.linkage = oneOf({Linkage::WeightedWard, Linkage::Average, Linkage::Complete});
        settings.cut = {oneOf({1, 2, 3, 7}), {}};
    }

    /// At 2 to this power times its level.
    Document separated(int exponent = 0) const
    {
        AudioBlock scaled = samples;
        for (float& sample : scaled.cells()) {
            sample = std::ldexp(sample, exponent);
        }
        const RecordingPtr recording = recordingOf(scaled, rateHz);
        return separate(recording, {settings});
    }

    int oneOf(std::initializer_list<int> values) { return oneOf<int>(values); }

    int rateHz;
    AudioBlock samples;
    Settings settings;

private:
    double fraction() { return static_cast<double>(m_random()) / std::mt19937::max(); }

    template <typename Value>
    Value oneOf(std::initializer_list<Value> values)
    {
        return std::data(values)[m_random() % values.size()];
    }

    std::mt19937 m_random;
};

ExportResult stemsOf(const Document& document, const std::filesystem::path& folder,
                     SampleFormat format = SampleFormat::Float)
{
    return exportStems(document, stemOutputs(document), {folder, format});
}

void addSeeds(unsigned first, unsigned count)
{
    QTest::addColumn<unsigned>("seed");
    for (unsigned seed = first; seed < first + count; ++seed) {
        QTest::addRow("%u", seed) << seed;
    }
}

} // namespace

class PropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void stemsAreFiniteAndAddUpAndLevelChangesNoGrouping_data() { addSeeds(0, 60); }
    void stemsAreFiniteAndAddUpAndLevelChangesNoGrouping()
    {
        QFETCH(unsigned, seed);
        Draw draw(seed);
        const Document document = draw.separated(draw.oneOf({-60, -20, -3, 4, 30}));
        const Scratch folder;
        stemsOf(document, folder / "");
        // A sample that is not finite is read with a warning, which makes this infinite.
        QCOMPARE_LT(sumError(folder / "", *document.recording()), sumTolerance);
        QVERIFY(document.sources() == draw.separated().sources());
    }

    void integerStemsAddUpWithinHalfAStepEachAtOneGain_data() { addSeeds(100, 20); }
    void integerStemsAddUpWithinHalfAStepEachAtOneGain()
    {
        QFETCH(unsigned, seed);
        Draw draw(seed);
        const int bits = draw.oneOf({16, 24});
        const Document document = draw.separated(draw.oneOf({-4, 0, 3}));
        const Scratch folder;
        const ExportResult result =
            stemsOf(document, folder / "", bits == 16 ? SampleFormat::Pcm16 : SampleFormat::Pcm24);
        const AudioBlock input = samplesOf(*document.recording());
        std::vector<double> errors(input.cells().begin(), input.cells().end());
        std::ranges::for_each(errors, [&](double& error) { error *= -result.gain; });
        for (const auto& path : result.paths) {
            std::ranges::transform(errors, samplesOf(*readRecording(path)).cells(), errors.begin(),
                                   std::plus());
        }
        const auto [lowest, highest] = std::ranges::minmax(errors);
        // In half steps; floats near full scale are themselves a quarter of a 24-bit step apart.
        const double floatSlack = std::ldexp(1.0, bits - 24);
        QCOMPARE_LE(std::ldexp(std::max(-lowest, highest), bits),
                    static_cast<double>(result.paths.size()) * (1 + floatSlack));
    }

    void threadsChangeNoByte_data() { addSeeds(200, 12); }
    void threadsChangeNoByte()
    {
        QFETCH(unsigned, seed);
        const Draw draw(seed);
        const Scratch folder;
        std::array<QByteArray, 2> bytes;
        for (const int run : {0, 1}) {
            setThreadCount(1 + 4 * run);
            for (const auto& path : stemsOf(draw.separated(), folder / std::to_string(run)).paths) {
                bytes.at(run) += bytesOf(path);
            }
        }
        QVERIFY(bytes[0] == bytes[1]);
    }
};

STEMMA_TEST(PropertiesTest)
#include "PropertiesTest.moc"
