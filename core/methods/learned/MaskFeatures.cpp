#include "core/methods/learned/MaskFeatures.h"

#include "core/dsp/Products.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/features/Outlines.h"

#include <cmath>
#include <functional>

namespace stemma {
namespace {

constexpr float tiny = 1e-30F;
/// A claim is in doubt if its share is at least this far from both nothing and all.
constexpr float leastDoubt = 0.01F;
/// Of a band, relative to the whole of an average frame nearby.
constexpr float leastLevel = 2e-5F;
/// Steps of Outlines::stepSeconds to either side.
constexpr Index reach = 32;

/// Rows of activationsAround().
enum Moment : Index { Now, Mean, Previous, Next, Past, Future, Floor, Peak, Steady, Loud, Moments };

/// For each component: its activation now and nearby, its floor and its peak within reach, and its
/// activation now scaled by how steady it is and by how near to its peak.
Matrix activationsAround(const Matrix& activations, Index frame, double hopSeconds)
{
    const auto at = [&](Index step) {
        const Index offset =
            std::llround(static_cast<double>(step) * Outlines::stepSeconds / hopSeconds);
        return activations.row(std::clamp<Index>(frame + offset, 0, activations.rows() - 1));
    };
    Matrix moments(Moments, activations.columns());
    const auto addMean = [&](std::span<float> mean, Range steps) {
        for (Index step = steps.begin; step < steps.end; ++step) {
            addScaled(mean, at(step), 1 / static_cast<float>(steps.size()));
        }
    };
    addMean(moments.row(Now), {0, 1});
    addMean(moments.row(Mean), {-reach, reach + 1});
    addMean(moments.row(Previous), {-1, 0});
    addMean(moments.row(Next), {1, 2});
    addMean(moments.row(Past), {-6, -1});
    addMean(moments.row(Future), {2, 7});

    const auto floor = moments.row(Floor);
    const auto peak = moments.row(Peak);
    std::ranges::fill(floor, std::numeric_limits<float>::max());
    std::vector<float> level(activations.columns());
    for (Index step = -reach; step < reach; step += 3) {
        std::ranges::fill(level, 0.0F);
        addMean(level, {step, step + 3});
        for (std::size_t component = 0; component < level.size(); ++component) {
            floor[component] = std::min(floor[component], level[component]);
            peak[component] = std::max(peak[component], level[component]);
        }
    }
    for (Index component = 0; component < moments.columns(); ++component) {
        const float nearness = moments(Now, component) / (peak[component] + tiny);
        moments(Steady, component) = nearness * moments(Mean, component);
        moments(Loud, component) = nearness * moments(Now, component);
    }
    return moments;
}

Matrix scaledByFill(const Matrix& spectra)
{
    // Not the true number of bands, which would count the empty ones of a high rate.
    constexpr float usualBands = 300;
    const Matrix fills = logFill(spectra);
    Matrix scaled(spectra.rows(), spectra.columns());
    for (Index row = 0; row < spectra.rows(); ++row) {
        const float filled = std::exp(fills(row, 0)) * static_cast<float>(spectra.columns());
        addScaled(scaled.row(row), spectra.row(row), filled / usualBands);
    }
    return scaled;
}

} // namespace

MaskFeatures::MaskFeatures(const Components& components, const FrameGrid& grid)
    : m_components(components), m_grid(grid), m_bands(components.bins(), bandResolution),
      m_spectra(m_bands.sum(components.spectra())),
      m_peakSpectra(combined(withUnitPeak(m_spectra), m_spectra, std::multiplies())),
      m_broadSpectra(scaledByFill(m_spectra))
{
}

std::vector<Matrix> MaskFeatures::viewsAt(Index frame, std::span<const int> groupOfComponent,
                                          Index groups) const
{
    const Matrix moments =
        activationsAround(m_components.activations(), frame, m_grid.hopSeconds());
    std::vector<std::vector<int>> members(groups);
    for (int component = 0; component < m_components.count(); ++component) {
        // Those of rare sounds are silent nearly everywhere.
        if (moments(Mean, component) > 0) {
            members[groupOfComponent[component]].push_back(component);
        }
    }
    const Matrix now = rowOf(moments.row(Now));
    std::vector views(Moments + 2, Matrix(groups, m_bands.count()));
    Matrix models(Moments, m_bands.count());
    for (Index group = 0; group < groups; ++group) {
        std::ranges::fill(models.cells(), 0.0F);
        addProduct(models.cells(), moments, m_spectra, members[group]);
        for (Index moment = 0; moment < Moments; ++moment) {
            std::ranges::copy(models.row(moment), views[moment].row(group).begin());
        }
        addProduct(views[Moments].row(group), now, m_peakSpectra, members[group]);
        addProduct(views[Moments + 1].row(group), now, m_broadSpectra, members[group]);
    }
    for (const Index radius : {1, 4, 20}) {
        views.push_back(smoothed(views[Now], radius));
    }
    return views;
}

FrameFeatures MaskFeatures::at(Index frame, std::span<const int> groupOfComponent, Index groups,
                               std::span<const Matrix> known) const
{
    std::vector<Matrix> views = viewsAt(frame, groupOfComponent, groups);
    const std::size_t judged = known.empty() ? std::size_t{Now} : views.size();
    const Matrix level = columnSums(views[Now]);
    for (Matrix shares : known) {
        for (Index group = 0; group < groups; ++group) {
            std::ranges::transform(shares.row(group), level.cells(), shares.row(group).begin(),
                                   std::multiplies());
        }
        views.push_back(std::move(shares));
    }
    std::vector<Matrix> viewTotals;
    std::ranges::transform(views, std::back_inserter(viewTotals),
                           [](const Matrix& view) { return columnSums(view, tiny); });
    const auto totals = viewTotals[Now].cells();
    const float usualFrame = columnSums(rowSums(views[Mean]), tiny)(0, 0);

    FrameFeatures result{views[judged], {}, {}};
    for (int band = 0; band < m_bands.count(); ++band) {
        for (int group = 0; group < groups; ++group) {
            const float share = result.shares(group, band) /= totals[band];
            if (std::min(share, 1 - share) > leastDoubt && totals[band] > leastLevel * usualFrame) {
                result.claims.push_back({group, band});
            }
        }
    }

    result.features = Matrix(std::ssize(result.claims), 2 * std::ssize(views) + 2);
    auto next = result.features.cells().begin();
    for (const auto [group, band] : result.claims) {
        const float scale = 1 / totals[band];
        for (std::size_t view = 0; view < views.size(); ++view) {
            const float own = views[view](group, band);
            *next++ = own * scale;
            *next++ = (viewTotals[view](0, band) - own) * scale;
        }
        *next++ = 100 * totals[band] / usualFrame;
        *next++ = static_cast<float>(static_cast<double>(m_bands.binsOf(band).begin) *
                                     m_grid.binWidthHz() / 1000);
    }
    takeLogarithm(result.features.cells(), leastDoubt);
    return result;
}

} // namespace stemma
