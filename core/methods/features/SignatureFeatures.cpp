#include "core/dsp/Rows.h"
#include "core/methods/features/Features.h"

#include <cmath>

namespace stemma {

void Signatures::append(const Signatures& more)
{
    layers.append_range(more.layers);
    fingerprints = stacked(fingerprints, more.fingerprints);
    shares = stacked(shares, more.shares);
}

Signatures Signatures::extendedTo(Index count) const
{
    const Index more = count - std::ssize(layers);
    Signatures all = *this;
    all.append({std::vector(more, Kind::Sound), Matrix(more, fingerprints.columns()),
                Matrix(more, kindCount, 1.0F / kindCount)});
    return all;
}

Features signatureFeatures(const Outlines& outlines)
{
    if (outlines.layers.rows() == 0) {
        return {};
    }
    const Matrix& fingerprints = outlines.fingerprints;
    const Matrix alike = cosines(fingerprints);
    const Matrix squares = combined(fingerprints, fingerprints, std::multiplies());
    const Matrix weights = columnOf(outlines.weights);
    const Matrix near = mapped(alike, [](float cosine) { return std::exp(8 * (cosine - 1)); });
    return {{alike, near, dotProducts(fingerprints, fingerprints),
             dotProducts(outlines.layers, outlines.layers),
             dotProducts(outlines.shares, outlines.shares)},
            {},
            {outlines.layers, outlines.shares, outlines.prominences, squareRoots(rowSums(squares)),
             logarithms(product(near, weights), 0.01F),
             logarithms(product(dotProducts(outlines.layers, outlines.layers), weights), 0.01F)}};
}

} // namespace stemma
