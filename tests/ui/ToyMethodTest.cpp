#include "core/io/audio/AudioReader.h"
#include "core/methods/Methods.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/SoundServer.h"
#include "tests/support/WindowDriver.h"
#include "ui/style/Theme.h"

#include <format>
#include <numbers>

using namespace stemma;
using namespace stemma::test;

namespace {

/// Two components: the first half of the samples, and the second. No mask could cut so sharply.
class Halves : public Decomposition {
public:
    using Decomposition::Decomposition;

    std::vector<AudioBlock> render(const SoundReader& sound, SampleRange range,
                                   const Mix& mix) const override
    {
        std::vector outputs(mix.gains.rows(), sound.read(range));
        for (Index output = 0; output < mix.gains.rows(); ++output) {
            for (const Index sample : range.indices()) {
                const int group = mix.groupOfComponent[sample < sound.length / 2 ? 0 : 1];
                for (Index channel = 0; channel < outputs[output].rows(); ++channel) {
                    outputs[output](channel, sample - range.begin) *= mix.gains(output, group);
                }
            }
        }
        return outputs;
    }

    DecompositionPtr grown(Components all, std::span<const AddedSound> /*sounds*/,
                           std::span<const Index> /*frames*/) const override
    {
        return std::make_shared<const Halves>(with(std::move(all)));
    }
};

DecompositionPtr halve(const RecordingPtr& recording, const Settings& settings,
                       const Progress& /*progress*/)
{
    const FrameGrid grid = settings.components.grid(recording->rateHz());
    Matrix activations(grid.framesOver({0, recording->length()}).size(), 2);
    for (Index frame = 0; frame < activations.rows(); ++frame) {
        activations(frame, grid.centreSeconds(frame) < recording->seconds() / 2 ? 0 : 1) = 1;
    }
    const Matrix flat(2, grid.bins(), 1 / static_cast<float>(grid.bins()));
    return std::make_shared<const Halves>(Fit{recording, grid, Components({activations, flat})});
}

DecompositionPtr restoreHalves(Fit fit, const Settings& /*settings*/, const SavedParts& /*saved*/)
{
    return std::make_shared<const Halves>(std::move(fit));
}

} // namespace

/// A method that only this file knows of goes all the way through the window.
class ToyMethodTest : public QObject {
    Q_OBJECT

    static constexpr int rateHz = 16'000;
    static constexpr Spot firstTone{0.5, 440};
    static constexpr Spot secondTone{1.5, 3100};

    const Scratch m_folder;
    const SoundServer m_server;
    AudioBlock m_tones{1, 2L * rateHz};
    Settings m_settings;

    void openTones(WindowDriver& ui) const
    {
        ui.analyser.setSettings(m_settings);
        ui.open(m_folder / "tones.wav");
    }

    /// In any twentieth of a second, so that a gap on a busy machine does not matter.
    static double loudestAt(std::span<const float> heard, double hz)
    {
        constexpr std::size_t stretch = Microphone::rateHz / 20;
        double loudest = 0;
        for (std::size_t start = 0; start + stretch <= heard.size(); start += stretch) {
            loudest = std::max(loudest,
                               amplitudeAt(heard.subspan(start, stretch), hz, Microphone::rateHz));
        }
        return loudest;
    }

private slots:
    void initTestCase()
    {
        m_settings.components.method = addMethod({"halves", halve, restoreHalves});
        m_settings.cut.sources = 2;
        for (Index sample = 0; sample < m_tones.columns(); ++sample) {
            const double hz = sample < rateHz ? firstTone.hz : secondTone.hz;
            m_tones(0, sample) = static_cast<float>(
                0.4 * std::cos(2 * std::numbers::pi * hz * static_cast<double>(sample) / rateHz));
        }
        save(*recordingOf(m_tones, rateHz), m_folder / "tones.wav");
    }

    void itDraws()
    {
        WindowDriver ui;
        openTones(ui);
        for (const auto& [spot, component] : {std::pair{firstTone, 0}, {secondTone, 1}}) {
            const Source owner = *ui.document().source(ui.document().ownerOf(component));
            QCOMPARE(owner.components, std::vector{component});
            COMPARE_NEAR(ui.colourAt(spot).hue(), Theme::colourOf(owner).hue(), 10);
            ui.click(ui.inSpectrogram(spot));
            QCOMPARE(ui.focus.sources(), std::set{owner.id});
        }
    }

    void itPlays()
    {
        Microphone microphone;
        WindowDriver ui;
        openTones(ui);
        ui.click(ui.inSpectrogram(secondTone));
        ui.press("M, Home, L, Space");
        const std::vector<float> heard = microphone.listen(2.5);
        QCOMPARE_GT(loudestAt(heard, firstTone.hz), 0.3);
        QCOMPARE_LT(loudestAt(heard, secondTone.hz), 0.01);
    }

    void itExportsAlsoAfterReopening()
    {
        WindowDriver first;
        openTones(first);
        first.exportTo(m_folder / "first");
        first.expectFileDialog(textOf(m_folder / "work.stemma"));
        first.press("Ctrl+S");
        first.settle();
        WindowDriver second;
        second.open(m_folder / "work.stemma");
        second.exportTo(m_folder / "second");

        for (const int half : {0, 1}) {
            AudioBlock expected = m_tones;
            std::ranges::fill(expected.row(0).subspan(half == 0 ? rateHz : 0, rateHz), 0.0F);
            const std::string name = std::format("source-{}.wav", first.document().ownerOf(half));
            for (const char* folder : {"first", "second"}) {
                const AudioBlock stem = samplesOf(*readRecording(m_folder / folder / name));
                QCOMPARE_LT(relativeError(stem.cells(), expected.cells()), sumTolerance);
            }
        }
    }
};

STEMMA_TEST(ToyMethodTest)
#include "ToyMethodTest.moc"
