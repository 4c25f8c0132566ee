#pragma once

#include "core/methods/nmf/Nmf.h"
#include "core/methods/points/Segments.h"

#include <memory>

namespace stemma {

/// The parts that a recording was taken into: the seam between the method and all the rest.
/// A component's id is its index. Values are magnitudes.
class Components {
public:
    /// Without balances, every component is in the middle. With segments, the factors are only
    /// their mean spectra and their sums in each frame.
    explicit Components(Factors factors, std::vector<float> balances = {},
                        std::shared_ptr<const Segments> segments = {});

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
    /// Which points each component owns. Null for NMF's, whose factors say it all.
    const Segments* segments() const { return m_segments.get(); }

    /// The mean spectrum of some components together, by their weights.
    std::vector<float> spectrumOf(std::span<const int> components) const;
    /// Writes the non-negative model of each group in one frame, into groups x bins.
    void model(Index frame, std::span<const int> groupOfComponent, Matrix& models) const;
    /// For each component, the dot product of its model in one frame with a value for each bin.
    std::vector<float> sumsUnder(Index frame, std::span<const float> values) const;
    /// A segmented point's magnitude in one bin, as far as its owners' factors tell. It is
    /// positive.
    float levelAt(Index frame, Index bin, const Owners& owners) const;

private:
    Matrix m_spectra;
    Matrix m_activations;
    std::vector<double> m_weights;
    std::vector<float> m_balances;
    std::shared_ptr<const Segments> m_segments;
};

} // namespace stemma
