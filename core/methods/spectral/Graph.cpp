#include "core/methods/spectral/Graph.h"

#include <numeric>

namespace stemma {

void Graph::multiply(std::span<const double> values, std::span<double> product) const
{
    std::ranges::fill(product, 0.0);
    for (Index node = 0; node < nodes(); ++node) {
        double sum = 0;
        for (const auto [other, weight] : links.row(node)) {
            sum += weight * values[other];
            product[other] += weight * values[node];
        }
        product[node] += sum;
    }

    std::vector<double> gathered(affinities.rows());
    for (Index node = 0; node < memberships.rows(); ++node) {
        const double value = values[node];
        for (const auto [atom, share] : memberships.row(node)) {
            gathered[atom] += share * value;
        }
    }
    std::vector<double> spread(gathered.size());
    for (Index atom = 0; atom < affinities.rows(); ++atom) {
        spread[atom] =
            std::inner_product(gathered.begin(), gathered.end(), affinities.row(atom).begin(), 0.0);
    }
    for (Index node = 0; node < memberships.rows(); ++node) {
        double sum = 0;
        for (const auto [atom, share] : memberships.row(node)) {
            sum += share * spread[atom];
        }
        product[node] += sum;
    }
}

std::vector<double> Graph::degrees() const
{
    std::vector<double> sums(nodes());
    multiply(std::vector(nodes(), 1.0), sums);
    const double least = 1e-12 * std::accumulate(sums.begin(), sums.end(), 1e-18);
    std::ranges::for_each(sums, [least](double& sum) { sum = std::max(sum, least); });
    return sums;
}

} // namespace stemma
