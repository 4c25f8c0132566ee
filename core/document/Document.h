#pragma once

#include "core/document/Hint.h"
#include "core/document/Region.h"

#include <set>

namespace stemma {

/// A region in a document, with its cut. A document numbers the components of all its regions in
/// one sequence.
struct Layer {
    RegionPtr region;
    int firstComponent = 0;
    int clusters = 1;
    double cutHeight = 1; ///< As a fraction of the tallest merge.

    const Tree& tree() const { return region->tree(); }
    Range components() const { return {firstComponent, firstComponent + tree().leafCount()}; }
    /// Ascending.
    std::vector<int> componentsUnder(NodeId node) const;

    bool operator==(const Layer&) const = default;
};

/// A recording, its analysed regions and the user's edits, as one value. Every edit returns a new
/// document, so undo only swaps documents. Each component is in exactly one source: a pinned one,
/// or else the one made of what is left of its cluster. Regions never overlap.
class Document {
public:
    /// With no region, all of the sound is the rest.
    explicit Document(RecordingPtr recording);
    /// One region over the analysis's whole recording.
    explicit Document(const AnalysisPtr& analysis);
    /// As it was saved. Throws std::invalid_argument if the parts do not fit together.
    Document(RecordingPtr recording, std::vector<Layer> layers, std::vector<Source> sources,
             Hints hints = {});

    const RecordingPtr& recording() const { return m_recording; }
    const std::vector<Layer>& layers() const { return m_layers; }
    int componentCount() const;
    const Layer& layerOf(int component) const;

    /// In order of id, so the rest is first if there is any. Only a pinned source can be empty.
    const std::vector<Source>& sources() const { return m_sources; }
    /// Null if there is none.
    const Source* source(SourceId id) const;
    /// Each is of a pinned source, and goes when that does.
    const Hints& hints() const { return m_hints; }
    /// Each component's position in sources().
    std::vector<int> sourceIndexOfComponents() const;
    /// The sum of the components' shares of their regions.
    double weight(std::span<const int> components) const;
    /// The id that a new source would get.
    SourceId freeId() const;
    /// How many sources would hold part of a layer if it were cut into these clusters.
    int sourceCount(int layer, int clusters) const;
    /// Its pinned sources, and those of its likely clusters that they do not mostly hold.
    int likelySourceCount(int layer) const;
    bool isAllPinned(int layer) const { return unpinnedClusters(m_layers[layer], 1).empty(); }
    /// Whether both have the very same regions, in the same order.
    bool hasRegionsOf(const Document& other) const
    {
        return std::ranges::equal(m_layers, other.m_layers, {}, &Layer::region, &Layer::region);
    }
    /// Whether the source is unused, free, or pinned by hints alone.
    bool isOpenToHints(SourceId id) const;

    [[nodiscard]] Document withCutHeight(double fraction, int layer = 0) const;
    /// Moves the cut to give this many sources, or as near as the pins allow.
    [[nodiscard]] Document withSourceCount(int count, int layer = 0) const;
    /// Pins components to a source, along with what it holds already. An unused id makes a new one.
    [[nodiscard]] Document withAssigned(std::span<const int> components, SourceId id) const;
    /// Pins the source too.
    [[nodiscard]] Document withStyle(SourceId id, const SourceStyle& style) const;
    /// Gives the source's components back to the cut, and forgets its style.
    [[nodiscard]] Document withDissolved(SourceId id) const;
    /// Gives these components back to the cut.
    [[nodiscard]] Document withReleased(std::span<const int> components) const;
    /// Adds a last layer, cut as its settings say, in place of those that it overlaps. Pinned
    /// sources take over the new components that sound like them, and those of their `kept`
    /// sounds, which are the ones that the region was made with.
    [[nodiscard]] Document withRegion(const RegionPtr& region,
                                      std::span<const KeptSound> kept = {}) const;
    /// The layer's sound goes back to the rest.
    [[nodiscard]] Document withoutLayer(int layer) const;

    /// Pins their sources. An unused id makes a new one, of this name. core/hints acts on them.
    [[nodiscard]] Document withHints(Hints hints, const std::string& newName = {}) const;
    /// As withAssigned(), but later hints may move the components again.
    [[nodiscard]] Document withMovedByHint(std::span<const int> components, SourceId id) const;
    /// Replaces a layer's region with one that has the same leaves and merges.
    [[nodiscard]] Document withRefitted(int layer, const RegionPtr& region) const;

    bool operator==(const Document&) const = default;

private:
    Source& pin(SourceId id);
    /// Takes components from pinned sources, other than `keeper`.
    void unpin(const std::set<int>& components, SourceId keeper = restId);
    void eraseLayer(int layer);
    std::vector<std::vector<int>> unpinnedClusters(const Layer& layer, int clusters) const;
    void regroup();

    RecordingPtr m_recording;
    std::vector<Layer> m_layers;
    std::vector<Source> m_sources;
    Hints m_hints;
};

} // namespace stemma
