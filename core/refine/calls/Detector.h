#pragma once

#include "core/document/SavedSound.h"
#include "core/methods/calls/Extent.h"
#include "core/methods/calls/Scan.h"
#include "core/methods/calls/Scoring.h"

namespace stemma {

/// One call that is like a sound's examples.
struct Sighting {
    calls::Extent extent;
    /// From 0 to 1. It depends only on the examples, and on the sound near the call.
    float score = 0;
    int channel = 0;
    calls::Print print;
};

/// Finds the calls of a saved sound. It may be used from any number of threads. See docs/calls.md.
class Detector {
public:
    /// Lower scores are not reported.
    static constexpr float leastScore = 0.1F;

    /// The sound has takes.
    explicit Detector(const SavedSound& sound);

    const std::string& name() const { return m_name; }
    /// Why it is sure to find nothing in a recording, in words that follow the file's name.
    std::optional<std::string> obstacleIn(const Recording& recording) const;
    /// Those whose middle lies in the area, in order. Runs on all threads. Throws Cancelled.
    std::vector<Sighting> find(const Recording& recording, const Area& area,
                               const Progress& progress = {}) const;

    /// The examples of much the same size, and the counter-examples as their lens sees them.
    struct Form {
        calls::Lens lens;
        std::vector<calls::Witness> witnesses;
        calls::Sieve sieve;
    };
    const std::vector<Form>& forms() const { return m_forms; }

private:
    std::string m_name;
    std::vector<Form> m_forms;
};

} // namespace stemma
