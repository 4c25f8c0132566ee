#pragma once

#include <memory>

namespace stemma {

template <auto Free>
struct Freeing {
    void operator()(auto* object) const { Free(object); }
};

/// An object of a C library, with the function that frees it.
template <typename Object, auto Free>
using Owned = std::unique_ptr<Object, Freeing<Free>>;

} // namespace stemma
