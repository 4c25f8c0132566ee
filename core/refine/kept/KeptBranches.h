#pragma once

#include "core/methods/Analysis.h"

// How the components of kept sounds join the tree of an analysis.
namespace stemma {

/// The likely cluster that gave up most, from the activations before and after in some frames.
NodeId hostOf(const Tree& tree, const Matrix& before, const Matrix& after);

/// How the tree joins these branches, if they are numbered from 0. Heights are up to 1.
std::vector<Merge> mergesAbove(const Tree& tree, const Cut& parts);

/// `all` has the analysis's components, and then those of each branch in turn. The branches join
/// the host below the likely sources, the first of them highest.
AnalysisPtr withBranches(const Analysis& analysis, const DecompositionPtr& all, NodeId host,
                         std::span<const std::vector<Merge>> branches);

} // namespace stemma
