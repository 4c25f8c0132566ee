#include "core/methods/layers/Heard.h"

#include "core/io/files/Npy.h"

#include <map>
#include <ranges>
#include <utility>

namespace stemma {
namespace {

constexpr int noGraft = 0;

/// For each leaf: its graft's number from 1, that graft's host, and among how many it joins.
Table<std::uint16_t> tableOf(std::span<const Graft> grafts, int leaves)
{
    Table<std::uint16_t> table(leaves, 3);
    for (int number = noGraft; const Graft& graft : grafts) {
        ++number;
        for (const NodeId leaf : graft.leaves) {
            std::ranges::copy(std::array{number, graft.host, graft.amongClusters},
                              table.row(leaf).begin());
        }
    }
    return table;
}

std::vector<Graft> graftsFrom(const Table<std::uint16_t>& table)
{
    std::map<int, Graft> grafts;
    for (NodeId leaf = 0; leaf < table.rows(); ++leaf) {
        if (table(leaf, 0) != noGraft) {
            Graft& graft = grafts[table(leaf, 0)];
            graft.leaves.push_back(leaf);
            graft.host = table(leaf, 1);
            graft.amongClusters = table(leaf, 2);
            require(graft.host < table.rows() && table(graft.host, 0) == noGraft &&
                        graft.amongClusters > 0,
                    "a branch has no host");
        }
    }
    return {std::from_range, grafts | std::views::values};
}

} // namespace

Archive Heard::arrays(int leaves) const
{
    const auto& [affinities, saliences, likelySources] = kinship;
    // Those that came later have no layer.
    Table<std::uint16_t> kinds(1, leaves, kindCount);
    std::ranges::transform(layers, kinds.cells().begin(), std::to_underlying<Kind>);
    Table<double> weights(1, leaves);
    std::ranges::copy(saliences, weights.cells().begin());
    Archive archive{{"shares", toNpy(shares)},
                    {"layers", toNpy(kinds)},
                    {"affinities", toNpy(affinities)},
                    {"saliences", toNpy(weights)},
                    {"likely-sources", toNpy(Table<std::uint16_t>(1, 1, likelySources))}};
    archive.merge(talkers.arrays());
    archive.merge(hum ? hum->arrays() : Archive());
    if (!grafts.empty()) {
        archive["grafts"] = toNpy(tableOf(grafts, leaves));
    }
    if (places.columns() > 0) {
        archive["places"] = toNpy(places);
    }
    return archive;
}

Heard Heard::restore(const SavedParts& saved, const Fit& leaves)
{
    const int count = leaves.components.count();
    const auto kinds = fromNpy<std::uint16_t>(saved.array("layers"), 1, count);
    const auto weights = fromNpy<double>(saved.array("saliences"), 1, count);
    Heard heard{fromNpy<ShareCode>(saved.array("shares"), saved.frames, CellGrid::bands)
                    .rowsAt(saved.frameOfFrame),
                {},
                {fromNpy<float>(saved.array("affinities"), count, count),
                 {std::from_range, weights.cells()},
                 fromNpy<std::uint16_t>(saved.array("likely-sources"), 1, 1)(0, 0)},
                {},
                Talkers::restore(saved, count),
                Hum::restore(saved, *leaves.recording)};
    for (const int kind :
         kinds.cells() | std::views::take_while([](int number) { return number < kindCount; })) {
        heard.layers.push_back(static_cast<Kind>(kind));
    }
    heard.humLeaf = std::max(static_cast<int>(heard.layers.size()) - 1, 0);
    if (saved.has("grafts")) {
        heard.grafts = graftsFrom(fromNpy<std::uint16_t>(saved.array("grafts"), count, 3));
    }
    if (saved.has("places")) {
        heard.places = fromNpy<float>(saved.array("places"), {}, leaves.recording->channels());
    }
    const auto isUnder = [](float limit) { return [=](float x) { return x >= 0 && x < limit; }; };
    const auto& [affinities, saliences, likelySources] = heard.kinship;
    require(std::ranges::all_of(affinities.cells(), isUnder(2)) &&
                std::ranges::all_of(heard.places.cells(), isUnder(1000)) &&
                std::ranges::all_of(saliences, [](double x) { return x > 1e-12 && x < 1e6; }),
            "what the networks said is absurd");
    return heard;
}

Index Heard::bytes() const
{
    return shares.bytes() + talkers.firstShares.bytes() + talkers.chances.bytes() +
           (hum ? hum->bytes() : 0);
}

} // namespace stemma
