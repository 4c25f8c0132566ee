#pragma once

#include "core/base/Range.h"

#include <memory>
#include <span>
#include <string_view>

// The one cache of what playback, export and the picture derive from an analysis. It holds at most
// 64 MB, and forgets what was used longest ago. It may be used from any number of threads.
namespace stemma::cache {

struct Key {
    std::uint64_t owner = 0;   ///< From newOwner().
    std::uint64_t variant = 0; ///< A hash of all else that the value depends on.
    Index place = 0;

    auto operator<=>(const Key&) const = default;
};

std::uint64_t newOwner();

template <typename Value>
std::uint64_t hashOf(std::span<const Value> values)
{
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

/// Null if it is not there.
std::shared_ptr<const void> find(const Key& key);
void keep(const Key& key, std::shared_ptr<const void> value, Index bytes);

} // namespace stemma::cache
