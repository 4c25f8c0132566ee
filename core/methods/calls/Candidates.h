#pragma once

#include "core/methods/calls/Print.h"

namespace stemma::calls {

/// The cheap pass, which slides coarse pictures of the examples along a recording. It lets through
/// whatever is at all like one, at any pitch within reach.
class Sieve {
public:
    /// The prints have one lens.
    explicit Sieve(std::span<const Print> examples);

    /// The middles of the candidates in a time, ascending. The strip reaches further on both sides,
    /// by more than the lens's context.
    std::vector<double> candidatesIn(const Strip& strip, double fromSeconds,
                                     double toSeconds) const;

private:
    /// One in each row, with a mean of 0 and a norm of 1.
    Matrix m_patterns;
};

} // namespace stemma::calls
