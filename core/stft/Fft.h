#pragma once

#include <complex>
#include <memory>
#include <span>

struct kiss_fftr_state;

namespace stemma {

using Complex = std::complex<float>;

/// The transform of `size` real samples to size / 2 + 1 bins. One thread per object.
class Fft {
public:
    /// The smallest even size, at least `size`, that is quick to transform.
    static int fastSize(int size);

    explicit Fft(int size);

    void forward(std::span<const float> samples, std::span<Complex> spectrum);
    /// Unscaled: forward and then inverse multiplies the samples by the size.
    void inverse(std::span<const Complex> spectrum, std::span<float> samples);

private:
    struct FreePlan {
        void operator()(kiss_fftr_state* plan) const;
    };
    using Plan = std::unique_ptr<kiss_fftr_state, FreePlan>;

    kiss_fftr_state* planFor(Plan& plan, bool inverse) const;

    int m_size;
    Plan m_forward;
    Plan m_inverse;
};

} // namespace stemma
