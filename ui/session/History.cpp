#include "ui/session/History.h"

#include "core/base/Memory.h"
#include "ui/session/Footprint.h"

namespace stemma {

void History::begin(const Document& document)
{
    m_entries = {Entry{{}, document}};
    m_forgotten = m_index = 0;
    m_cleanIndex = 0;
    m_budgetBytes = std::min<Index>(400'000'000, availableMemory() / 8);
}

void History::push(const QString& name, Document next, int gesture)
{
    m_entries.erase(m_entries.begin() + (m_index - m_forgotten) + 1, m_entries.end());
    if (m_cleanIndex > m_index) {
        m_cleanIndex.reset();
    }
    const bool joins = continues(gesture);
    const Entry entry{joins ? m_entries.back().name : name, std::move(next), gesture};
    if (joins) {
        m_entries.pop_back();
    }
    // A drag may end where it began.
    if (entry.document != m_entries.back().document) {
        m_entries.push_back(entry);
    }
    m_index = count();
    forgetOldest();
    emit changed();
}

void History::setIndex(int index)
{
    const int reached = std::clamp(index, m_forgotten, count());
    if (std::exchange(m_index, reached) != reached) {
        emit changed();
    }
}

void History::setClean()
{
    m_cleanIndex = m_index;
    emit changed();
}

void History::resetClean()
{
    m_cleanIndex.reset();
    emit changed();
}

void History::forgetOldest()
{
    Footprint footprint;
    footprint.add(m_entries.back().document);
    bool hasSpared = false;
    Index bytes = 0;
    int oldest = count();
    for (; oldest > m_forgotten; --oldest) {
        const Document& earlier = entryAt(oldest - 1).document;
        const Index more = footprint.add(earlier);
        // One analysis of an hour's recording can outweigh the whole budget.
        if (!hasSpared && !earlier.hasRegionsOf(entryAt(oldest).document)) {
            hasSpared = true;
            continue;
        }
        bytes += more;
        if (bytes > m_budgetBytes) {
            break;
        }
    }
    for (; m_forgotten < std::min(oldest, m_index); ++m_forgotten) {
        m_entries.pop_front();
    }
}

} // namespace stemma
