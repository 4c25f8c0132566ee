#pragma once

#include <new>
#include <vector>

namespace stemma {

/// Starts on a cache line, and leaves numbers unset unless a value is given.
template <typename T>
struct AlignedAllocator {
    using value_type = T;
    static constexpr std::align_val_t cacheLine{64};

    AlignedAllocator() = default;
    template <typename Other>
    explicit AlignedAllocator(const AlignedAllocator<Other>& /*other*/)
    {
    }

    T* allocate(std::size_t count)
    {
        return static_cast<T*>(operator new(count * sizeof(T), cacheLine));
    }
    void deallocate(T* values, std::size_t /*count*/) { operator delete(values, cacheLine); }
    void construct(T* place) { new (place) T; }

    bool operator==(const AlignedAllocator&) const = default;
};

template <typename T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

} // namespace stemma
