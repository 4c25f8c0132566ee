#pragma once

#include "core/document/SavedSound.h"
#include "core/output/events/EventTables.h"

namespace stemma {

struct Find : NamedEvent {
    std::size_t file = 0; ///< Its place among the catalogue's.

    /// Whether the user has said that it is not of its source's kind.
    bool isCounterExample() const { return verdict == Verdict::Rejected || shownName() != name; }
};

/// The events of one recording or of many, to go through: from a search, a batch or a table.
struct Catalogue {
    std::vector<ListedFile> files{};
    std::vector<Find> finds{};
    /// Those that were looked for, if they are known.
    std::vector<SavedSound> sounds{};

    void add(const ListedFile& file, const NamedEvents& events);
    /// Of each file, in order of their start.
    std::vector<NamedEvents> byFile() const;
};

/// Named as its file is.
ListedFile listingOf(const Recording& recording);

} // namespace stemma
