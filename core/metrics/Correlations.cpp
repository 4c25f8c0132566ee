#include "core/metrics/Correlations.h"

#include "core/base/Parallel.h"

#include <kissfft.hh>

#include <numeric>

namespace stemma {
namespace {

// In double precision: the filter's normal equations are badly conditioned for tonal sound.
using Spectrum = std::vector<std::complex<double>>;

constexpr Index fftSize = 4096;
constexpr Index blockSamples = fftSize - filterTaps;

Spectrum transform(const kissfft<double>& fft, std::span<const float> samples)
{
    Spectrum padded(fftSize);
    std::ranges::copy(samples, padded.begin());
    Spectrum spectrum(fftSize);
    fft.transform(padded.data(), spectrum.data());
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
    const kissfft<double> forward(fftSize, false);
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
            parallelFor(references, [&](Index r) { heads[r] = transform(forward, head(r)); });
            parallelFor(count, [&](Index track) {
                const Spectrum spectrum = transform(forward, blocks[track].row(channel));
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

    const kissfft<double> inverse(fftSize, true);
    Spectrum lags(fftSize);
    for (Index pair = 0; pair < m_delayed.rows(); ++pair) {
        inverse.transform(crossSpectra[pair].data(), lags.data());
        for (int lag = 0; lag < filterTaps; ++lag) {
            m_delayed(pair, lag) = lags[lag].real() / fftSize;
        }
    }
}

} // namespace stemma
