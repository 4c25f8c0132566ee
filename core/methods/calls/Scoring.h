#pragma once

#include "core/methods/calls/Likeness.h"
#include "core/methods/learned/Network.h"

namespace stemma::calls {

/// What the examples and counter-examples have to say of one call. More can be added at any time.
class Testimony {
public:
    /// `chance` is what `calls_likeness` makes of the likeness.
    void add(const Likeness& likeness, float chance, bool isCounterExample);

    /// What the network `calls_verdict` reads.
    std::vector<float> features() const;
    /// From 0 to 1: the chance that the call is of the examples' kind.
    float score() const;

private:
    struct Side {
        int count = 0;
        /// Of the logarithms of the odds.
        float sum = 0;
        float first = 0;
        float best = 0;
        float second = 0;
        std::array<float, Likeness::plainFeatures> sums{};
        std::array<float, Likeness::plainFeatures> bests{};
    };

    std::array<Side, 2> m_sides{};
};

/// An example or a counter-example.
struct Witness {
    Witness(const Print& print, bool isCounter)
        : specimen(print, Specimen::Role::Example), isCounterExample(isCounter)
    {
    }

    /// Adds its word on a call that was seen through the same lens. Returns the likeness, and the
    /// chance that the two are of one kind.
    std::pair<Likeness, float> testify(const Specimen& call, Testimony& testimony) const;

    Specimen specimen;
    bool isCounterExample;
};

} // namespace stemma::calls
