#include "core/dsp/Fft.h"

#include <kissfft/kiss_fftr.h>

#include <map>
#include <vector>

namespace stemma {

struct Fft::Plans {
    /// A plan holds scratch space, so each thread has its own. They are kept, because making one
    /// takes as long as several transforms.
    kiss_fftr_cfg ofThisThread(bool isInverse) const
    {
        thread_local std::map<std::pair<int, bool>, std::vector<std::byte>> plans;
        std::vector<std::byte>& plan = plans[{size, isInverse}];
        if (plan.empty()) {
            std::size_t bytes = 0;
            kiss_fftr_alloc(size, isInverse ? 1 : 0, nullptr, &bytes);
            plan.resize(bytes);
            kiss_fftr_alloc(size, isInverse ? 1 : 0, plan.data(), &bytes);
        }
        return reinterpret_cast<kiss_fftr_cfg>(plan.data());
    }

    int size;
};

Fft::Fft(int size) : m_plans(new Plans{size}, [](Plans* plans) { delete plans; }) {}

void Fft::forward(std::span<const float> samples, std::span<Complex> spectrum)
{
    kiss_fftr(m_plans->ofThisThread(false), samples.data(),
              reinterpret_cast<kiss_fft_cpx*>(spectrum.data()));
}

void Fft::inverse(std::span<const Complex> spectrum, std::span<float> samples)
{
    kiss_fftri(m_plans->ofThisThread(true), reinterpret_cast<const kiss_fft_cpx*>(spectrum.data()),
               samples.data());
}

} // namespace stemma
