#include "core/methods/nmf/Nmf.h"
#include "core/base/Parallel.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Registry.h"
#include "tests/support/Sounds.h"

#include <hwy/targets.h>

using namespace stemma;
using namespace stemma::test;

namespace {

Matrix randomData(Index frames, Index bins)
{
    Matrix data = noise(frames, bins);
    for (float& value : data.cells()) {
        value = std::max(0.0F, 3 * value + 1);
    }
    return data;
}

double modelAt(const Factors& factors, Index frame, Index bin)
{
    double sum = 0;
    for (Index k = 0; k < factors.bases.rows(); ++k) {
        sum += static_cast<double>(factors.activations(frame, k)) * factors.bases(k, bin);
    }
    return sum;
}

/// Murai et al., eq. 4 for the bases or eq. 5 for the activations.
void updatePlainly(const Matrix& data, Factors& factors, bool bases)
{
    const Factors before = factors;
    const Index own = bases ? data.columns() : data.rows();
    const Index others = bases ? data.rows() : data.columns();
    for (Index k = 0; k < factors.bases.rows(); ++k) {
        for (Index i = 0; i < own; ++i) {
            double numerator = 0;
            double denominator = 0;
            for (Index j = 0; j < others; ++j) {
                const auto [frame, bin] = bases ? std::pair(j, i) : std::pair(i, j);
                const double other = bases ? before.activations(j, k) : before.bases(k, j);
                numerator += other * data(frame, bin) / modelAt(before, frame, bin);
                denominator += other;
            }
            (bases ? factors.bases(k, i) : factors.activations(i, k)) *=
                static_cast<float>(numerator / denominator);
        }
    }
}

double plainDivergence(const Matrix& data, const Factors& factors)
{
    double sum = 0;
    for (Index frame = 0; frame < data.rows(); ++frame) {
        for (Index bin = 0; bin < data.columns(); ++bin) {
            const double value = data(frame, bin);
            const double model = modelAt(factors, frame, bin);
            sum += (value > 0 ? value * std::log(value / model) : 0) - value + model;
        }
    }
    return sum;
}

void addTargetRows()
{
    QTest::addColumn<qint64>("target");
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        QTest::newRow(hwy::TargetName(target)) << qint64{target};
    }
}

// Floats carry 7 digits, and sums over a hundred terms in another order lose two of them.
constexpr double rounding = 2e-5;

} // namespace

class NmfTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void matchesScikitLearnFromTheSameStart()
    {
        const Fixture fixture("nmf");
        const NmfResult result =
            factorise(fixture.matrix("data"),
                      {fixture.matrix("startActivations"), fixture.matrix("startBases")},
                      {static_cast<int>(fixture.number("iterations")), Solver::Plain});
        const Factors expected{fixture.matrix("activations"), fixture.matrix("bases")};
        QCOMPARE_LT(relativeError(result.factors.bases.cells(), expected.bases.cells()), rounding);
        QCOMPARE_LT(relativeError(result.factors.activations.cells(), expected.activations.cells()),
                    rounding);
        COMPARE_NEAR(result.divergence / fixture.number("divergence"), 1, rounding);
    }

    void everyTargetFollowsThePlainFormula_data() { addTargetRows(); }
    void everyTargetFollowsThePlainFormula()
    {
        QFETCH(qint64, target);
        hwy::SetSupportedTargetsForTest(target);
        // Sizes on, under and over the edges of tiles, panels and blocks.
        for (const auto& [frames, bins, components] : {std::array{2, 3, 1},
                                                       {48, 96, 4},
                                                       {49, 101, 7},
                                                       {5, 23, 13},
                                                       {131, 47, 26},
                                                       {65, 1170, 5}}) {
            const Matrix data = randomData(frames, bins);
            Factors expected = randomFactors(frames, bins, components, 7);
            const NmfResult result = factorise(data, expected, {3, Solver::Plain});
            for (int half = 0; half < 6; ++half) {
                updatePlainly(data, expected, half % 2 == 0);
            }
            QCOMPARE_LT(relativeError(result.factors.bases.cells(), expected.bases.cells()),
                        rounding);
            QCOMPARE_LT(
                relativeError(result.factors.activations.cells(), expected.activations.cells()),
                rounding);
            COMPARE_NEAR(result.divergence, plainDivergence(data, expected),
                         rounding * frames * bins);

            const NmfResult fast = factorise(data, expected, {25, Solver::Accelerated});
            COMPARE_NEAR(fast.divergence, plainDivergence(data, fast.factors),
                         rounding * frames * bins);
        }
    }

    void everyTargetsVectorMathFollowsThePlainFormula_data() { addTargetRows(); }
    void everyTargetsVectorMathFollowsThePlainFormula()
    {
        QFETCH(qint64, target);
        hwy::SetSupportedTargetsForTest(target);
        const Matrix input = randomData(2, 37);
        std::vector<Complex> spectrum;
        std::vector<float> expected;
        for (Index i = 0; i < input.columns(); ++i) {
            spectrum.emplace_back(input(0, i), -input(1, i));
            expected.push_back(
                std::log(std::pow(2 * std::abs(spectrum.back()) + 3 * input(0, i), 0.8F) + 0.5F));
        }
        std::vector<float> values(expected.size());
        addMagnitudes(values, spectrum, 2);
        addScaled(values, input.row(0), 3);
        raiseToPower(values, 0.8F);
        takeLogarithm(values, 0.5F);
        QCOMPARE_LT(relativeError(values, expected), rounding);
        values.back() = -50;
        QCOMPARE(largestMagnitude(values), 50.0F);
        values[5] = 60;
        QCOMPARE(largestMagnitude(values), 60.0F);
    }

    void accelerationBeatsThreeTimesAsManyPlainIterations()
    {
        const Recording& demo = demoAnalysis()->recording();
        const FrameGrid grid(demo.rateHz(), 512, 256);
        const Matrix data =
            squareRoots(magnitudeSpectrogram(demo, grid, {0, 1000}, 250, {{grid.bins(), 0}}));
        const Factors start = randomFactors(data.rows(), data.columns(), 12, 1);
        QCOMPARE_LT(factorise(data, start, {100, Solver::Accelerated}).divergence,
                    factorise(data, start, {300, Solver::Plain}).divergence);
    }

    void theThreadCountChangesNothing()
    {
        const Matrix data = randomData(200, 150);
        const Factors start = randomFactors(200, 150, 9, 3);
        setThreadCount(1);
        const NmfResult one = factorise(data, start, {30, Solver::Accelerated});
        setThreadCount(3);
        const NmfResult three = factorise(data, start, {30, Solver::Accelerated});
        QVERIFY(one.factors.bases == three.factors.bases);
        QVERIFY(one.factors.activations == three.factors.activations);
        QVERIFY(start.bases != randomFactors(200, 150, 9, 4).bases);
    }

    void severalFitsAreIndependentAndAveraged()
    {
        const Matrix data = randomData(30, 40);
        Factors start = randomFactors(30, 40, 7, 3, Start::Sparse);
        const NmfOptions options{.iterations = 10, .fits = 2};
        const NmfResult result = factorise(data, start, options);
        COMPARE_NEAR(result.divergence / plainDivergence(data, result.factors), 1, 1e-4);
        // An update of the activations leaves each frame of a model with the sum of the data.
        double surplus = 0;
        for (Index bin = 0; bin < data.columns(); ++bin) {
            surplus += modelAt(result.factors, 5, bin) - data(5, bin);
        }
        COMPARE_NEAR(surplus, 0, 1e-3);

        start.bases(6, 0) += 1;
        const Matrix bases = factorise(data, start, options).factors.bases;
        QVERIFY(std::ranges::equal(bases.row(2), result.factors.bases.row(2)));
        QVERIFY(!std::ranges::equal(bases.row(3), result.factors.bases.row(3)));
    }

    void fixedBasesKeepTheirValues()
    {
        const Factors start = randomFactors(30, 40, 5, 3);
        const Matrix bases =
            factorise(randomData(30, 40), start, {10, Solver::Accelerated, 2}).factors.bases;
        QVERIFY(std::ranges::equal(bases.row(1), start.bases.row(1)));
        QVERIFY(!std::ranges::equal(bases.row(2), start.bases.row(2)));
    }
};

STEMMA_TEST(NmfTest)
#include "NmfTest.moc"
