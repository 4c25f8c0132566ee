#pragma once

#include "core/methods/Methods.h"
#include "core/methods/layers/Kinship.h"
#include "core/methods/layers/LayerMasks.h"
#include "core/methods/learned/LearnedMasks.h"

#include <deque>

namespace stemma {

/// What the networks said of a recording and its leaves.
struct Heard {
    Table<ShareCode> shares; ///< frames x the network's bands
    /// Each leaf's. Those that were added after the analysis come last, and have none.
    std::vector<Kind> layers;
    Kinship kinship;
};

/// Shares sound out by the network's layers, and inside each by the groups' parts in its model.
class LayeredDecomposition : public Decomposition {
public:
    static constexpr const char* maskName = "layers_mask";

    /// With no scenes, the leaves are the components.
    LayeredDecomposition(Fit leaves, std::vector<Scene> scenes, Heard heard, float exponent,
                         WeightIds ids);

    void masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const override;

    std::span<const Kind> layers() const override { return m_heard.layers; }
    std::span<const Scene> scenes() const override { return m_scenes; }
    Matrix affinities(const Progress& /*progress*/) const override
    {
        return m_heard.kinship.affinities;
    }
    std::vector<double> saliences() const override { return m_heard.kinship.saliences; }
    int likelySources(const Matrix& /*affinities*/) const override
    {
        return m_heard.kinship.likelySources;
    }

    DecompositionPtr heldBack(const std::vector<Box>& boxes, const Bands& bands,
                              const std::vector<int>& groups,
                              const Progress& progress) const override;
    DecompositionPtr grown(Components all, std::span<const AddedSound> sounds,
                           std::span<const Index> frames) const override;

    Archive arrays() const override;
    /// Reads those arrays. Throws std::invalid_argument if they are damaged.
    static DecompositionPtr restore(Fit leaves, const Settings& settings, const SavedParts& saved);
    WeightIds weightIds() const override { return m_ids; }
    Index bytes() const override;

private:
    struct SceneMasks {
        LayerMasks layers;
        std::optional<LearnedMasks> learned;
    };

    /// The scenes' components change as their leaves do, and new leaves join them.
    DecompositionPtr withLeaves(Components leaves, Heard heard) const;

    std::vector<Scene> m_scenes;
    Heard m_heard;
    float m_exponent;
    WeightIds m_ids;
    std::deque<SceneMasks> m_masks;
};

} // namespace stemma
