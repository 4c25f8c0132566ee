#include "core/methods/nmf/Fitting.h"

#include "core/base/Memory.h"
#include "core/base/Parallel.h"
#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/nmf/VariedFrames.h"

#include <chrono>
#include <numeric>

namespace stemma {
namespace {

using Clock = std::chrono::steady_clock;

/// Turns bases with this layout into spectra in bins, with their sides added.
Components componentsFrom(Factors factors, const RowLayout& layout)
{
    const Index bands = layout.bands.count();
    Matrix spectra(factors.bases.rows(), layout.bands.bins());
    std::vector<float> balances;
    for (Index component = 0; component < spectra.rows(); ++component) {
        const auto first = factors.bases.row(component).first(bands);
        if (layout.sides == 2) {
            const auto second = factors.bases.row(component).last(bands);
            addScaled(first, second, 1);
            balances.push_back(std::reduce(second.begin(), second.end()) /
                               std::reduce(first.begin(), first.end()));
        }
        layout.bands.spread(first, spectra.row(component));
    }
    return Components({std::move(factors.activations), std::move(spectra)}, std::move(balances));
}

/// How many frames the bases are learned from.
Index sampleSize(Index frames, Index columns, const ComponentSettings& settings)
{
    const Index least = std::max<Index>(settings.leastCellsToLearnFrom / columns, 1);
    const Index most = std::max<Index>(settings.cellsInMemory / columns, 1);
    // A sample of more than half would save nothing, since every frame is then fitted again.
    return std::min(frames <= 2 * least ? frames : std::max(least, frames / 8), most);
}

/// Fits the components of one recording, holding a bounded part of its spectrogram at a time.
class Decomposer {
public:
    Decomposer(const RecordingPtr& recording, const ComponentSettings& settings,
               const PartOfSound* part = nullptr)
        : m_recording(recording), m_part(part), m_settings(settings),
          m_grid(settings.grid(recording->rateHz())),
          m_frames(part != nullptr ? FrameRange{0, std::ssize(part->levels)}
                                   : m_grid.framesOver({0, recording->length()})),
          m_layout(layoutToFit(*recording, settings)),
          m_framesInMemory(sampleSize(m_frames.size(), m_layout.columns(), settings))
    {
        requireMemory(bytesNeeded(), recording->path());
    }

    Fit run(const Progress& progress)
    {
        const bool whole = m_framesInMemory == m_frames.size();
        // A frame with fixed bases takes about a third as long as one that they are learned from.
        const double samples =
            static_cast<double>(m_frames.size()) / static_cast<double>(m_framesInMemory);
        const double surveyEnd = whole ? 0 : 0.1 * samples / (3 + samples);
        const double learningEnd = whole ? 1 : surveyEnd + 3 / (3 + samples);
        const std::vector<Index> sample =
            whole ? m_frames.indices()
            : m_part != nullptr
                ? loudSample(m_part->levels, m_framesInMemory)
                : variedSample(*m_recording, m_grid, m_framesInMemory, progress.part(0, surveyEnd));
        NmfResult result = learnBases(sample, progress.part(surveyEnd, learningEnd));
        if (!whole) {
            result = fitEveryFrame(std::move(result.factors.bases), progress.part(learningEnd, 1));
        }
        return {m_recording, m_grid, componentsFrom(std::move(result.factors), m_layout),
                result.divergence, m_nmfTime.count()};
    }

    float meanMagnitude() const { return 1 / m_scale; }

private:
    /// At the peak of the whole analysis, with the copies that each step makes.
    double bytesNeeded() const
    {
        constexpr double fixedBytes = 20e6;
        constexpr double valuesPerPair = 120;
        const auto count = static_cast<double>(m_settings.count);
        const double perComponent = 2.0 * static_cast<double>(m_frames.size()) +
                                    6.0 * m_grid.bins() + valuesPerPair * count;
        const double perRow = 3.0 * static_cast<double>(m_layout.columns()) + 6 * count;
        return fixedBytes + sizeof(float) * (count * perComponent +
                                             static_cast<double>(m_framesInMemory) * perRow);
    }

    NmfResult learnBases(std::span<const Index> frames, const Progress& progress)
    {
        // Reading a frame costs about as much as two iterations on it.
        const double readingShare = 2.0 / (2 + m_settings.iterations);
        Matrix data = read(frames, progress.part(0, readingShare));
        const auto began = Clock::now();
        const auto cells = data.cells();
        const double mean = sumOf(data) / static_cast<double>(cells.size());
        m_scale = mean > 0 ? static_cast<float>(1 / mean) : 1;
        const Factors start = randomFactors(data.rows(), data.columns(), m_settings.count,
                                            m_settings.seed, m_settings.start);
        NmfResult result = fit(std::move(data), start, 0, progress.part(readingShare, 1));
        m_nmfTime += Clock::now() - began;
        return result;
    }

    /// With the bases fixed, frames are independent. So blocks can be small enough to stay in the
    /// cache, and their edges leave no trace.
    NmfResult fitEveryFrame(Matrix bases, const Progress& progress)
    {
        constexpr Index blockFrames = 384;
        const auto began = Clock::now();
        Factors all{Matrix(m_frames.size(), m_settings.count), std::move(bases)};
        std::vector<double> divergences(m_frames.chunkCount(blockFrames));
        const auto fitBlock = [&](Index number) {
            const FrameRange block = m_frames.chunk(number, blockFrames);
            const NmfResult part =
                fit(read(block.indices(), {}),
                    {Matrix(block.size(), m_settings.count, 1), all.bases}, m_settings.count, {});
            std::ranges::copy(part.factors.activations.cells(), &all.activations(block.begin, 0));
            divergences[number] = part.divergence;
        };
        parallelFor(std::ssize(divergences), fitBlock, progress);
        m_nmfTime += Clock::now() - began;
        return {std::move(all), std::accumulate(divergences.begin(), divergences.end(), 0.0)};
    }

    Matrix read(std::span<const Index> frames, const Progress& progress) const
    {
        return m_part != nullptr
                   ? m_part->read(frames)
                   : magnitudeSpectrogram(*m_recording, m_grid, frames, m_layout, progress);
    }

    NmfResult fit(Matrix data, const Factors& start, Index fixedBases,
                  const Progress& progress) const
    {

        // With the bases fixed the problem is convex, and more iterations gain nothing.
        const int iterations =
            fixedBases > 0 ? (m_settings.iterations + 1) / 2 : m_settings.iterations;
        return factorise(scaled(std::move(data), m_scale), start,
                         {iterations, m_settings.solver, fixedBases, m_settings.fits()}, progress);
    }

    RecordingPtr m_recording;
    const PartOfSound* m_part;
    ComponentSettings m_settings;
    FrameGrid m_grid;
    FrameRange m_frames;
    RowLayout m_layout;
    Index m_framesInMemory;
    float m_scale = 1;
    std::chrono::duration<double> m_nmfTime{};
};

} // namespace

Fit decompose(const RecordingPtr& recording, const ComponentSettings& settings,
              const Progress& progress)
{
    return Decomposer(recording, settings).run(progress);
}

RowLayout layoutToFit(const Recording& recording, const ComponentSettings& settings)
{
    return {{settings.grid(recording.rateHz()).bins(), settings.bandResolution},
            settings.channelCue && recording.channels() > 1 ? 2 : 1};
}

void requireMemoryToFit(const RecordingPtr& recording, const ComponentSettings& settings)
{
    const Decomposer decomposer(recording, settings);
}

std::pair<Fit, float> decomposePart(const RecordingPtr& recording,
                                    const ComponentSettings& settings, const PartOfSound& part,
                                    const Progress& progress)
{
    Decomposer decomposer(recording, settings, &part);
    return {decomposer.run(progress), decomposer.meanMagnitude()};
}

} // namespace stemma
