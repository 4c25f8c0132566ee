#pragma once

#include "core/pipeline/Analysis.h"
#include "core/render/Renderer.h"

#include <set>
#include <string>

namespace stemma {

/// A source's number, from 1. It lasts while the cut moves, and gives the source its colour.
using SourceId = int;

struct Source {
    SourceId id = 0;
    std::string name; ///< UTF-8; empty until the user names it.
    bool muted = false;
    /// The user decided what it holds, so the cut leaves it alone.
    bool pinned = false;
    std::vector<int> components; ///< Ascending.

    bool operator==(const Source&) const = default;
};

/// An analysis and the user's edits, as one value. Every edit returns a new document, so undo only
/// swaps documents. Each component is in exactly one source: a pinned one, or else the one made of
/// what is left of its cluster.
class Document {
public:
    /// Cut as the analysis's settings say.
    explicit Document(AnalysisPtr analysis);

    const AnalysisPtr& analysis() const { return m_analysis; }
    const Tree& tree() const { return m_analysis->tree; }
    const Cut& cut() const { return m_cut; }
    /// As a fraction of the tallest merge.
    double cutHeight() const { return m_cutHeight; }

    /// In order of id. Only a pinned source can be empty.
    const std::vector<Source>& sources() const { return m_sources; }
    /// Null if there is none.
    const Source* source(SourceId id) const;
    /// Each component's position in sources().
    std::vector<int> sourceIndexOfComponents() const;
    /// The source's share of the summed weights.
    double weight(const Source& source) const;
    /// The id that a new source would get.
    SourceId freeId() const;
    /// The numbers of sources that moving the cut can give.
    Limits sourceCountLimits() const;

    [[nodiscard]] Document withCutHeight(double fraction) const;
    /// Moves the cut to give this many sources, or as near as the pins allow.
    [[nodiscard]] Document withSourceCount(int count) const;
    /// Pins components to a source, along with what it holds already. An unused id makes a new one.
    [[nodiscard]] Document withAssigned(std::span<const int> components, SourceId id) const;
    /// Pins the source too.
    [[nodiscard]] Document withName(SourceId id, const std::string& name) const;
    /// Pins the source too.
    [[nodiscard]] Document withMuted(SourceId id, bool muted) const;
    /// Gives the source's components back to the cut.
    [[nodiscard]] Document withDissolved(SourceId id) const;

    /// One output: the soloed sources if there are any, or else all that are not muted.
    Mix remix(const std::set<SourceId>& soloed) const;
    /// One output: the stem that these components would give if they were made a source.
    Mix mixOfBranch(std::span<const int> components) const;

    bool operator==(const Document&) const = default;

private:
    Source& pin(SourceId id);
    std::vector<std::vector<int>> unpinnedClusters(const Cut& cut) const;
    int sourceCountAt(int clusters) const;
    void regroup();

    AnalysisPtr m_analysis;
    Cut m_cut;
    double m_cutHeight = 1;
    std::vector<Source> m_sources;
};

} // namespace stemma
