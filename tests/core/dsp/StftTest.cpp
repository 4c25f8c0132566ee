#include "core/dsp/Magnitudes.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <numbers>

using namespace stemma;
using namespace stemma::test;

class StftTest : public QObject {
    Q_OBJECT

private slots:
    void theInverseGivesEverySampleBack_data()
    {
        QTest::addColumn<int>("window");
        QTest::addColumn<int>("hop");
        QTest::addColumn<int>("length");
        QTest::newRow("half overlap") << 4096 << 2048 << 10000;
        QTest::newRow("whole hops") << 256 << 64 << 1024;
        QTest::newRow("prime window, uneven hop") << 401 << 93 << 2001;
        QTest::newRow("one sample") << 2048 << 512 << 1;
    }
    void theInverseGivesEverySampleBack()
    {
        QFETCH(int, window);
        QFETCH(int, hop);
        QFETCH(int, length);
        const FrameGrid grid(16000, window, hop);
        const AudioBlock input = noise(1, length);
        const FrameRange frames = grid.framesOver({0, length});
        const SampleRange covered = grid.samplesUnder(frames);
        const AudioBlock padded = recordingOf(input)->read(covered);

        Stft stft(grid);
        std::vector<Complex> spectrum(grid.bins());
        std::vector<float> output(covered.size());
        for (Index frame = 0; frame < frames.end; ++frame) {
            stft.analyse(padded.cells().subspan(frame * hop), spectrum);
            stft.synthesise(spectrum, std::span(output).subspan(frame * hop));
        }
        // A float transform of 4096 points is good to about six digits.
        QCOMPARE_LT(relativeError(std::span(output).subspan(-covered.begin, length), input.cells()),
                    2e-6);
    }

    void windowsFollowTheRate()
    {
        const ComponentSettings paper = Settings::of(Preset::Paper).components;
        QVERIFY(paper.grid(44100) == FrameGrid(44100, 4096, 2048));
        QVERIFY(paper.grid(48000) == FrameGrid(48000, 4096, 2048));
        QVERIFY(paper.grid(96000) == FrameGrid(96000, 8192, 4096));
        QVERIFY(paper.grid(8000) == FrameGrid(8000, 768, 384));
    }

    void channelsInOppositePhaseDoNotCancel()
    {
        const FrameGrid grid(16000, 256, 64);
        AudioBlock sine(2, 2000);
        for (int sample = 0; sample < sine.columns(); ++sample) {
            sine(0, sample) = static_cast<float>(1e-3 * std::sin(std::numbers::pi * sample / 8));
            sine(1, sample) = -sine(0, sample);
        }
        const Matrix magnitudes =
            magnitudeSpectrogram(*recordingOf(sine), grid, {10, 11}, 1, {{grid.bins(), 0}});
        COMPARE_NEAR(magnitudes(0, 16), 1, 1e-5);
        COMPARE_NEAR(magnitudes(0, 20), 0, 1e-5);
    }
};

STEMMA_TEST(StftTest)
#include "StftTest.moc"
