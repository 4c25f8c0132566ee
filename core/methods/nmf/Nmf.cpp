#include "core/methods/nmf/Nmf.h"

#include "core/base/Parallel.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/nmf/KlKernel.h"

#include <atomic>
#include <cmath>
#include <numeric>
#include <random>

namespace stemma {
namespace {

constexpr double highestMomentum = 0.95;
// A check costs about half an iteration, and a failed one wastes the iterations since the last.
constexpr int iterationsPerCheck = 20;

/// One factor, with the data laid out for updating it.
class Side {
public:
    Side(const PanelMatrix& data, const Matrix& start, bool transpose, Index firstFreeRow)
        : m_data(data), m_factor(start, transpose), m_previous(m_factor), m_saved(m_factor),
          m_panelRowSums(m_factor.panels(), m_factor.rows()), m_firstFreeRow(firstFreeRow)
    {
        restore();
    }

    void update(const Side& other, float momentum)
    {
        if (m_firstFreeRow >= m_factor.rows()) {
            return;
        }
        const Matrix sums = columnSums(other.m_panelRowSums);
        const KlUpdate update{m_data,     other.m_factor, sums.cells(),  m_factor,
                              m_previous, momentum,       m_firstFreeRow};
        // A few long tasks would leave a thread idle.
        constexpr Index fewPanels = 24;
        if (m_factor.panels() < fewPanels && other.m_factor.panels() >= fewPanels) {
            updateInHalves(update);
            return;
        }
        parallelFor(m_factor.panels(), [&](Index panel) {
            AlignedVector<float> numerators(m_factor.panelStride());
            extrapolatePanel(update, panel);
            findNumerators(update, panel, {0, update.other.panels()}, numerators.data());
            finish(update, panel, numerators.data());
        });
    }

    double divergence(const Side& other) const
    {
        std::vector<double> parts(m_factor.panels());
        parallelFor(m_factor.panels(), [&](Index panel) {
            parts[panel] = panelDivergence(m_data, other.m_factor, m_factor, panel);
        });
        return std::accumulate(parts.begin(), parts.end(), 0.0);
    }

    void save() { m_saved = m_factor; }

    /// Goes back to the saved factor, at rest.
    void restore()
    {
        m_factor = m_saved;
        m_previous = m_saved;
        for (Index panel = 0; panel < m_factor.panels(); ++panel) {
            sumPanelRows(m_factor, panel, m_panelRowSums.row(panel));
        }
    }

    const PanelMatrix& factor() const { return m_factor; }

private:
    void updateInHalves(const KlUpdate& update)
    {
        const Index stride = m_factor.panelStride();
        const Range others{0, update.other.panels()};
        AlignedVector<float> numerators(2 * m_factor.panels() * stride);
        std::vector<std::atomic<int>> halvesDone(m_factor.panels());
        for (Index panel = 0; panel < m_factor.panels(); ++panel) {
            extrapolatePanel(update, panel);
        }
        parallelFor(2 * m_factor.panels(), [&](Index task) {
            const Index panel = task / 2;
            findNumerators(update, panel, others.chunk(task % 2, others.chunkCount(2)),
                           &numerators[task * stride]);
            if (++halvesDone[panel] == 2) {
                const auto both = std::span(numerators).subspan(2 * panel * stride, 2 * stride);
                addScaled(both.first(stride), both.last(stride), 1);
                finish(update, panel, both.data());
            }
        });
    }

    void finish(const KlUpdate& update, Index panel, const float* numerators)
    {
        applyNumerators(update, panel, numerators);
        sumPanelRows(m_factor, panel, m_panelRowSums.row(panel));
    }

    const PanelMatrix& m_data;
    PanelMatrix m_factor;
    PanelMatrix m_previous;
    PanelMatrix m_saved;
    Matrix m_panelRowSums;
    Index m_firstFreeRow;
};

/// Nesterov's rising momentum, under a ceiling that falls whenever it overshoots.
class Momentum {
public:
    float next()
    {
        const double following = (1 + std::sqrt(1 + 4 * m_pace * m_pace)) / 2;
        const double momentum = (m_pace - 1) / following;
        m_pace = following;
        return static_cast<float>(std::min(momentum, m_ceiling));
    }

    void backOff()
    {
        m_pace = 1;
        m_ceiling *= 0.8;
    }

private:
    double m_pace = 1;
    double m_ceiling = highestMomentum;
};

double iteratePlain(Side& bases, Side& activations, int iterations, const Progress& progress)
{
    for (int iteration = 0; iteration < iterations; ++iteration) {
        progress.report(iteration, iterations);
        bases.update(activations, 0);
        activations.update(bases, 0);
    }
    return activations.divergence(bases);
}

/// Extrapolation is not monotone, so iterations that made the fit worse are undone.
double iterateAccelerated(Side& bases, Side& activations, int iterations, const Progress& progress)
{
    Momentum momentum;
    double best = activations.divergence(bases);
    for (int iteration = 1; iteration <= iterations; ++iteration) {
        progress.report(iteration - 1, iterations);
        const float push = momentum.next();
        bases.update(activations, push);
        activations.update(bases, push);
        if (iteration % iterationsPerCheck != 0 && iteration != iterations) {
            continue;
        }
        if (const double divergence = activations.divergence(bases); divergence <= best) {
            best = divergence;
            bases.save();
            activations.save();
        } else {
            bases.restore();
            activations.restore();
            momentum.backOff();
        }
    }
    return best;
}

/// The data, laid out once for each factor.
struct Layouts {
    PanelMatrix forBases;
    PanelMatrix forActivations;
};

NmfResult fitOnce(const Layouts& data, const Factors& start, const NmfOptions& options,
                  const Progress& progress)
{
    Side bases(data.forBases, start.bases, false, options.fixedBases);
    Side activations(data.forActivations, start.activations, true, 0);
    const auto iterate = options.solver == Solver::Plain ? iteratePlain : iterateAccelerated;
    const double divergence = iterate(bases, activations, options.iterations, progress);
    return {{activations.factor().toMatrix(true), bases.factor().toMatrix(false)}, divergence};
}

Factors componentsOf(const Factors& all, Range components, float gain)
{
    return {scaled(all.activations.columnsIn(components), gain), all.bases.rowsIn(components)};
}

void replaceComponents(Factors& all, Index first, const Factors& some, float gain)
{
    std::ranges::copy(some.bases.cells(), &all.bases(first, 0));
    for (Index frame = 0; frame < all.activations.rows(); ++frame) {
        std::ranges::transform(some.activations.row(frame), &all.activations(frame, first),
                               [gain](float value) { return value * gain; });
    }
}

} // namespace

Factors randomFactors(Index frames, Index bins, Index components, std::uint32_t seed, Start start)
{
    // The standard fixes the engine's output, but not that of its distributions.
    std::mt19937 random(seed);
    const double scale = 2 / std::sqrt(components) / (std::mt19937::max() + 1.0);
    const auto draw = [&] { return static_cast<float>(static_cast<double>(random() + 1) * scale); };
    Factors factors{Matrix(frames, components), Matrix(components, bins)};
    std::ranges::generate(factors.bases.cells(), draw);
    std::ranges::generate(factors.activations.cells(), draw);
    if (start == Start::Sparse) {
        // The eighth power of an even draw from 0 to 1 has a mean of 1/9.
        const auto largest = static_cast<float>(2 / std::sqrt(components));
        for (float& value : factors.bases.cells()) {
            const float square = value * value / (largest * largest);
            value = largest * (4.5F * square * square * square * square + 1e-6F);
        }
    }
    return factors;
}

NmfResult factorise(const Matrix& data, const Factors& start, const NmfOptions& options,
                    const Progress& progress)
{
    progress.report(0);
    const Index count = start.bases.rows();
    const Matrix none;
    const Layouts layouts{{options.fixedBases < count ? data : none, false, leastMagnitude},
                          {data, true, leastMagnitude}};
    const Index fits = std::min<Index>(options.fits, count);
    if (fits <= 1) {
        return fitOnce(layouts, start, options, progress);
    }

    Factors all = start;
    for (Index fit = 0; fit < fits; ++fit) {
        const Range components{fit * count / fits, (fit + 1) * count / fits};
        const Index fixedBases = components.intersection({0, options.fixedBases}).size();
        const NmfResult part =
            fitOnce(layouts, componentsOf(start, components, static_cast<float>(fits)),
                    {options.iterations, options.solver, fixedBases}, progress.step(fit, fits));
        replaceComponents(all, components.begin, part.factors, 1 / static_cast<float>(fits));
    }
    // No iterations: this only measures the mean model.
    return fitOnce(layouts, all, {}, {});
}

} // namespace stemma
