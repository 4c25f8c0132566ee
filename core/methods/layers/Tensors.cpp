#include "core/methods/layers/Tensors.h"

#include "core/dsp/Products.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Weights.h"

#include <bit>
#include <sstream>
#include <unordered_map>

namespace stemma::hearing {
namespace {

/// Half-precision numbers have a smaller bias in their exponent, and 13 bits fewer after it.
float fromHalf(unsigned low, unsigned high)
{
    const unsigned bits = (high & 0x80U) << 24U | ((high & 0x7FU) << 8U | low) << 13U;
    return std::bit_cast<float>(bits) * 0x1p112F;
}

/// The file has a line for each tensor's name and sizes, an empty line, and then all the numbers.
std::unordered_map<std::string, Matrix> readTensors(std::string_view file)
{
    const std::size_t tableEnd = file.find("\n\n");
    std::istringstream table{std::string(file.substr(0, tableEnd))};
    auto byte = file.begin() + static_cast<Index>(tableEnd) + 2;
    std::unordered_map<std::string, Matrix> tensors;
    std::string line;
    for (std::getline(table, line); std::getline(table, line);) {
        std::istringstream words(line);
        std::string name;
        words >> name;
        Index rows = 1;
        Index columns = 1;
        for (Index size = 0; words >> size; columns = size) {
            rows *= columns;
        }
        Matrix values(rows, columns);
        for (float& value : values.cells()) {
            value =
                fromHalf(static_cast<unsigned char>(byte[0]), static_cast<unsigned char>(byte[1]));
            byte += 2;
        }
        tensors[name] = name.ends_with(".weight") ? transposed(values) : values;
    }
    return tensors;
}

} // namespace

const Matrix& tensor(std::string_view name)
{
    if (constexpr std::string_view prefix = "talkers."; name.starts_with(prefix)) {
        static const auto ofTalkers = readTensors(weights::bytesOf("talkers"));
        return ofTalkers.at(std::string(name.substr(prefix.size())));
    }
    static const auto ofLayers = readTensors(weights::bytesOf("layers"));
    return ofLayers.at(std::string(name));
}

Matrix plus(Matrix sum, const Matrix& repeated)
{
    for (std::size_t first = 0; first < sum.cells().size(); first += repeated.cells().size()) {
        addScaled(sum.cells().subspan(first, repeated.cells().size()), repeated.cells(), 1);
    }
    return sum;
}

Matrix dense(const std::string& name, Matrix input, std::optional<Matrix> sum)
{
    const Matrix& weights = tensor(name + ".weight");
    const Matrix& biases = tensor(name + ".bias");
    input.reshape(weights.rows());
    Matrix output = sum ? std::move(*sum) : Matrix(input.rows(), weights.columns());
    output.reshape(weights.columns());
    output = plus(std::move(output), biases);
    addProduct(output.cells(), input, weights);
    return output;
}

} // namespace stemma::hearing
