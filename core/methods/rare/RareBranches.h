#pragma once

#include "core/methods/Analysis.h"

// How further components join the tree of an analysis.
namespace stemma {

/// The further components of one sound.
struct RareBranch {
    /// The cluster that held most of it.
    NodeId host;
    /// The tree of each run of its components, with heights up to 1.
    std::vector<std::vector<Merge>> trees;
};

/// The sum over a branch's leaves of a value for each.
double sumUnder(const Tree& tree, NodeId branch, std::span<const float> ofLeaf);

/// The likely cluster that gave up most, from the activations before and after in some frames.
NodeId hostOf(const Tree& tree, const Matrix& before, const Matrix& after);

/// How the tree joins these branches, if they are numbered from 0. Heights are up to 1.
std::vector<Merge> mergesAbove(const Tree& tree, const Cut& parts);

/// `all` has the analysis's components, and then those of each branch in turn. The branches join
/// their hosts below the likely sources, the first of them highest.
AnalysisPtr withBranches(const Analysis& analysis, const DecompositionPtr& all,
                         std::span<const RareBranch> branches);

} // namespace stemma
