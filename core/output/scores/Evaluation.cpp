#include "core/output/scores/Evaluation.h"

#include "core/base/Parallel.h"

#include <Eigen/Cholesky>
#include <unsupported/Eigen/FFT>

#include <format>
#include <limits>
#include <numeric>
#include <ranges>

namespace stemma {
namespace {

/// The length of BSS Eval's distortion filter.
constexpr int filterTaps = 512;

/// All that the measures need to know of a set of tracks, gathered in one pass of bounded memory
/// and summed over channels. The tracks have one shape, and the references come first.
class Correlations {
public:
    Correlations(std::span<const RecordingPtr> tracks, int references, const Progress& progress);

    double product(int track, int other) const { return m_products(track, other); }

    /// The product of a track with a reference delayed by 0 to filterTaps - 1 samples.
    std::span<const double> delayed(int reference, int track) const
    {
        return m_delayed.row(reference * m_products.rows() + track);
    }

private:
    Table<double> m_products;
    Table<double> m_delayed;
};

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

constexpr double infinity = std::numeric_limits<double>::infinity();

/// An error is a difference of energies, so one this far under them is only rounding.
constexpr double resolution = 1e-12;

double ratioDb(double wanted, double total)
{
    if (wanted <= 0) {
        return -infinity;
    }
    const double error = total - wanted;
    return error < resolution * total ? infinity : 10 * std::log10(wanted / error);
}

/// Projects onto all that a filter can make of some references.
class Projection {
public:
    Projection(const Correlations& correlations, int first, int count)
        : m_correlations(correlations), m_first(first), m_count(count)
    {
        Eigen::MatrixXd gram(count * filterTaps, count * filterTaps);
        for (int row = 0; row < gram.rows(); ++row) {
            for (int column = 0; column < gram.cols(); ++column) {
                const int a = first + row / filterTaps;
                const int b = first + column / filterTaps;
                const int lag = row % filterTaps - column % filterTaps;
                gram(row, column) =
                    lag >= 0 ? correlations.delayed(a, b)[lag] : correlations.delayed(b, a)[-lag];
            }
        }
        // A pure tone spans two dimensions of the 512; this keeps the matrix positive definite.
        gram.diagonal() *= 1 + resolution / 10;
        m_gram.compute(gram);
    }

    /// The energy of the projection of a sum of tracks.
    double energy(const std::vector<int>& tracks) const
    {
        Eigen::VectorXd products = Eigen::VectorXd::Zero(Index{m_count} * filterTaps);
        for (const int track : tracks) {
            for (int reference = 0; reference < m_count; ++reference) {
                products.segment(Index{reference} * filterTaps, filterTaps) += Eigen::VectorXd::Map(
                    m_correlations.delayed(m_first + reference, track).data(), filterTaps);
            }
        }
        return products.dot(m_gram.solve(products));
    }

private:
    const Correlations& m_correlations;
    int m_first;
    int m_count;
    Eigen::LDLT<Eigen::MatrixXd> m_gram;
};

double productOfSums(const Correlations& correlations, const std::vector<int>& tracks,
                     const std::vector<int>& others)
{
    double sum = 0;
    for (const int track : tracks) {
        for (const int other : others) {
            sum += correlations.product(track, other);
        }
    }
    return sum;
}

double siSdr(const Correlations& correlations, const std::vector<int>& tracks, int reference)
{
    const double shared = productOfSums(correlations, tracks, {reference});
    return ratioDb(shared * shared / correlations.product(reference, reference),
                   productOfSums(correlations, tracks, tracks));
}

/// The tracks of each reference.
using Assignment = std::vector<std::vector<int>>;

Assignment mergeByProduct(const Correlations& correlations, int references, Range estimates)
{
    Assignment assignment(references);
    for (auto track = static_cast<int>(estimates.begin); track < estimates.end; ++track) {
        const auto product = [&](int reference) { return correlations.product(track, reference); };
        assignment[std::ranges::max(std::views::iota(0, references), {}, product)].push_back(track);
    }
    return assignment;
}

/// Dynamic programming over the sets of references that the estimates so far have taken.
Assignment pairBySiSdr(const Correlations& correlations, int references, Range estimates)
{
    // Shifted above zero, so that any estimate is better than none.
    constexpr double boundDb = 200;
    struct Pairing {
        double total = -infinity;
        Assignment assignment;
    };
    std::vector<Pairing> best(std::size_t{1} << references);
    best[0] = {0, Assignment(references)};
    for (auto track = static_cast<int>(estimates.begin); track < estimates.end; ++track) {
        std::vector<Pairing> next = best;
        for (int reference = 0; reference < references; ++reference) {
            const double gain = 2 * boundDb + std::clamp(siSdr(correlations, {track}, reference),
                                                         -boundDb, boundDb);
            const std::size_t bit = std::size_t{1} << reference;
            for (std::size_t set = 0; set < best.size(); ++set) {
                if ((set & bit) == 0 && best[set].total + gain > next[set | bit].total) {
                    next[set | bit] = {best[set].total + gain, best[set].assignment};
                    next[set | bit].assignment[reference] = {track};
                }
            }
        }
        best = std::move(next);
    }
    return std::ranges::max_element(best, {}, &Pairing::total)->assignment;
}

std::string shapeOf(const Recording& track)
{
    return std::format("{} samples in {} channels at {} Hz", track.length(), track.channels(),
                       track.rateHz());
}

} // namespace

void requireComparable(const Recording& mixture, const std::vector<RecordingPtr>& tracks,
                       int references)
{
    for (int index = 0; index < std::ssize(tracks); ++index) {
        const Recording& track = *tracks[index];
        if (shapeOf(track) != shapeOf(mixture)) {
            throw FileError(track.path(), std::format("has {}, but the mixture has {}",
                                                      shapeOf(track), shapeOf(mixture)));
        }
        if (index < references && track.peak() == 0) {
            throw FileError(track.path(), "is silent, so nothing can be measured against it");
        }
        if (index < references && index >= mostReferences) {
            throw FileError(track.path(),
                            std::format("is one reference too many; the limit is {}", index));
        }
    }
}

std::vector<SourceScore> evaluate(const RecordingPtr& mixture,
                                  const std::vector<RecordingPtr>& references,
                                  const std::vector<RecordingPtr>& estimates, Matching matching,
                                  const Progress& progress)
{
    const auto count = static_cast<int>(references.size());
    std::vector<RecordingPtr> tracks = references;
    tracks.append_range(estimates);
    requireComparable(*mixture, tracks, count);
    const auto mixtureTrack = static_cast<int>(tracks.size());
    tracks.push_back(mixture);

    const Correlations correlations(tracks, count, progress);
    const auto assign = matching == Matching::Merge ? mergeByProduct : pairBySiSdr;
    const Assignment assignment = assign(correlations, count, {count, mixtureTrack});
    const Projection ontoAll(correlations, 0, count);

    std::vector<SourceScore> scores;
    for (int reference = 0; reference < count; ++reference) {
        const Projection ontoOwn(correlations, reference, 1);
        const auto measure = [&](const std::vector<int>& sum) {
            const double total = productOfSums(correlations, sum, sum);
            const double target = ontoOwn.energy(sum);
            const double explained = ontoAll.energy(sum);
            return Measures{ratioDb(target, total), ratioDb(target, explained),
                            ratioDb(explained, total), siSdr(correlations, sum, reference)};
        };
        const Measures after = measure(assignment[reference]);
        const Measures before = measure({mixtureTrack});
        scores.push_back({assignment[reference],
                          after,
                          {after.sdr - before.sdr, after.sir - before.sir, after.sar - before.sar,
                           after.siSdr - before.siSdr}});
        for (int& track : scores.back().estimates) {
            track -= count;
        }
    }
    return scores;
}

} // namespace stemma
