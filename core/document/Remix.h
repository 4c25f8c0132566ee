#pragma once

#include "core/document/Document.h"
#include "core/dsp/Tracks.h"

namespace stemma {

/// A factor for each of a document's sources, in their order.
using Gains = std::vector<float>;

/// Every source at its gain: the soloed ones if there are any, or else all that are not muted.
Gains remixGains(const Document& document, const std::set<SourceId>& soloed = {});
/// 1 for these sources and 0 for the others, or the other way round.
Gains gainsOfOnly(const Document& document, const std::set<SourceId>& ids);
Gains gainsWithout(const Document& document, const std::set<SourceId>& ids);

/// One block for each set of gains. Outside the steps' reach, the samples are exactly the
/// recording's times the rest's gain. Safe to call from any thread. One long pass is not worth
/// keeping in the cache.
std::vector<AudioBlock> renderSources(const Document& document, const std::vector<Gains>& outputs,
                                      SampleRange range, bool isWorthKeeping = true);

/// The same, on demand. If the outputs share out the whole recording, the largest is what the
/// others leave of it: that saves its inverse transforms, and makes the sum exact.
Tracks tracksOf(const Document& document, std::vector<Gains> outputs);

} // namespace stemma
