#pragma once

#include "core/points/Atoms.h"
#include "core/points/Stretch.h"

namespace stemma {

/// Joins the stretches' clusters into those of the whole recording, by a second normalised cut. Its
/// nodes are those clusters in turn, akin by their atoms and by the points that neighbours share.
/// A stretch that lacks a source has split another, so several of its clusters may join.
Clusters matchStretches(const std::vector<Stretch>& stretches, const Table<Owners>& owners,
                        const Atoms& atoms, const CutOptions& options,
                        const Progress& progress = {});

} // namespace stemma
