#include "core/tree/Distances.h"

#include <cmath>
#include <numeric>

namespace stemma {
namespace {

/// Calls `distance(a.a, a.b, b.b)` for each two rows a and b.
template <typename Distance>
Distances fromProducts(const Table<double>& features, Distance distance)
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
            distances(a, b) = std::max(0.0, distance(squares[a], product(a, b), squares[b]));
            distances(b, a) = distances(a, b);
        }
    }
    return distances;
}

} // namespace

Distances cosineDistances(const Table<double>& features)
{
    return fromProducts(features, [](double aa, double ab, double bb) {
        return aa * bb > 0 ? 1 - ab / std::sqrt(aa * bb) : 1;
    });
}

Distances squaredDistances(const Table<double>& features)
{
    return fromProducts(features, [](double aa, double ab, double bb) { return aa - 2 * ab + bb; });
}

} // namespace stemma
