#pragma once

#include "core/base/Range.h"

namespace stemma {

/// At most `most` of these, evenly spread.
template <typename T>
std::vector<T> thinned(const std::vector<T>& all, Index most)
{
    const Index count = std::min(std::ssize(all), most);
    std::vector<T> some(count);
    for (Index number = 0; number < count; ++number) {
        some[number] = all[(2 * number + 1) * std::ssize(all) / (2 * count)];
    }
    return some;
}

} // namespace stemma
