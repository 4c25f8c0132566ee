#pragma once

#include "core/document/Document.h"

#include <unordered_set>

namespace stemma {

/// Measures the memory that documents of one recording hold, counting what they share once.
class Footprint {
public:
    /// Returns about how many bytes this one holds beyond those before it, which must still exist.
    Index add(const Document& document);

private:
    Index add(const Region* region);
    bool isNew(const void* part) { return part != nullptr && m_seen.insert(part).second; }

    std::unordered_set<const void*> m_seen;
};

} // namespace stemma
