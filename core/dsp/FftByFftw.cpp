#include "core/base/AlignedVector.h"
#include "core/dsp/Fft.h"

#include <fftw3.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace stemma {

struct Fft::Plans {
    explicit Plans(int size) : samples(size), spectrum(size / 2 + 1) {}

    fftwf_complex* cells() { return reinterpret_cast<fftwf_complex*>(spectrum.data()); }

    // A plan serves all threads, on any arrays that are aligned alike, and lasts as long as the
    // process. It is estimated, because one that was timed would differ from run to run.
    fftwf_plan shared(bool isInverse)
    {
        static std::mutex planning;
        static auto& plans = *new std::map<std::pair<int, bool>, fftwf_plan>;
        const auto size = static_cast<int>(samples.size());
        const std::scoped_lock lock(planning);
        fftwf_plan& plan = plans[{size, isInverse}];
        if (plan == nullptr) {
            plan = isInverse ? fftwf_plan_dft_c2r_1d(size, cells(), samples.data(), FFTW_ESTIMATE)
                             : fftwf_plan_dft_r2c_1d(size, samples.data(), cells(), FFTW_ESTIMATE);
        }
        return plan;
    }

    AlignedVector<float> samples;
    AlignedVector<Complex> spectrum;
    fftwf_plan forward = nullptr;
    fftwf_plan inverse = nullptr;
};

Fft::Fft(int size) : m_plans(new Plans(size), [](Plans* plans) { delete plans; }) {}

void Fft::forward(std::span<const float> samples, std::span<Complex> spectrum)
{
    Plans& plans = *m_plans;
    plans.forward = plans.forward != nullptr ? plans.forward : plans.shared(false);
    std::copy_n(samples.begin(), plans.samples.size(), plans.samples.begin());
    fftwf_execute_dft_r2c(plans.forward, plans.samples.data(), plans.cells());
    std::ranges::copy(plans.spectrum, spectrum.begin());
}

void Fft::inverse(std::span<const Complex> spectrum, std::span<float> samples)
{
    Plans& plans = *m_plans;
    plans.inverse = plans.inverse != nullptr ? plans.inverse : plans.shared(true);
    std::copy_n(spectrum.begin(), plans.spectrum.size(), plans.spectrum.begin());
    fftwf_execute_dft_c2r(plans.inverse, plans.cells(), plans.samples.data());
    std::ranges::copy(plans.samples, samples.begin());
}

} // namespace stemma
