#pragma once

#include "core/base/Matrix.h"
#include "core/base/Progress.h"

#include <functional>

// The network works through a recording once, in passes that follow each other at a fixed distance.
// So nothing is computed twice, and memory does not depend on the length.
namespace stemma::hearing {

/// How many of the network's time steps each pass does at once.
constexpr Index turnSteps = 128;

/// The values of the latest time steps: a matrix of places along frequency by channels for each.
class Ring {
public:
    /// The oldest step that is read lies at most `reach` before the first of those being written.
    Ring(Index steps, Index reach, Index places, Index channels)
        : m_steps{0, steps}, m_places(places),
          m_rows(std::min(steps, turnSteps + reach), places * channels)
    {
    }

    std::span<float> at(Index step) { return m_rows.row(step % m_rows.rows()); }
    Index places() const { return m_places; }
    bool has(Index step) const { return m_steps.contains(step); }

    /// With a row for each place of each step. Any other number of places is a new shape for the
    /// same numbers.
    Matrix read(Range steps, Index places);
    Matrix read(Range steps) { return read(steps, m_places); }
    void write(Range steps, const Matrix& values);

private:
    Range m_steps;
    Index m_places;
    Matrix m_rows;
};

struct Pass {
    /// How many later steps it needs from the passes before it.
    Index lookAhead;
    /// Called on all threads, with a few steps each, unless it is in order.
    std::function<void(Range)> run;
    bool isInOrder = false;
};

/// Throws Cancelled.
void runPasses(std::span<const Pass> passes, Index steps, const Progress& progress);

} // namespace stemma::hearing
