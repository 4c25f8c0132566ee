#pragma once

#include "core/methods/layers/Heard.h"
#include "core/methods/layers/LayerMasks.h"
#include "core/methods/learned/LearnedMasks.h"

#include <deque>

namespace stemma {

/// Shares sound out by the network's layers, and inside each by the groups' parts in its model.
class LayeredDecomposition : public Decomposition {
public:
    static constexpr const char* maskName = "layers_mask";

    /// With no scenes, the leaves are the components.
    LayeredDecomposition(Fit leaves, std::vector<Scene> scenes, Heard heard, float exponent,
                         WeightIds ids);

    std::vector<AudioBlock> render(const SoundReader& sound, SampleRange range,
                                   const Mix& mix) const override;
    void masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const override;

    std::span<const Kind> layers() const override { return m_heard.layers; }
    std::span<const Scene> scenes() const override { return m_scenes; }
    std::span<const Graft> grafts() const override { return m_heard.grafts; }
    std::optional<int> humComponent() const override
    {
        return m_heard.hum ? std::optional(m_heard.humLeaf) : std::nullopt;
    }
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

    Archive arrays() const override { return m_heard.arrays(components.count()); }
    /// Reads those arrays. Throws std::invalid_argument if they are damaged.
    static DecompositionPtr restore(Fit leaves, const Settings& settings, const SavedParts& saved);
    WeightIds weightIds() const override { return m_ids; }
    Index bytes() const override;

protected:
    const Places* places() const override { return m_places ? &*m_places : nullptr; }

private:
    struct SceneMasks {
        LayerMasks layers;
        std::optional<LearnedMasks> learned;
    };

    /// The masks, before the talkers are told apart.
    void masksInScene(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const;
    /// The scenes' components change as their leaves do, and new leaves join them.
    DecompositionPtr withLeaves(Components leaves, Heard heard) const;

    std::vector<Scene> m_scenes;
    Heard m_heard;
    float m_exponent;
    WeightIds m_ids;
    std::deque<SceneMasks> m_masks;
    std::optional<Places> m_places;
};

} // namespace stemma
