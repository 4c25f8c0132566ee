#include "core/stft/Fft.h"

#include <kiss_fftr.h>

#include <new>

namespace stemma {

static_assert(sizeof(kiss_fft_cpx) == sizeof(Complex));

int Fft::fastSize(int size)
{
    return kiss_fftr_next_fast_size_real(size);
}

Fft::Fft(int size) : m_size(size) {}

void Fft::forward(std::span<const float> samples, std::span<Complex> spectrum)
{
    kiss_fftr(planFor(m_forward, false), samples.data(),
              reinterpret_cast<kiss_fft_cpx*>(spectrum.data()));
}

void Fft::inverse(std::span<const Complex> spectrum, std::span<float> samples)
{
    kiss_fftri(planFor(m_inverse, true), reinterpret_cast<const kiss_fft_cpx*>(spectrum.data()),
               samples.data());
}

// Plans are made on first use: one costs several transforms, and most callers go one way only.
kiss_fftr_state* Fft::planFor(Plan& plan, bool inverse) const
{
    if (!plan) {
        plan.reset(kiss_fftr_alloc(m_size, inverse ? 1 : 0, nullptr, nullptr));
    }
    if (!plan) {
        throw std::bad_alloc();
    }
    return plan.get();
}

void Fft::FreePlan::operator()(kiss_fftr_state* plan) const
{
    kiss_fftr_free(plan);
}

} // namespace stemma
