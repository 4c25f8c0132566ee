#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace stemma {

/// A position or a count of samples, frames, bins or matrix cells.
using Index = std::int64_t;

/// The indices from `begin` up to, and not including, `end`.
struct Range {
    Index begin = 0;
    Index end = 0;

    Index size() const { return end - begin; }
    bool empty() const { return end <= begin; }
    bool contains(Index index) const { return begin <= index && index < end; }

    /// What both ranges hold; its size is never negative.
    Range intersection(Range other) const
    {
        const Index first = std::max(begin, other.begin);
        return {first, std::max(first, std::min(end, other.end))};
    }

    /// The least range that holds both.
    Range hull(Range other) const
    {
        return {std::min(begin, other.begin), std::max(end, other.end)};
    }
    Range shifted(Index by) const { return {begin + by, end + by}; }
    Range widened(Index by) const { return {begin - by, end + by}; }

    Index chunkCount(Index chunkSize) const { return (size() + chunkSize - 1) / chunkSize; }

    /// The last chunk may be short.
    Range chunk(Index number, Index chunkSize) const
    {
        return intersection({begin + number * chunkSize, begin + (number + 1) * chunkSize});
    }

    template <typename Integer = Index>
    std::vector<Integer> indices() const
    {
        std::vector<Integer> all(size());
        std::ranges::iota(all, static_cast<Integer>(begin));
        return all;
    }

    bool operator==(const Range&) const = default;
};

using SampleRange = Range;
using FrameRange = Range;

/// The position of a value in a list, at whose end it is put if it is new.
template <typename T>
int placeIn(std::vector<T>& list, const T& value)
{
    const auto place = std::ranges::find(list, value) - list.begin();
    if (place == std::ssize(list)) {
        list.push_back(value);
    }
    return static_cast<int>(place);
}

} // namespace stemma
