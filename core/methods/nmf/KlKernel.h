#pragma once

#include "core/methods/nmf/PanelMatrix.h"

// The inner loops of KL-NMF, for the model data ~ other' * factor. Both factors have one row per
// component, so the same routine updates the bases (on the data) and the activations (on its
// transpose). Panels are independent, and may run on different threads.
namespace stemma {

/// Data under this counts as zero, and the model is never less.
constexpr float leastMagnitude = 1e-12F;
/// Factors stay above this: zero could never grow again, and denormal products are slow.
constexpr float leastFactor = 1e-10F;

/// Columns per panel on the CPU target in use.
Index kernelPanelWidth();

struct KlUpdate {
    const PanelMatrix& data;
    const PanelMatrix& other;
    std::span<const float> otherRowSums;
    PanelMatrix& factor;
    /// The factor before its last update. Read and written only if the momentum is positive.
    PanelMatrix& previous;
    float momentum;
    /// Rows before this one keep their values.
    Index firstFreeRow;
};

// One multiplicative update of one panel of the factor (Murai et al., eqs. 4 and 5) is these three
// steps. Numerators are aligned, and laid out as the panel is.

/// Does nothing without momentum.
void extrapolatePanel(const KlUpdate& update, Index panel);
/// Writes what some of the other factor's panels give. The numerators are the sum over all.
void findNumerators(const KlUpdate& update, Index panel, Range otherPanels, float* numerators);
void applyNumerators(const KlUpdate& update, Index panel, const float* numerators);

/// Writes the sum of each of the panel's rows.
void sumPanelRows(const PanelMatrix& factor, Index panel, std::span<float> sums);

/// The generalised KL divergence (Murai et al., eq. 3) over one panel of the data.
double panelDivergence(const PanelMatrix& data, const PanelMatrix& other, const PanelMatrix& factor,
                       Index panel);

} // namespace stemma
