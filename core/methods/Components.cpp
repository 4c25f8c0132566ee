#include "core/methods/Components.h"

#include "core/dsp/VectorMath.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace stemma {

Components::Components(Factors factors, std::vector<float> balances,
                       std::shared_ptr<const Segments> segments)
    : m_spectra(std::move(factors.bases)), m_activations(std::move(factors.activations)),
      m_weights(m_spectra.rows(), std::numeric_limits<float>::min()),
      m_balances(std::move(balances)), m_segments(std::move(segments))
{
    m_balances.resize(count(), 0.5F);
    std::vector<float> sums(count());
    for (int component = 0; component < count(); ++component) {
        const auto spectrum = m_spectra.row(component);
        sums[component] =
            static_cast<float>(std::accumulate(spectrum.begin(), spectrum.end(), 0.0));
        // Saved spectra sum to 1 already, and have to come back bit for bit.
        if (std::abs(sums[component] - 1) < 1e-5F) {
            sums[component] = 1;
        }
        for (float& value : spectrum) {
            value /= sums[component];
        }
    }
    for (Index frame = 0; frame < frames(); ++frame) {
        for (int component = 0; component < count(); ++component) {
            m_activations(frame, component) *= sums[component];
            m_weights[component] += m_activations(frame, component);
        }
    }
    const double total = std::accumulate(m_weights.begin(), m_weights.end(), 0.0);
    for (double& weight : m_weights) {
        weight /= total;
    }
}

std::vector<float> Components::spectrumOf(std::span<const int> components) const
{
    std::vector<float> spectrum(bins());
    for (const int component : components) {
        addScaled(spectrum, m_spectra.row(component), static_cast<float>(m_weights[component]));
    }
    return spectrum;
}

void Components::model(Index frame, std::span<const int> groupOfComponent, Matrix& models) const
{
    std::ranges::fill(models.cells(), 0.0F);
    if (m_segments) {
        m_segments->forEachPart(
            frame, [&](Index bin, const Owners& owners, int owner, float share) {
                models(groupOfComponent[owner], bin) += share * levelAt(frame, bin, owners);
            });
        return;
    }
    for (int component = 0; component < count(); ++component) {
        addScaled(models.row(groupOfComponent[component]), m_spectra.row(component),
                  m_activations(frame, component));
    }
}

std::vector<float> Components::sumsUnder(Index frame, std::span<const float> values) const
{
    std::vector<float> sums(count());
    if (m_segments) {
        m_segments->forEachPart(
            frame, [&](Index bin, const Owners& owners, int owner, float share) {
                sums[owner] += values[bin] * share * levelAt(frame, bin, owners);
            });
        return sums;
    }
    for (int component = 0; component < count(); ++component) {
        sums[component] = m_activations(frame, component) *
                          std::transform_reduce(values.begin(), values.end(),
                                                m_spectra.row(component).begin(), 0.0F);
    }
    return sums;
}

float Components::levelAt(Index frame, Index bin, const Owners& owners) const
{
    constexpr float least = 1e-15F;
    return m_activations(frame, owners.first) * m_spectra(owners.first, bin) +
           m_activations(frame, owners.second) * m_spectra(owners.second, bin) + least;
}

} // namespace stemma
