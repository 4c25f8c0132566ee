#include "core/pipeline/Analysis.h"

#include "core/stft/Magnitudes.h"

#include <chrono>
#include <numeric>

namespace stemma {
namespace {

/// Fits the components of one recording, holding a bounded part of its spectrogram at a time.
class Decomposer {
public:
    Decomposer(const RecordingPtr& recording, const ComponentSettings& settings)
        : m_recording(recording), m_settings(settings), m_grid(settings.grid(recording->rateHz())),
          m_frames(m_grid.framesOver({0, recording->length()})),
          m_framesInMemory(
              std::clamp<Index>(settings.cellsInMemory / m_grid.bins(), 1, m_frames.size()))
    {
    }

    Decomposition run(const Progress& progress)
    {
        const bool whole = m_framesInMemory == m_frames.size();
        // A block with fixed bases takes about half as long as learning them.
        const double learningShare =
            whole ? 1 : 2 / (2 + static_cast<double>(m_frames.chunkCount(m_framesInMemory)));
        NmfResult result = learnBases(progress.part(0, learningShare));
        if (!whole) {
            result =
                fitEveryFrame(std::move(result.factors.bases), progress.part(learningShare, 1));
        }
        return {m_recording, m_grid, Components(std::move(result.factors)), result.divergence,
                m_nmfTime.count()};
    }

private:
    NmfResult learnBases(const Progress& progress)
    {
        Matrix data = read(m_frames, m_framesInMemory, progress);
        const auto cells = data.cells();
        const double mean =
            std::reduce(cells.begin(), cells.end(), 0.0) / static_cast<double>(cells.size());
        m_scale = mean > 0 ? static_cast<float>(1 / mean) : 1;
        const Factors start =
            randomFactors(data.rows(), data.columns(), m_settings.count, m_settings.seed);
        return fit(std::move(data), start, 0, progress);
    }

    NmfResult fitEveryFrame(Matrix bases, const Progress& progress)
    {
        NmfResult all{{Matrix(m_frames.size(), m_settings.count), std::move(bases)}, 0};
        const Index blocks = m_frames.chunkCount(m_framesInMemory);
        for (Index number = 0; number < blocks; ++number) {
            const FrameRange block = m_frames.chunk(number, m_framesInMemory);
            const Progress step = progress.step(number, blocks);
            // Every frame starts alike, so a block's edge leaves no trace.
            const Factors start{Matrix(block.size(), m_settings.count, 1), all.factors.bases};
            const NmfResult part =
                fit(read(block, block.size(), step), start, m_settings.count, step);
            std::ranges::copy(part.factors.activations.cells(),
                              &all.factors.activations(block.begin, 0));
            all.divergence += part.divergence;
        }
        return all;
    }

    /// Reading a frame costs about as much as four iterations on it.
    double readingShare() const { return 4.0 / (4 + m_settings.iterations); }

    Matrix read(FrameRange frames, Index count, const Progress& progress) const
    {
        return magnitudeSpectrogram(*m_recording, m_grid, frames, count, m_settings.compression,
                                    progress.part(0, readingShare()));
    }

    NmfResult fit(Matrix data, const Factors& start, Index fixedBases, const Progress& progress)
    {
        const auto began = std::chrono::steady_clock::now();
        for (float& value : data.cells()) {
            value *= m_scale;
        }
        NmfResult result =
            factorise(data, start, {m_settings.iterations, m_settings.solver, fixedBases},
                      progress.part(readingShare(), 1));
        m_nmfTime += std::chrono::steady_clock::now() - began;
        return result;
    }

    RecordingPtr m_recording;
    ComponentSettings m_settings;
    FrameGrid m_grid;
    FrameRange m_frames;
    Index m_framesInMemory;
    float m_scale = 1;
    std::chrono::duration<double> m_nmfTime{};
};

Tree buildTree(const Decomposition& decomposition, const TreeSettings& settings)
{
    const Components& components = decomposition.components;
    const auto features =
        mfccs(components.spectra(), decomposition.grid.binWidthHz(), settings.mfcc);
    return agglomerate(settings.distance == Distance::MfccCosine ? cosineDistances(features)
                                                                 : squaredDistances(features),
                       components.weights(), settings.linkage);
}

} // namespace

AnalysisPtr analyse(const RecordingPtr& recording, const Settings& settings,
                    const Progress& progress, const AnalysisPtr& earlier)
{
    const bool reusable = earlier && earlier->decomposition->recording == recording &&
                          earlier->settings.components == settings.components;
    const auto decomposition = reusable
                                   ? earlier->decomposition
                                   : std::make_shared<const Decomposition>(
                                         Decomposer(recording, settings.components).run(progress));
    return std::make_shared<const Analysis>(
        Analysis{settings, decomposition, buildTree(*decomposition, settings.tree)});
}

} // namespace stemma
