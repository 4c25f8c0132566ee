#include "ui/session/History.h"

#include "core/base/Memory.h"
#include "ui/session/Footprint.h"

namespace stemma {

void History::begin(const Document& document)
{
    m_steps = {Step{{}, {document}}};
    m_forgotten = m_index = 0;
    m_cleanIndex = 0;
    m_budgetBytes = std::min<Index>(400'000'000, availableMemory() / 8);
}

void History::push(const QString& name, State next, int gesture)
{
    m_steps.erase(m_steps.begin() + (m_index - m_forgotten) + 1, m_steps.end());
    if (m_cleanIndex > m_index) {
        m_cleanIndex.reset();
    }
    const bool joins =
        gesture != noGesture && gesture == m_steps.back().gesture && canUndo() && !isClean();
    const Step step{joins ? m_steps.back().name : name, std::move(next), gesture};
    if (joins) {
        m_steps.pop_back();
    }
    // A drag may end where it began.
    if (step.state.document != m_steps.back().state.document) {
        m_steps.push_back(step);
    }
    m_index = count();
    forgetOldest();
    emit changed();
}

void History::amend(const std::function<void(State&)>& change)
{
    for (int index = m_forgotten; Step& step : m_steps) {
        const Document before = step.state.document;
        change(step.state);
        if (index++ == m_cleanIndex && step.state.document != before) {
            m_cleanIndex.reset();
        }
    }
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
    footprint.add(m_steps.back().state.document);
    bool hasSpared = false;
    Index bytes = 0;
    int oldest = count();
    for (; oldest > m_forgotten; --oldest) {
        const Document& earlier = stepAt(oldest - 1).state.document;
        const Index more = footprint.add(earlier);
        // One analysis of an hour's recording can outweigh the whole budget.
        if (!hasSpared && !earlier.hasRegionsOf(stepAt(oldest).state.document)) {
            hasSpared = true;
            continue;
        }
        bytes += more;
        if (bytes > m_budgetBytes) {
            break;
        }
    }
    for (; m_forgotten < std::min(oldest, m_index); ++m_forgotten) {
        m_steps.pop_front();
    }
}

} // namespace stemma
