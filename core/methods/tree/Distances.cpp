#include "core/methods/tree/Distances.h"

#include <cmath>
#include <numeric>

namespace stemma {

Distances cosineDistances(const Table<double>& features)
{
    const auto product = [&](Index a, Index b) {
        const auto row = features.row(a);
        return std::inner_product(row.begin(), row.end(), features.row(b).begin(), 0.0);
    };
    std::vector<double> squares(features.rows());
    Distances distances(features.rows(), features.rows());
    for (Index a = 0; a < features.rows(); ++a) {
        squares[a] = product(a, a);
        for (Index b = 0; b < a; ++b) {
            const double both = squares[a] * squares[b];
            distances(a, b) = both > 0 ? std::max(0.0, 1 - product(a, b) / std::sqrt(both)) : 1;
            distances(b, a) = distances(a, b);
        }
    }
    return distances;
}

} // namespace stemma
