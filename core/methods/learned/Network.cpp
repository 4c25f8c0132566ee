#include "core/methods/learned/Network.h"

#include "core/dsp/Products.h"

#include <cmath>
#include <stdexcept>

namespace stemma {
namespace {

void require(bool condition)
{
    if (!condition) {
        throw std::invalid_argument("the learned weights do not fit; see docs/model.md");
    }
}

Matrix take(std::span<const float>& parameters, Index rows, Index columns)
{
    require(rows > 0 && columns > 0 && rows * columns <= std::ssize(parameters));
    Matrix matrix(rows, columns);
    std::ranges::copy(parameters.first(rows * columns), matrix.cells().begin());
    parameters = parameters.subspan(rows * columns);
    return matrix;
}

} // namespace

Network::Network(std::span<const float> parameters)
{
    while (!parameters.empty()) {
        const Matrix shape = take(parameters, 1, 2);
        const auto inputs = static_cast<Index>(shape(0, 0));
        const auto outputs = static_cast<Index>(shape(0, 1));
        require(m_layers.empty() || m_layers.back().weights.columns() == inputs);
        m_layers.push_back({take(parameters, inputs, outputs), take(parameters, 1, outputs)});
    }
    require(!m_layers.empty() && m_layers.back().weights.columns() == 1);
}

std::vector<float> Network::chances(Matrix inputs) const
{
    require(inputs.columns() == m_layers.front().weights.rows());
    Matrix values = std::move(inputs);
    for (const Layer& layer : m_layers) {
        Matrix next(values.rows(), layer.weights.columns());
        for (Index row = 0; row < next.rows(); ++row) {
            std::ranges::copy(layer.biases.cells(), next.row(row).begin());
        }
        addProduct(next.cells(), values, layer.weights);
        if (&layer != &m_layers.back()) {
            std::ranges::for_each(next.cells(),
                                  [](float& value) { value = std::max(value, 0.0F); });
        }
        values = std::move(next);
    }
    std::vector<float> chances(values.rows());
    std::ranges::transform(values.cells(), chances.begin(),
                           [](float logit) { return 1 / (1 + std::exp(-logit)); });
    return chances;
}

} // namespace stemma
