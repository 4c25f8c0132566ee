#include "core/dsp/Rows.h"
#include "core/methods/features/Features.h"

#include <cmath>

namespace stemma {

Matrix Signatures::traits() const
{
    const Matrix squares = combined(fingerprints, fingerprints, std::multiplies());
    return sideBySide({layers, shares, prominences, squareRoots(rowSums(squares))});
}

Matrix prominencesOf(const Components& components)
{
    const Matrix& activations = components.activations();
    const Matrix levels = rowSums(activations);
    const float usual = quantiles(transposed(levels), std::array{0.5})(0, 0) + 1e-20F;
    // The sums of a component's activations, of their squares, and of their products with the
    // level.
    Table<double> sums(3, activations.columns(), 1e-30);
    for (Index frame = 0; frame < activations.rows(); ++frame) {
        for (Index component = 0; const double activation : activations.row(frame)) {
            sums(0, component) += activation;
            sums(1, component) += activation * activation;
            sums(2, component++) += activation * levels(frame, 0);
        }
    }
    Matrix prominences(activations.columns(), 3);
    for (Index component = 0; component < prominences.rows(); ++component) {
        prominences(component, 0) =
            static_cast<float>(sums(1, component) / sums(0, component) / usual);
        prominences(component, 1) = static_cast<float>(sums(1, component) / sums(2, component));
        prominences(component, 2) =
            static_cast<float>(sums(2, component) / sums(0, component) / usual);
    }
    return logarithms(mapped(prominences, [](float ratio) { return std::min(ratio, 30.0F); }),
                      0.002F);
}

Features signatureFeatures(const Outlines& outlines)
{
    if (outlines.signatures.empty()) {
        return {};
    }
    const auto& [layers, fingerprints, shares, prominences] = outlines.signatures;
    const Matrix alike = cosines(fingerprints);
    const Matrix near = mapped(alike, [](float cosine) { return std::exp(8 * (cosine - 1)); });
    const Matrix inOneLayer = dotProducts(layers, layers);
    const Matrix weights = columnOf(outlines.weights);
    return {{alike, near, dotProducts(fingerprints, fingerprints), inOneLayer,
             dotProducts(shares, shares)},
            {},
            {outlines.signatures.traits(), logarithms(product(near, weights), 0.01F),
             logarithms(product(inOneLayer, weights), 0.01F)}};
}

} // namespace stemma
