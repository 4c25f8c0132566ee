#include "core/render/Renderer.h"

#include "core/simd/VectorMath.h"

#include <functional>

namespace stemma {
namespace {

bool takesAllEqually(std::span<const float> gains)
{
    return std::ranges::adjacent_find(gains, std::not_equal_to()) == gains.end();
}

AudioBlock excerpt(const AudioBlock& block, Range columns, float gain)
{
    AudioBlock part(block.rows(), columns.size());
    for (Index channel = 0; channel < block.rows(); ++channel) {
        addScaled(part.row(channel), block.row(channel).subspan(columns.begin), gain);
    }
    return part;
}

} // namespace

Renderer::Renderer(AnalysisPtr analysis)
    : m_analysis(std::move(analysis)), m_stft(m_analysis->grid()),
      m_perBin(m_analysis->grid().bins()), m_masked(m_analysis->grid().bins())
{
    if (m_analysis->settings.learnedMasks) {
        m_learned.emplace(m_analysis->components(), m_analysis->grid());
    }
}

std::vector<AudioBlock> Renderer::render(SampleRange range, const Mix& mix)
{
    const FrameGrid& grid = m_analysis->grid();
    const FrameRange frames = grid.framesOver(range);
    const SampleRange covered = grid.samplesUnder(frames);
    const AudioBlock input = m_analysis->recording().read(covered);

    std::vector<Index> masked;
    std::vector<AudioBlock> outputs(mix.gains.rows());
    for (Index output = 0; output < mix.gains.rows(); ++output) {
        if (!takesAllEqually(mix.gains.row(output))) {
            masked.push_back(output);
            outputs[output] = AudioBlock(input.rows(), input.columns());
        }
    }

    Matrix groupMasks(mix.gains.columns(), grid.bins());
    Table<Complex> spectra(input.rows(), grid.bins());
    const Index end = std::min(frames.end, m_analysis->components().frames());
    for (Index frame = frames.begin; frame < end && !masked.empty(); ++frame) {
        const Index offset = (frame - frames.begin) * grid.hopSamples();
        for (Index channel = 0; channel < input.rows(); ++channel) {
            m_stft.analyse(input.row(channel).subspan(offset), spectra.row(channel));
        }
        masks(frame, mix.groupOfComponent, groupMasks);
        for (const Index output : masked) {
            addFrame(mix.gains.row(output), groupMasks, spectra, offset, outputs[output]);
        }
    }

    const Range wanted{range.begin - covered.begin, range.end - covered.begin};
    for (Index output = 0; output < mix.gains.rows(); ++output) {
        outputs[output] = takesAllEqually(mix.gains.row(output))
                              ? excerpt(input, wanted, mix.gains(output, 0))
                              : excerpt(outputs[output], wanted, 1);
    }
    return outputs;
}

void Renderer::masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks)
{
    // Where every model is zero, this shares the sound out equally.
    constexpr float least = 1e-30F;
    const Settings& settings = m_analysis->settings;
    const float exponent = settings.maskExponent / settings.components.compression;
    if (m_learned) {
        m_learned->strengths(frame, groupOfComponent, exponent, masks);
    } else {
        m_analysis->components().model(frame, groupOfComponent, masks);
        raiseToPower(masks.cells(), exponent);
    }

    std::ranges::fill(m_perBin, least * static_cast<float>(masks.rows()));
    for (Index group = 0; group < masks.rows(); ++group) {
        addScaled(m_perBin, masks.row(group), 1);
    }
    for (Index group = 0; group < masks.rows(); ++group) {
        const auto mask = masks.row(group);
        std::ranges::transform(mask, m_perBin, mask.begin(),
                               [](float model, float total) { return (model + least) / total; });
    }
}

void Renderer::addFrame(std::span<const float> gains, const Matrix& masks,
                        const Table<Complex>& spectra, Index offset, AudioBlock& output)
{
    std::ranges::fill(m_perBin, 0.0F);
    for (Index group = 0; group < masks.rows(); ++group) {
        if (gains[group] != 0) {
            addScaled(m_perBin, masks.row(group), gains[group]);
        }
    }
    for (Index channel = 0; channel < spectra.rows(); ++channel) {
        std::ranges::transform(spectra.row(channel), m_perBin, m_masked.begin(), std::multiplies());
        m_stft.synthesise(m_masked, output.row(channel).subspan(offset));
    }
}

} // namespace stemma
