#include "core/methods/hum/Tracking.h"

#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/dsp/Fft.h"
#include "core/dsp/Rows.h"

#include <cmath>
#include <numbers>

namespace stemma::hum {
namespace {

constexpr float fullTurn = 2 * std::numbers::pi_v<float>;
/// In knots to either side, twice over. The harmonics' amplitudes are means over this reach.
constexpr Index steadyReach = 14;

/// One harmonic of one channel through time, as its real and its imaginary row.
Matrix courseOf(const Harmonics& harmonics, Index column)
{
    Matrix course(2, harmonics.rows());
    for (Index knot = 0; knot < harmonics.rows(); ++knot) {
        course(0, knot) = harmonics(knot, column).real();
        course(1, knot) = harmonics(knot, column).imag();
    }
    return course;
}

Matrix blurred(const Matrix& rows, Index reach)
{
    return smoothed(smoothed(rows, reach), reach);
}

Matrix powersOf(const Matrix& course)
{
    return columnSums(times(course, course));
}

/// One row: how far each knot can be trusted, as one over the power of what disturbs it. Where a
/// voice passes over a harmonic, the knots before and after decide.
Matrix trustIn(const Matrix& disturbance)
{
    const Matrix near = smoothed(powersOf(disturbance), 1);
    const float usual = quantiles(near, std::array{0.3})(0, 0) + 1e-14F;
    Matrix trust = mapped(near, [=](float power) { return 1 / (std::max(power, 0.0F) + usual); });
    // The ends have only a part of their samples.
    for (const Index knot : {Index{0}, trust.columns() - 2, trust.columns() - 1}) {
        trust(0, knot) *= 1e-3F;
    }
    return trust;
}

struct Steady {
    Matrix amplitudes; ///< As a course.
    Matrix trust;
};

/// It is 0 where it does not stand out from what chance would give.
Steady steadyPartOf(const Matrix& course)
{
    constexpr int rounds = 3;
    constexpr float doubt = 3;
    Steady steady{course, trustIn(course)};
    Matrix sums;
    for (int round = 0; round < rounds; ++round) {
        sums = mapped(blurred(steady.trust, steadyReach),
                      [](float sum) { return std::max(sum, 1e-20F); });
        steady.amplitudes =
            withRepeated(blurred(times(course, steady.trust), steadyReach), sums, std::divides());
        steady.trust = trustIn(difference(course, steady.amplitudes));
    }
    // A mean's variance is one over the sum of its weights.
    const Matrix standing = blurred(times(powersOf(steady.amplitudes), sums), steadyReach);
    steady.amplitudes =
        times(steady.amplitudes, mapped(standing, [](float ratio) {
                  return std::max(1 - doubt / (2 * steadyReach * ratio + 1e-9F), 0.0F);
              }));
    return steady;
}

/// For each knot, by how many hertz the mains lies above its usual frequency. It is the path
/// through all drifts along which the harmonics add up best, and it changes slowly.
std::vector<double> driftsOf(const Harmonics& harmonics, Index count)
{
    constexpr Index hop = 5;
    constexpr Index reach = 12;
    constexpr Index drifts = 61;
    constexpr float stepHz = 0.02F;
    constexpr float stepCost = 0.3F;
    const Index moments = Range{0, harmonics.rows()}.chunkCount(hop);
    constexpr Index steady = drifts / 2;
    const auto hzOf = [](Index drift) { return stepHz * static_cast<float>(drift - steady); };
    Matrix scores(moments, drifts);
    for (Index column = 0; column < harmonics.columns(); ++column) {
        const Matrix trust = trustIn(courseOf(harmonics, column));
        Table<Complex> turns(drifts, 2 * reach + 1);
        for (Index cell = 0; Complex& turn : turns.cells()) {
            const auto [drift, knot] = std::div(cell++, turns.columns());
            turn = std::polar(std::sin(fullTurn / 4 * static_cast<float>(knot + 1) / (reach + 1)),
                              -fullTurn * hzOf(drift) *
                                  static_cast<float>((column % count + 1) * knot) /
                                  MainsPhase::knotsPerSecond);
        }
        parallelFor(moments, [&](Index moment) {
            const Range knots = Range{0, 1}.shifted(moment * hop).widened(reach);
            std::vector<Complex> values(knots.size());
            for (const Index knot : knots.intersection({0, harmonics.rows()}).indices()) {
                values[knot - knots.begin] = harmonics(knot, column) * std::sqrt(trust(0, knot));
            }
            for (Index drift = 0; drift < drifts; ++drift) {
                // Over 1 only where the knots agree, and far over it where they nearly all do.
                const float agreement = std::norm(std::transform_reduce(
                    values.begin(), values.end(), turns.row(drift).begin(), Complex()));
                scores(moment, drift) += agreement / reach;
            }
        });
    }
    Table<Index> before(moments, drifts);
    for (Index moment = 1; moment < moments; ++moment) {
        const float best = std::ranges::max(scores.row(moment - 1));
        for (Index drift = 0; drift < drifts; ++drift) {
            const auto gain = [&](Index from) {
                return scores(moment - 1, from) -
                       stepCost * static_cast<float>((from - drift) * (from - drift));
            };
            before(moment, drift) = std::ranges::max(
                Range{drift, drift + 1}.widened(4).intersection({0, drifts}).indices(), {}, gain);
            scores(moment, drift) += gain(before(moment, drift)) - best;
        }
    }
    Matrix path(1, harmonics.rows());
    Index drift =
        std::ranges::max_element(scores.row(moments - 1)) - scores.row(moments - 1).begin();
    for (Index moment = moments - 1; moment >= 0; drift = before(moment--, drift)) {
        for (const Index knot : Range{0, path.columns()}.chunk(moment, hop).indices()) {
            path(0, knot) = hzOf(drift);
        }
    }
    return {std::from_range, blurred(path, hop).cells()};
}

/// Moves the phase by what all harmonics agree that it is still off.
void refine(MainsPhase& phase, Harmonics& harmonics, Index count, Index highest)
{
    constexpr Index reach = 3;
    std::vector<Matrix> votes(harmonics.columns(), Matrix(2, phase.knots()));
    parallelFor(harmonics.columns(), [&](Index column) {
        const Index number = column % count + 1;
        if (number > highest) {
            return;
        }
        const auto [amplitudes, trust] = steadyPartOf(courseOf(harmonics, column));
        for (Index knot = 0; knot < phase.knots(); ++knot) {
            const Complex steady(amplitudes(0, knot), amplitudes(1, knot));
            const float weight = static_cast<float>(number) * trust(0, knot);
            votes[column](0, knot) = weight * (harmonics(knot, column) * std::conj(steady)).imag();
            votes[column](1, knot) = weight * static_cast<float>(number) * std::norm(steady);
        }
    });
    const Matrix sums =
        blurred(std::ranges::fold_left(votes, Matrix(2, phase.knots()),
                                       [](Matrix sum, const Matrix& vote) {
                                           return combined(std::move(sum), vote, std::plus());
                                       }),
                reach);
    for (Index knot = 0; knot < phase.knots(); ++knot) {
        // Where little speaks for a move, the phase stays.
        const float radians =
            std::clamp(sums(0, knot) / (std::abs(sums(1, knot)) + 30), -0.3F, 0.3F);
        phase.cycles[knot] += radians / fullTurn;
        for (Index column = 0; column < harmonics.columns(); ++column) {
            harmonics(knot, column) *=
                std::polar(1.0F, -radians * static_cast<float>(column % count + 1));
        }
    }
}

} // namespace

std::pair<MainsPhase, Harmonics> track(const Recording& recording, double mainsHz,
                                       const Progress& progress)
{
    constexpr Index guides = 7;
    constexpr Index mostHarmonics = 80;
    const Index count =
        std::min(mostHarmonics, static_cast<Index>(0.48 * recording.rateHz() / mainsHz));
    MainsPhase phase{recording.rateHz(), std::vector<double>(MainsPhase::knotsFor(recording))};
    requireMemory(2.0 * sizeof(Complex) *
                      static_cast<double>(phase.knots() * count * recording.channels()),
                  recording.path());
    const auto follow = [&](const std::vector<double>& drifts) {
        for (Index knot = 1; knot < phase.knots(); ++knot) {
            phase.cycles[knot] =
                phase.cycles[knot - 1] + (mainsHz + drifts[knot - 1]) / MainsPhase::knotsPerSecond;
        }
    };
    // At any level, so that no square vanishes or overflows.
    const auto measured = [&](Index harmonics) {
        Harmonics found = harmonicsOf(recording, phase, harmonics);
        std::ranges::for_each(found.cells(), [&](Complex& value) { value /= recording.peak(); });
        return found;
    };
    follow(std::vector<double>(phase.knots()));
    follow(driftsOf(measured(guides), guides));
    progress.report(0.4);
    Harmonics harmonics = measured(count);
    // The low harmonics first, whose phase is not yet off by much.
    for (const Index highest : {5, 12, 30}) {
        progress.report(0.7);
        refine(phase, harmonics, count, highest);
    }
    parallelFor(harmonics.columns(), [&](Index column) {
        const Matrix steady = steadyPartOf(courseOf(harmonics, column)).amplitudes;
        for (Index knot = 0; knot < phase.knots(); ++knot) {
            harmonics(knot, column) = recording.peak() * Complex(steady(0, knot), steady(1, knot));
        }
    });
    return {std::move(phase), std::move(harmonics)};
}

} // namespace stemma::hum
