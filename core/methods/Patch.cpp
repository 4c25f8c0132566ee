#include "core/dsp/RowSampler.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/Decomposition.h"

namespace stemma {
namespace {

/// The strongest in the column, like its levels; interpolated where it lies between frames.
void activationsIn(const Fit& fit, double firstSample, double endSample, std::span<float> out)
{
    const Matrix& activations = fit.components.activations();
    if (endSample - firstSample >= fit.grid.hopSamples()) {
        for (Index frame = fit.frameAt(firstSample); frame <= fit.frameAt(endSample); ++frame) {
            raiseTo(out, activations.row(frame));
        }
        return;
    }
    const double frame =
        std::clamp(fit.grid.frameAt((firstSample + endSample) / 2 / fit.grid.rateHz()), 0.0,
                   static_cast<double>(activations.rows() - 1));
    const auto fraction = static_cast<float>(frame - std::floor(frame));
    addScaled(out, activations.row(static_cast<Index>(frame)), 1 - fraction);
    addScaled(out, activations.row(static_cast<Index>(std::ceil(frame))), fraction);
}

class FactorPatch : public Patch {
public:
    FactorPatch(const Fit& fit, const PatchPlace& place)
        : m_firstColumn(place.columns.begin),
          m_spectra(fit.components.count(), paddedRows(place.viewport.rows)),
          m_activations(place.columns.size(), fit.components.count())
    {
        const RowSampler sampler(place.viewport, fit.components.bins());
        for (int component = 0; component < fit.components.count(); ++component) {
            const auto spectrum = m_spectra.row(component);
            sampler.sample(fit.components.spectra().row(component), spectrum);
            std::ranges::fill(spectrum.first(place.rows.begin), 0.0F);
            std::ranges::fill(spectrum.subspan(place.rows.end), 0.0F);
        }
        for (Index column = 0; column < m_activations.rows(); ++column) {
            const auto left = static_cast<double>(m_firstColumn + column);
            activationsIn(fit, place.viewport.sampleAt(left), place.viewport.sampleAt(left + 1),
                          m_activations.row(column));
        }
    }

    void addTo(Matrix& amplitudes, Index column, std::span<const int> groups) const override
    {
        Table<ScaledRow> terms(amplitudes.rows(), m_spectra.rows());
        std::vector<Index> used(amplitudes.rows());
        for (Index leaf = 0; leaf < m_spectra.rows(); ++leaf) {
            terms(groups[leaf], used[groups[leaf]]++) = {
                m_spectra.row(leaf).data(), m_activations(column - m_firstColumn, leaf)};
        }
        for (Index group = 0; group < amplitudes.rows(); ++group) {
            addScaledRows(amplitudes.row(group), terms.row(group).first(used[group]));
        }
    }

    Index bytes() const override { return m_spectra.bytes() + m_activations.bytes(); }

private:
    Index m_firstColumn;
    Matrix m_spectra;
    Matrix m_activations;
};

} // namespace

PatchPtr patchOfFactors(const Fit& fit, const PatchPlace& place)
{
    return std::make_shared<const FactorPatch>(fit, place);
}

} // namespace stemma
