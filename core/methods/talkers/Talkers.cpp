#include "core/methods/talkers/Talkers.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/io/files/Npy.h"
#include "core/methods/talkers/TalkerNetwork.h"

#include <set>

namespace stemma {

bool Talkers::areParted(std::span<const int> groupOfLeaf) const
{
    std::optional<int> first;
    for (Index leaf = 0; leaf < std::ssize(ofLeaf); ++leaf) {
        if (has(leaf) && std::exchange(first, groupOfLeaf[leaf]).value_or(groupOfLeaf[leaf]) !=
                             groupOfLeaf[leaf]) {
            return true;
        }
    }
    return false;
}

void Talkers::shareOut(std::span<const float> mask, const Components& leaves, Index frame,
                       std::span<const int> groupOfLeaf, Matrix& masks) const
{
    const Bands bands(leaves.bins(), talkResolution);
    const auto codes = firstShares.row(frame);
    // What lies above the network's bands goes as the highest of them do.
    constexpr Index highest = 16;
    const float above = std::ranges::fold_left(codes.last(highest), 0.0F, std::plus()) / highest;
    Matrix own(1, leaves.bins());
    for (Index talker = 0; talker < count(); ++talker) {
        for (Index band = 0; band < bands.count(); ++band) {
            const float share =
                std::lerp(chances(frame, count() + talker), chances(frame, talker),
                          (band < talkBands ? static_cast<float>(codes[band]) : above) / 255);
            for (Index bin = bands.binsOf(band).begin; bin < bands.binsOf(band).end; ++bin) {
                own(0, bin) = share * mask[bin];
            }
        }
        // The groups that have leaves of the talker share by those leaves' models.
        std::vector<int> groups;
        Matrix models(masks.rows(), masks.columns());
        for (Index leaf = 0; leaf < std::ssize(ofLeaf); ++leaf) {
            if (ofLeaf[leaf] == talker) {
                addScaled(models.row(placeIn(groups, groupOfLeaf[leaf])),
                          leaves.spectra().row(leaf), leaves.activations()(frame, leaf));
            }
        }
        models = models.rowsIn({0, std::ssize(groups)});
        normaliseColumns(models);
        models = times(std::move(models), own);
        for (Index row = 0; const int group : groups) {
            addScaled(masks.row(group), models.row(row++), 1);
        }
    }
}

Talkers Talkers::following(const Components& before, const Components& after) const
{
    if (count() == 0) {
        return *this;
    }
    Matrix isOf(std::max(before.count(), after.count()), count());
    for (Index leaf = 0; leaf < std::ssize(ofLeaf); ++leaf) {
        if (has(leaf)) {
            isOf(leaf, ofLeaf[leaf]) = 1;
        }
    }
    const Matrix change =
        combined(product(after.activations(), isOf), product(before.activations(), isOf),
                 [](float is, float was) { return (is + 1e-9F) / (was + 1e-9F); });
    Talkers changed = *this;
    changed.chances = times(mapped(chances, [](float chance) { return chance + 1e-4F; }),
                            sideBySide({change, change}));
    changed.chances.reshape(count());
    changed.chances = withUnitSum(std::move(changed.chances));
    changed.chances.reshape(2 * count());
    return changed;
}

Archive Talkers::arrays() const
{
    if (ofLeaf.empty()) {
        return {};
    }
    Table<std::uint8_t> talkers(1, std::ssize(ofLeaf));
    std::ranges::copy(ofLeaf, talkers.cells().begin());
    return {{"talkers", toNpy(talkers)},
            {"voice-shares", toNpy(firstShares)},
            {"voice-chances", toNpy(chances)}};
}

Talkers Talkers::restore(const SavedParts& saved, Index leaves)
{
    if (!saved.has("talkers")) {
        return {};
    }
    Talkers talkers{
        {std::from_range, fromNpy<std::uint8_t>(saved.array("talkers"), 1, {}).cells()}};
    std::set found(std::from_range, talkers.ofLeaf);
    found.erase(none);
    const Index count = std::ssize(found);
    require(std::ssize(talkers.ofLeaf) <= leaves && count > 1 && *found.rbegin() == count - 1,
            "a talker has no leaf");
    talkers.firstShares =
        fromNpy<std::uint8_t>(saved.array("voice-shares"), saved.frames, talkBands)
            .rowsAt(saved.frameOfFrame);
    talkers.chances = fromNpy<float>(saved.array("voice-chances"), saved.frames, 2 * count)
                          .rowsAt(saved.frameOfFrame);
    require(std::ranges::all_of(talkers.chances.cells(), [](float x) { return x >= 0 && x < 2; }),
            "a talker's chance is absurd");
    return talkers;
}

} // namespace stemma
