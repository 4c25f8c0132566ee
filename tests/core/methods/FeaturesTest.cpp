#include "core/methods/features/Features.h"
#include "core/dsp/Bands.h"
#include "core/dsp/Rows.h"
#include "core/methods/features/Periodicity.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <numeric>

using namespace stemma;
using namespace stemma::test;

namespace {

Matrix rowOf(std::initializer_list<float> values)
{
    Matrix row(1, std::ssize(values));
    std::ranges::copy(values, row.cells().begin());
    return row;
}

Index peakOf(std::span<const float> values)
{
    return std::ranges::max_element(values) - values.begin();
}

/// Two seconds in which a tone at 1 kHz sounds at 0.5 s, and one at 3 kHz at 1.5 s.
Outlines twoTonesOn(const FrameGrid& grid)
{
    Factors factors{Matrix(std::llround(2 / grid.hopSeconds()), 2), Matrix(2, grid.bins())};
    for (const int tone : {0, 1}) {
        factors.bases(tone, std::llround((1000 + 2000 * tone) / grid.binWidthHz())) = 1;
        factors.activations(std::llround((0.5 + tone) / grid.hopSeconds()), tone) = 1;
    }
    return outlinesOf(Components(factors), grid);
}

} // namespace

class FeaturesTest : public QObject {
    Q_OBJECT

private slots:
    void rowsAreResampledAndSmoothed()
    {
        const Matrix row = rowOf({4, 8, 0, 6});
        QVERIFY(rebinned(row, std::array{-1.0, 0.5, 1.25, 9.0}) == rowOf({2, 4, 12}));
        QVERIFY(coarsened(row, 3) == rowOf({12, 6}));
        QVERIFY(delayed(row, 2) == rowOf({4, 4, 4, 8}));
        QVERIFY(smoothed(rowOf({3, 9, 0, 6}), 1) == rowOf({6, 4, 5, 3}));
        QVERIFY(quantiles(row, std::array{0.0, 0.7}) == rowOf({0, 6}));
    }

    void autocorrelationsFindAPeriod()
    {
        Matrix clicks(1, 200);
        for (Index step = 0; step < clicks.columns(); step += 10) {
            clicks(0, step) = 1;
        }
        const Matrix lags = autocorrelations(powerSpectra(clicks, 100), 20);
        // Nine of a piece's ten clicks have a successor.
        COMPARE_NEAR(lags(0, 10), 0.9, 1e-5);
        COMPARE_NEAR(lags(0, 9), 0, 1e-5);
    }

    void bandsKeepLowBinsAndTheTotal()
    {
        const Bands bands(6145, 96);
        QCOMPARE(bands.binsOf(95), (Range{95, 96}));
        QCOMPARE_LT(bands.count(), 500);
        QCOMPARE(Bands(6145, 0).count(), 6145);
        const std::vector<float> ones(bands.bins(), 1);
        std::vector<float> sums(bands.count());
        std::vector<float> back(bands.bins());
        bands.sum(ones, sums);
        bands.spread(sums, back);
        QCOMPARE(std::reduce(sums.begin(), sums.end()), 6145.0F);
        QCOMPARE(back, ones);
    }

    void outlinesAreInHertzAndSeconds()
    {
        for (const FrameGrid& grid : {FrameGrid(8000, 512, 170), FrameGrid(48000, 4096, 256),
                                      FrameGrid(192000, 12288, 6144)}) {
            const Outlines outlines = twoTonesOn(grid);
            for (const int tone : {0, 1}) {
                const auto cell = static_cast<double>(peakOf(outlines.spectra.row(tone)));
                const auto step = static_cast<double>(peakOf(outlines.envelopes.row(tone)));
                COMPARE_NEAR(Outlines::hzAt(cell + 0.5), 1000.0 + 2000 * tone, Outlines::cellHz);
                // A hop within a tenth of a step is taken as one step.
                COMPARE_NEAR(step * Outlines::stepSeconds, 0.5 + tone, 0.1 * (0.5 + tone));
            }
        }
    }

    void anHourIsBoundedAndKeepsARareSound()
    {
        const FrameGrid grid(48000, 3072, 1024);
        Factors factors{Matrix(170'000, 2), Matrix(2, grid.bins(), 1)};
        for (Index frame = 0; frame < factors.activations.rows(); ++frame) {
            factors.activations(frame, 0) = 1;
        }
        factors.activations(123'456, 1) = 1;
        const Matrix envelopes = outlinesOf(Components(factors), grid).envelopes;
        QCOMPARE(envelopes.columns(), Outlines::mostSteps);
        COMPARE_NEAR(std::ranges::max(envelopes.row(1)), 1, 1e-5);
    }

    void theOrderWithinAPairDoesNotMatter()
    {
        const Features features =
            directFeatures(outlinesOf(demoAnalysis()->components(), demoAnalysis()->grid()));
        for (int other = 1; other < demoAnalysis()->components().count(); ++other) {
            const Matrix rows =
                features.ofPairs(std::array{ComponentPair{0, other}, ComponentPair{other, 0}});
            QVERIFY(std::ranges::equal(rows.row(0), rows.row(1)));
        }
    }
};

STEMMA_TEST(FeaturesTest)
#include "FeaturesTest.moc"
