#pragma once

#include "core/methods/nmf/Nmf.h"

namespace stemma {

/// The parts that a recording was taken into, as every method describes them.
/// A component's id is its index. Values are magnitudes.
class Components {
public:
    /// Without balances, every component is in the middle.
    explicit Components(Factors factors, std::vector<float> balances = {});

    int count() const { return static_cast<int>(m_spectra.rows()); }
    Index frames() const { return m_activations.rows(); }
    Index bins() const { return m_spectra.columns(); }

    /// components x bins; each row sums to 1.
    const Matrix& spectra() const { return m_spectra; }
    /// frames x components
    const Matrix& activations() const { return m_activations; }
    /// Each component's share of the summed model. They are positive and sum to 1.
    const std::vector<double>& weights() const { return m_weights; }
    /// Each component's place between the channels: the share of it that is on the right.
    const std::vector<float>& balances() const { return m_balances; }

    /// The mean spectrum of some components together, by their weights.
    std::vector<float> spectrumOf(std::span<const int> components) const;

private:
    Matrix m_spectra;
    Matrix m_activations;
    std::vector<double> m_weights;
    std::vector<float> m_balances;
};

} // namespace stemma
