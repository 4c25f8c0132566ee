#pragma once

#include "core/document/Region.h"
#include "core/document/Source.h"
#include "core/methods/Box.h"

#include <array>
#include <set>

namespace stemma {

/// What the user says of a box of the spectrogram.
struct Hint {
    SourceId source = 0;
    SampleRange samples;
    double lowHz = 0;
    double highHz = 0;
    HintKind kind = HintKind::Mostly;

    bool touches(const Area& area) const
    {
        return !samples.intersection(area.samples).empty() && lowHz < area.highHz &&
               area.lowHz < highHz;
    }

    bool operator==(const Hint&) const = default;
};

inline constexpr std::array hintKindNames{"mostly", "alone", "silent", "exact"};

using Hints = std::vector<Hint>;

/// A step's number, from 0. It lasts for as long as the step does.
using StepId = int;
/// A component's id is its step's times this, plus its leaf in that step's tree.
constexpr int componentsPerStep = 100'000;
constexpr StepId highestStepId = 20'000;

/// The sources whose sound a step takes: all but these, or only these. The rest is never named.
struct Intake {
    std::set<SourceId> sources{};
    bool isOnly = false;

    bool takes(SourceId id) const { return sources.contains(id) == isOnly; }
    bool takesAll() const { return !isOnly && sources.empty(); }

    bool operator==(const Intake&) const = default;
};

/// Who has one component. A pin comes before a hint, and a hint before the cut.
struct Leaf {
    SourceId source = 0; ///< By a pin, or else by the cut.
    bool isPinned = false;
    SourceId hinted = 0; ///< The source that hints give it to, if they do.
    /// The source beneath the step that had most of its sound.
    SourceId origin = restId;
    /// The source of a later search that displaces it, if there is one. That comes before all else.
    SourceId pointed = 0;

    bool operator==(const Leaf&) const = default;
};

/// The hints on a step, and what they have made of its components.
struct Correction {
    Hints hints{};
    bool isOn = true;
    /// False from a change of the hints until followHints() has acted on it.
    bool isFollowed = true;
    /// Null if moving whole components was enough. It has the same leaves and merges.
    RegionPtr refitted{};

    bool operator==(const Correction&) const = default;
};

/// What a search is for. All but the first stay inside the shape that their hints make up.
enum class Aim {
    Find,    ///< The sound that is meant, wherever it occurs.
    Move,    ///< That sound.
    Remove,  ///< What is neither voice nor background.
    KeepOnly ///< All but that sound, in any band, for as long as the shape lasts.
};
inline constexpr std::array aimNames{"find", "move", "remove", "keep only"};

/// What makes a step take only the sound that it has found, and leave all else with the sources
/// beneath. Its one leaf is pinned, its hints point at the sound, and its region has any examples.
struct Search {
    Area within;
    /// The components beneath that hold the same sound, ascending. Their steps share out as if
    /// they were not there, or their sources would keep a shadow of it.
    std::vector<int> displaced{};
    /// Whether it has looked near its latest hint, if not yet everywhere.
    bool isDoneNear = false;
    Aim aim = Aim::Find;

    bool operator==(const Search&) const = default;
};

class PointedDecomposition;

/// Takes some sources' sound inside an area, and shares it out again. It changes nothing else.
/// It holds both what was asked for and what came out, so it can be redone at any time.
struct Step {
    StepId id = 0;
    RegionPtr analysed;
    Intake intake{};
    std::vector<Leaf> leaves = std::vector<Leaf>(analysed->tree().leafCount());
    Correction correction{};
    int clusters = 1;
    double cutHeight = 1; ///< As a fraction of the tallest merge.
    bool isOn = true;
    /// The regions of a format-1 project each take the recording itself, and cross over where they
    /// meet.
    bool isBeside = false;
    std::optional<Search> search{};

    const RegionPtr& region() const
    {
        return correction.isOn && correction.refitted ? correction.refitted : analysed;
    }
    const Area& area() const { return analysed->area; }
    const Tree& tree() const { return region()->tree(); }
    const Settings& settings() const { return analysed->analysis->settings; }
    const Decomposition& decomposition() const { return *region()->analysis->decomposition; }
    /// Whether it is a search that takes just what is in its hints.
    bool isExact() const
    {
        return std::ranges::contains(correction.hints, HintKind::Exact, &Hint::kind);
    }
    /// Whether it is a search that stays inside its shape.
    bool isRepair() const { return search && (search->aim != Aim::Find || isExact()); }
    /// Whether the mix needs room tone where the sound that it takes is turned down.
    bool leavesHole() const
    {
        return search && search->aim != Aim::KeepOnly && (search->aim == Aim::Remove || isExact());
    }
    /// Whether it may change one of the recording's channels.
    bool changes(int channel) const
    {
        return std::ranges::contains((search ? search->within : area()).channels, channel);
    }
    /// Only of a search.
    const PointedDecomposition& found() const;

    int firstComponent() const { return id * componentsPerStep; }
    Range components() const { return Range{0, std::ssize(leaves)}.shifted(firstComponent()); }
    /// Ascending.
    std::vector<int> componentsUnder(NodeId node) const;

    /// The source that a search, a pin or a hint gives a leaf to, or else 0.
    SourceId holderOf(NodeId leaf) const;
    SourceId ownerOf(NodeId leaf) const
    {
        return holderOf(leaf) != 0 ? holderOf(leaf) : leaves[leaf].source;
    }
    /// The leaves of each of so many clusters that nothing holds. None is empty.
    std::vector<std::vector<NodeId>> freeClusters(int count) const;
    /// How many sources would have part of it, if it were cut into so many clusters.
    int sourceCount(int count) const;
    int sourceCount() const { return sourceCount(clusters); }
    /// Its pinned sources, and those of its likely clusters that they do not mostly hold.
    int likelySourceCount() const;

    void cutAt(double fraction);
    /// Into this many sources, or as near as the pins allow.
    void cutInto(int sources);
    /// Keeps what a source has by the cut with it, for as long as the hints are on.
    void holdForHints(SourceId source);
    /// Marks its hints or its search as yet to be followed.
    void askAgain();

    bool operator==(const Step&) const = default;
};

/// From the lowest to the highest.
using Stack = std::vector<const Step*>;

/// The sources that have part of a step.
struct Grouping {
    explicit Grouping(const Step& step);

    std::vector<SourceId> sources;
    std::vector<int> groupOfLeaf; ///< Positions in `sources`.
    /// The group of the leaves that are displaced, whose source is the rest.
    std::optional<int> withheld;

    /// Each source's share of one frame, into sources x bins.
    void masks(const Step& step, Index frame, Matrix& out) const;
};

} // namespace stemma
