#pragma once

#include "core/methods/points/Atoms.h"
#include "core/methods/points/Section.h"

namespace stemma {

/// Joins the sections' clusters into those of the whole recording, by a second normalised cut. Its
/// nodes are those clusters in turn, akin by their atoms and by the points that neighbours share.
/// A section that lacks a source has split another, so several of its clusters may join.
Clusters matchSections(const std::vector<Section>& sections, const Table<Owners>& owners,
                       const Atoms& atoms, const CutOptions& options,
                       const Progress& progress = {});

} // namespace stemma
