#include "core/methods/Components.h"

#include "core/dsp/VectorMath.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace stemma {

Components::Components(Factors factors, std::vector<float> balances)
    : m_spectra(std::move(factors.bases)), m_activations(std::move(factors.activations)),
      m_weights(m_spectra.rows(), std::numeric_limits<float>::min()),
      m_balances(std::move(balances))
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

} // namespace stemma
