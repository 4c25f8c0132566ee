#include "core/pipeline/Decomposition.h"

#include "core/base/Memory.h"
#include "core/simd/VectorMath.h"
#include "core/stft/Magnitudes.h"

#include <chrono>
#include <numeric>

namespace stemma {
namespace {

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

/// The examples' rows follow the data's, and are scaled by the data's total.
Matrix withExamples(Matrix data, const Matrix& examples, double total)
{
    if (examples.rows() == 0) {
        return data;
    }
    Matrix both(data.rows() + examples.rows(), data.columns());
    std::ranges::copy(data.cells(), both.cells().begin());
    addScaled(both.cells().last(examples.cells().size()), examples.cells(),
              static_cast<float>(total));
    return both;
}

/// Takes the last rows off the activations, and returns them as for bases that sum to 1.
Matrix takeLastRows(Factors& factors, Index count)
{
    const Matrix all = std::move(factors.activations);
    factors.activations = Matrix(all.rows() - count, all.columns());
    std::ranges::copy(all.cells().first(factors.activations.cells().size()),
                      factors.activations.cells().begin());
    Matrix last(count, all.columns());
    for (Index component = 0; component < all.columns(); ++component) {
        const auto basis = factors.bases.row(component);
        const float sum = std::reduce(basis.begin(), basis.end());
        for (Index row = 0; row < count; ++row) {
            last(row, component) = sum * all(all.rows() - count + row, component);
        }
    }
    return last;
}

/// Fits the components of one recording, holding a bounded part of its spectrogram at a time.
class Decomposer {
public:
    Decomposer(const RecordingPtr& recording, const ComponentSettings& settings)
        : m_recording(recording), m_settings(settings), m_grid(settings.grid(recording->rateHz())),
          m_frames(m_grid.framesOver({0, recording->length()})),
          m_layout{{m_grid.bins(), settings.bandResolution},
                   settings.channelCue && recording->channels() > 1 ? 2 : 1},
          m_framesInMemory(
              std::clamp<Index>(settings.cellsInMemory / m_layout.columns(), 1, m_frames.size()))
    {
        requireMemory(bytesNeeded(), recording->path());
    }

    Decomposition run(const Progress& progress, const Matrix& examples = {})
    {
        const bool whole = m_framesInMemory == m_frames.size();
        // A block with fixed bases takes about half as long as learning them.
        const double learningShare =
            whole ? 1 : 2 / (2 + static_cast<double>(m_frames.chunkCount(m_framesInMemory)));
        NmfResult result = learnBases(examples, progress.part(0, learningShare));
        m_exampleActivations = takeLastRows(result.factors, examples.rows());
        if (!whole) {
            result =
                fitEveryFrame(std::move(result.factors.bases), progress.part(learningShare, 1));
        }
        return {m_recording, m_grid, componentsFrom(std::move(result.factors), m_layout),
                result.divergence, m_nmfTime.count()};
    }

    const Matrix& exampleActivations() const { return m_exampleActivations; }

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

    NmfResult learnBases(const Matrix& examples, const Progress& progress)
    {
        Matrix data = read(m_frames, m_framesInMemory, progress);
        const auto cells = data.cells();
        const double mean =
            std::reduce(cells.begin(), cells.end(), 0.0) / static_cast<double>(cells.size());
        m_scale = mean > 0 ? static_cast<float>(1 / mean) : 1;
        const double total = mean * static_cast<double>(cells.size());
        data = withExamples(std::move(data), examples, total);
        const Factors start = randomFactors(data.rows(), data.columns(), m_settings.count,
                                            m_settings.seed, m_settings.start);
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
                                    m_layout, progress.part(0, readingShare()));
    }

    NmfResult fit(Matrix data, const Factors& start, Index fixedBases, const Progress& progress)
    {
        const auto began = std::chrono::steady_clock::now();
        for (float& value : data.cells()) {
            value *= m_scale;
        }
        NmfResult result = factorise(
            data, start, {m_settings.iterations, m_settings.solver, fixedBases, m_settings.fits()},
            progress.part(readingShare(), 1));
        m_nmfTime += std::chrono::steady_clock::now() - began;
        return result;
    }

    RecordingPtr m_recording;
    ComponentSettings m_settings;
    FrameGrid m_grid;
    FrameRange m_frames;
    RowLayout m_layout;
    Index m_framesInMemory;
    float m_scale = 1;
    Matrix m_exampleActivations;
    std::chrono::duration<double> m_nmfTime{};
};

} // namespace

Decomposition decompose(const RecordingPtr& recording, const ComponentSettings& settings,
                        const Progress& progress)
{
    return Decomposer(recording, settings).run(progress);
}

JointFit decomposeWithExamples(const RecordingPtr& recording, const ComponentSettings& settings,
                               const Matrix& examples, const Progress& progress)
{
    Decomposer decomposer(recording, settings);
    return {decomposer.run(progress, examples), decomposer.exampleActivations()};
}

} // namespace stemma
