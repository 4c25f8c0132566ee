#pragma once

#include "core/base/Errors.h"
#include "core/base/Range.h"

#include <functional>
#include <utility>

namespace stemma {

/// Lets long work say how far it is, and be cancelled.
class Progress {
public:
    /// Takes the fraction done and returns false to cancel. It runs on the thread that began
    /// the work.
    using Listener = std::function<bool(double)>;

    Progress() = default;
    explicit Progress(Listener listener) : m_listener(std::move(listener)) {}

    /// Throws Cancelled if the listener asks for it.
    void report(double fraction) const
    {
        if (m_listener && !m_listener(m_from + fraction * (m_to - m_from))) {
            throw Cancelled();
        }
    }

    void report(Index done, Index total) const
    {
        report(static_cast<double>(done) / static_cast<double>(std::max<Index>(total, 1)));
    }

    /// The progress of a step that spans these fractions of the whole.
    Progress part(double from, double to) const
    {
        Progress step = *this;
        step.m_from = m_from + from * (m_to - m_from);
        step.m_to = m_from + to * (m_to - m_from);
        return step;
    }

    /// The progress of one of `count` equal steps.
    Progress step(Index number, Index count) const
    {
        const double share = 1.0 / static_cast<double>(count);
        return part(static_cast<double>(number) * share, static_cast<double>(number + 1) * share);
    }

private:
    Listener m_listener;
    double m_from = 0;
    double m_to = 1;
};

} // namespace stemma
