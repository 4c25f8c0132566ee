#include "core/io/audio/Placement.h"

namespace stemma {
namespace {

Index mapped(const std::vector<Run>& runs, Index position, Index Run::* from, Index Run::* to)
{
    if (runs.empty()) {
        return position;
    }
    const auto run =
        std::ranges::partition_point(runs.begin(), runs.end() - 1, [&](const Run& candidate) {
            return candidate.*from + candidate.length <= position;
        });
    const Index into = position - (*run).*from;
    return (*run).*to + (run == runs.begin() ? into : std::max<Index>(into, 0));
}

} // namespace

void Placement::add(Run run)
{
    if (!runs.empty() && runs.back().decoded + runs.back().length == run.decoded &&
        runs.back().placed + runs.back().length == run.placed) {
        runs.back().length += run.length;
    } else if (run.length > 0) {
        runs.push_back(run);
    }
}

Index Placement::placedAt(Index decoded) const
{
    return mapped(runs, decoded, &Run::decoded, &Run::placed);
}

Index Placement::decodedAt(Index placed) const
{
    return mapped(runs, placed, &Run::placed, &Run::decoded);
}

} // namespace stemma
