#pragma once

#include "core/methods/calls/Print.h"

#include <memory>

namespace stemma::calls {

/// A print, unpacked to be compared. Copies share their data.
class Specimen {
public:
    /// Only an example is also made ready at other tempos.
    enum class Role { Example, Candidate };
    Specimen(const Print& print, Role role);

    struct Parts;
    const Parts& parts() const { return *m_parts; }

private:
    std::shared_ptr<const Parts> m_parts;
};

/// How a call compares with an example, when that is laid over it as well as it can be.
struct Likeness {
    Likeness(const Specimen& example, const Specimen& call);

    /// How much later and higher than the example it lies, and how many times as long it is.
    Index columnsLater = 0;
    Index rowsHigher = 0;
    double stretch = 1;

    /// What the network `calls_likeness` reads. The first few tell most by themselves.
    std::vector<float> features;
    static constexpr Index plainFeatures = 5;
};

} // namespace stemma::calls
