#pragma once

namespace stemma::test {

/// Runs nothing but fused multiply-adds on the widest vectors, and returns how many floating-point
/// operations that was.
double runMultiplyAdds();

} // namespace stemma::test
