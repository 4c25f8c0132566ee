#include "core/methods/layers/Passes.h"

#include "core/base/Parallel.h"

namespace stemma::hearing {

Matrix Ring::read(Range steps, Index places)
{
    Matrix values(steps.size() * places, m_rows.columns() / places);
    for (Index step = steps.begin; step < steps.end; ++step) {
        std::ranges::copy(at(step), &values((step - steps.begin) * places, 0));
    }
    return values;
}

void Ring::write(Range steps, const Matrix& values)
{
    for (Index step = steps.begin; step < steps.end; ++step) {
        std::copy_n(values.cells().begin() + (step - steps.begin) * m_rows.columns(),
                    m_rows.columns(), at(step).begin());
    }
}

void runPasses(std::span<const Pass> passes, Index steps, const Progress& progress)
{
    constexpr Index stepsPerTask = 8;
    Index wholeLag = 0;
    for (const Pass& pass : passes) {
        wholeLag += pass.lookAhead;
    }
    for (Index first = 0; first < steps + wholeLag; first += turnSteps) {
        progress.report(first, steps + wholeLag);
        Range turn{first, first + turnSteps};
        for (const Pass& pass : passes) {
            turn = turn.shifted(-pass.lookAhead);
            const Range due = turn.intersection({0, steps});
            const Index size = pass.isInOrder ? turnSteps : stepsPerTask;
            parallelFor(due.chunkCount(size), [&](Index task) { pass.run(due.chunk(task, size)); });
        }
    }
}

} // namespace stemma::hearing
