#include "core/output/scores/Correlations.h"

#include "core/base/Parallel.h"

#include <unsupported/Eigen/FFT>

#include <numeric>

namespace stemma {
namespace {

// In double precision: the filter's normal equations are badly conditioned for tonal sound.
using Spectrum = std::vector<std::complex<double>>;

constexpr Index fftSize = 4096;
constexpr Index blockSamples = fftSize - filterTaps;

Spectrum transform(std::span<const float> samples)
{
    thread_local Eigen::FFT<double> fft;
    std::vector<double> padded(fftSize);
    std::ranges::copy(samples, padded.begin());
    Spectrum spectrum;
    fft.fwd(spectrum, padded);
    return spectrum;
}

double dot(std::span<const float> a, std::span<const float> b)
{
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                 std::multiplies<double>());
}

} // namespace

Correlations::Correlations(std::span<const RecordingPtr> tracks, int references,
                           const Progress& progress)
    : m_products(std::ssize(tracks), std::ssize(tracks)),
      m_delayed(references * std::ssize(tracks), filterTaps)
{
    const Index count = std::ssize(tracks);
    std::vector<Spectrum> crossSpectra(m_delayed.rows(), Spectrum(fftSize));
    std::vector<AudioBlock> blocks(count);
    std::vector<Spectrum> heads(references);

    for (Index start = 0; start < tracks[0]->length(); start += blockSamples) {
        progress.report(start, tracks[0]->length());
        std::ranges::transform(tracks, blocks.begin(), [&](const RecordingPtr& track) {
            return track->read({start, start + fftSize});
        });
        for (int channel = 0; channel < tracks[0]->channels(); ++channel) {
            const auto head = [&](Index track) {
                return blocks[track].row(channel).first(blockSamples);
            };
            parallelFor(references, [&](Index r) { heads[r] = transform(head(r)); });
            parallelFor(count, [&](Index track) {
                const Spectrum spectrum = transform(blocks[track].row(channel));
                for (int reference = 0; reference < references; ++reference) {
                    Spectrum& sum = crossSpectra[reference * count + track];
                    for (Index bin = 0; bin < fftSize; ++bin) {
                        sum[bin] += std::conj(heads[reference][bin]) * spectrum[bin];
                    }
                }
                for (Index other = 0; other < count; ++other) {
                    m_products(track, other) += dot(head(track), head(other));
                }
            });
        }
    }

    Eigen::FFT<double> fft;
    std::vector<double> lags;
    for (Index pair = 0; pair < m_delayed.rows(); ++pair) {
        fft.inv(lags, crossSpectra[pair]);
        std::copy_n(lags.begin(), filterTaps, m_delayed.row(pair).begin());
    }
}

} // namespace stemma
