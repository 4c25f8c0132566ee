#pragma once

#include "core/output/survey/Catalogue.h"

namespace stemma {

/// Of the judged finds of one sound, in the order of their verdicts, those that teach it. Once it
/// has many, only a verdict that goes against the score adds to them.
std::vector<Find> teachersAmong(std::span<const Find> judged, const SavedSound& sound);

/// Scores the finds of one sound again as it is taught, from their prints alone. One thread at a
/// time.
class Ranking {
public:
    /// A find may have no print, or one of an earlier form of the sound. It then keeps its score.
    Ranking(const SavedSound& sound, Events finds);
    ~Ranking();
    Ranking(const Ranking&) = delete;
    Ranking& operator=(const Ranking&) = delete;

    /// One for each find. It goes on from the last call, even a cancelled one, if the teachers then
    /// are the first of these. Runs on all threads. Throws Cancelled.
    std::vector<double> scoresAfter(std::span<const Find> teachers, const Progress& progress = {});

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// How many of the judged finds that reach a threshold were right.
struct Precision {
    double threshold = 0;
    Index right = 0;
    Index judged = 0;
};

/// At thresholds from 0 to 1, in so many steps.
std::vector<Precision> precisionsOf(std::span<const Find> finds, Index steps);

} // namespace stemma
