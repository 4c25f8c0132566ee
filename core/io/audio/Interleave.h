#pragma once

#include "core/base/Matrix.h"

#include <functional>
#include <mdspan>

namespace stemma {

/// A block with one row per channel, in the order that files and devices use.
template <typename Convert = std::identity>
auto interleave(const Matrix& block, Convert convert = {})
{
    std::vector<std::decay_t<decltype(convert(0.0F))>> values(block.cells().size());
    const std::mdspan interleaved(values.data(), block.columns(), block.rows());
    for (Index channel = 0; channel < block.rows(); ++channel) {
        const auto samples = block.row(channel);
        for (Index sample = 0; sample < block.columns(); ++sample) {
            interleaved[sample, channel] = convert(samples[sample]);
        }
    }
    return values;
}

} // namespace stemma
