#include "core/refine/hints/Regrouping.h"

#include "core/base/Parallel.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"

#include <cmath>
#include <numeric>
#include <set>

namespace stemma {
namespace {

constexpr double coherenceWeight = 50;
constexpr double tearWeight = 12;
/// A smaller wrong share is for the refit to mend, and barely counts here.
constexpr double toleratedShare = 0.15;
constexpr double leastGain = 0.05;
constexpr int mostMoves = 8;
constexpr Index mostBoxes = 32;
constexpr Index pointsPerBox = 48;

/// The loudest points of a box.
struct Probe {
    Box box;
    Matrix shares;              ///< components x points
    std::vector<float> weights; ///< They sum to 1.
};

Probe probeOf(const Decomposition& decomposition, const Bands& bands, const Matrix& spectra,
              const Box& box)
{
    struct Point {
        float level;
        Index frame;
        Index band;
    };
    std::vector<Point> points;
    const Index count = spectra.rows();
    for (Index frame = box.frames.begin; frame < box.frames.end;
         frame += box.frames.chunkCount(64)) {
        std::vector model(box.bands.size(), 1e-20F);
        for (Index component = 0; component < count; ++component) {
            addScaled(model, spectra.row(component).subspan(box.bands.begin),
                      decomposition.components.activations()(frame, component));
        }
        for (Index band = 0; band < box.bands.size(); ++band) {
            points.push_back({model[band], frame, box.bands.begin + band});
        }
    }
    const Index kept = std::min(pointsPerBox, std::ssize(points));
    std::ranges::partial_sort(points, points.begin() + kept, std::greater(), &Point::level);

    Probe probe{box, Matrix(count, kept), {}};
    for (const auto& [level, frame, band] : std::span(points).first(kept)) {
        const Index point = std::ssize(probe.weights);
        const Range bins = bands.binsOf(band);
        const std::vector<float> sums =
            decomposition.sumsUnder(frame, std::vector(bins.size(), 1.0F), bins.begin);
        const float total = std::reduce(sums.begin(), sums.end(), 1e-20F);
        for (Index component = 0; component < count; ++component) {
            probe.shares(component, point) = sums[component] / total;
        }
        probe.weights.push_back(std::pow(level / points.front().level, 2.0F));
    }
    const float total = std::reduce(probe.weights.begin(), probe.weights.end());
    std::ranges::for_each(probe.weights, [total](float& weight) { weight /= total; });
    return probe;
}

/// The mean, over the boxes, of the logarithm of the power that contradicts them.
double contradictionOf(const std::vector<Probe>& probes, const std::vector<int>& groups)
{
    double sum = 0;
    for (const Probe& probe : probes) {
        std::vector<float> wrong(probe.weights.size());
        for (Index component = 0; component < std::ssize(groups); ++component) {
            if (probe.box.opposes(groups[component])) {
                addScaled(wrong, probe.shares.row(component), 1);
            }
        }
        sum += std::log(std::inner_product(
            wrong.begin(), wrong.end(), probe.weights.begin(), toleratedShare, std::plus(),
            [](float share, float weight) { return weight * std::pow(passedShare(share), 2.0F); }));
    }
    return sum / static_cast<double>(probes.size());
}

/// Ward's cost of a grouping.
double scatterOf(const Tree& tree, const Matrix& affinities, const std::vector<int>& groups)
{
    std::vector<double> pairs(std::ranges::max(groups) + 1);
    std::vector weights(pairs.size(), 1e-12);
    for (int a = 0; a < tree.leafCount(); ++a) {
        weights[groups[a]] += tree.node(a).weight;
        for (int b = 0; b < a; ++b) {
            if (groups[a] == groups[b]) {
                pairs[groups[a]] +=
                    tree.node(a).weight * tree.node(b).weight * (1 - affinities(a, b));
            }
        }
    }
    return std::inner_product(pairs.begin(), pairs.end(), weights.begin(), 0.0, std::plus(),
                              std::divides());
}

/// How much that is alike a regrouping parts. Ward's cost has no such term, so where all sounds
/// alike, it would let half of it go for the sake of one small box.
double tearOf(const Tree& tree, const Matrix& affinities, const std::vector<int>& before,
              const std::vector<int>& after)
{
    double sum = 0;
    for (int a = 0; a < tree.leafCount(); ++a) {
        for (int b = 0; b < a; ++b) {
            if (before[a] == before[b] && after[a] != after[b]) {
                sum += tree.node(a).weight * tree.node(b).weight *
                       std::max(0.0, 2.0 * affinities(a, b) - 1);
            }
        }
    }
    return sum;
}

/// Whether all of a branch is like the smallest part of it that would do.
bool isOneSound(const Tree& tree, const Matrix& affinities, NodeId node,
                const std::function<bool(NodeId)>& wouldDo)
{
    std::vector<NodeId> others;
    while (!tree.node(node).isLeaf()) {
        const Tree::Node& branch = tree.node(node);
        const bool right = wouldDo(branch.right);
        if (!right && !wouldDo(branch.left)) {
            break;
        }
        node = right ? branch.right : branch.left;
        others.push_back(right ? branch.left : branch.right);
    }
    return std::ranges::all_of(
        others, [&](NodeId other) { return meanAffinity(tree, affinities, node, other) > 0.5; });
}

/// Those that a box asks for, and for a box of silence any other.
std::vector<int> destinationsOf(const std::vector<Box>& boxes, const std::vector<int>& groups)
{
    std::set<int> destinations;
    for (const Box& box : boxes) {
        if (box.kind != HintKind::Silent) {
            destinations.insert(box.group);
        } else {
            std::ranges::copy_if(groups, std::inserter(destinations, destinations.end()),
                                 [&](int group) { return group != box.group; });
        }
    }
    return {destinations.begin(), destinations.end()};
}

} // namespace

std::vector<int> regroupForBoxes(const Decomposition& decomposition, const Bands& bands,
                                 const Tree& tree, const Matrix& affinities,
                                 std::vector<int> groups, const std::vector<bool>& movable,
                                 const std::vector<Box>& boxes, const Progress& progress)
{
    const Matrix spectra = bands.sum(decomposition.components.spectra());
    std::vector<Probe> probes;
    for (Index index = 0; index < std::ssize(boxes);
         index += Range{0, std::ssize(boxes)}.chunkCount(mostBoxes)) {
        probes.push_back(probeOf(decomposition, bands, spectra, boxes[index]));
    }
    const std::vector<int> destinations = destinationsOf(boxes, groups);
    const auto costOf = [&, start = groups](const std::vector<int>& grouping,
                                            double contradiction) {
        // Far above any other cost.
        constexpr double perEmptyGroup = 1000;
        const auto isEmpty = [&](int group) { return !std::ranges::contains(grouping, group); };
        return contradiction + coherenceWeight * scatterOf(tree, affinities, grouping) +
               tearWeight * tearOf(tree, affinities, start, grouping) +
               perEmptyGroup * static_cast<double>(std::ranges::count_if(destinations, isEmpty));
    };
    const auto moved = [&](NodeId node, int destination) {
        std::vector<int> grouping = groups;
        for (const NodeId leaf : tree.leaves(node)) {
            grouping[leaf] = movable[leaf] ? destination : grouping[leaf];
        }
        return grouping;
    };
    const auto moveOf = [&](Index move) {
        return std::pair(static_cast<NodeId>(move / std::ssize(destinations)),
                         destinations[move % std::ssize(destinations)]);
    };
    const auto costOfMove = [&](NodeId node, int destination, double before) {
        const std::vector<int> grouping = moved(node, destination);
        const double after = contradictionOf(probes, grouping);
        const auto doesAsWell = [&](NodeId side) {
            return contradictionOf(probes, moved(side, destination)) < after + leastGain;
        };
        // Ward's cost alone would take along a second sound that no box asks for.
        const bool useful =
            after < before - leastGain && isOneSound(tree, affinities, node, doesAsWell);
        return useful ? costOf(grouping, after) : HUGE_VAL;
    };
    std::vector<double> costs(tree.root() * destinations.size());
    for (int round = 0; round < mostMoves && !costs.empty(); ++round) {
        const double before = contradictionOf(probes, groups);
        parallelFor(
            std::ssize(costs),
            [&](Index move) {
                const auto [node, destination] = moveOf(move);
                costs[move] = costOfMove(node, destination, before);
            },
            progress.step(round, mostMoves));
        const auto best = std::ranges::min_element(costs);
        if (*best >= costOf(groups, before)) {
            break;
        }
        groups = std::apply(moved, moveOf(best - costs.begin()));
    }
    return groups;
}

} // namespace stemma
