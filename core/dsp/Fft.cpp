#include "core/dsp/Fft.h"

#include <algorithm>

namespace stemma {

int Fft::fastSize(int size)
{
    for (int half = std::max((size + 1) / 2, 1);; ++half) {
        int rest = half;
        for (const int prime : {2, 3, 5}) {
            while (rest % prime == 0) {
                rest /= prime;
            }
        }
        if (rest == 1) {
            return 2 * half;
        }
    }
}

} // namespace stemma
