#pragma once

#include "core/base/Matrix.h"

namespace stemma {

/// A multilayer perceptron as scikit-learn fits it: rectified hidden layers and one output.
/// It may be used from any number of threads.
class Network {
public:
    /// For each layer: the numbers of inputs and of outputs, the weights as inputs x outputs, and
    /// the biases. Throws std::invalid_argument if they do not form such a network.
    explicit Network(std::span<const float> parameters);

    /// The logistic function of the output, for each row of inputs. Throws std::invalid_argument
    /// if the network was fitted to another number of inputs.
    std::vector<float> chances(Matrix inputs) const;

private:
    struct Layer {
        Matrix weights;
        Matrix biases;
    };

    std::vector<Layer> m_layers;
};

} // namespace stemma
