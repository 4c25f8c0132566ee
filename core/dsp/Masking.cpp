#include "core/dsp/Masking.h"

#include "core/dsp/Rows.h"
#include "core/dsp/Stft.h"
#include "core/dsp/VectorMath.h"

namespace stemma {
namespace {

bool takesAllEqually(std::span<const float> gains)
{
    return std::ranges::adjacent_find(gains, std::not_equal_to()) == gains.end();
}

/// One frame of the input at a time, in all channels.
class FrameFilter {
public:
    FrameFilter(const FrameGrid& grid, Index channels)
        : m_stft(grid), m_spectra(channels, grid.bins()), m_mask(grid.bins()), m_masked(grid.bins())
    {
    }

    void load(const AudioBlock& input, Index offset)
    {
        m_offset = offset;
        for (Index channel = 0; channel < input.rows(); ++channel) {
            m_stft.analyse(input.row(channel).subspan(offset), m_spectra.row(channel));
        }
    }

    void addTo(AudioBlock& output, const Matrix& masks, std::span<const float> gains)
    {
        std::ranges::fill(m_mask, 0.0F);
        for (Index group = 0; group < masks.rows(); ++group) {
            if (gains[group] != 0) {
                addScaled(m_mask, masks.row(group), gains[group]);
            }
        }
        for (Index channel = 0; channel < output.rows(); ++channel) {
            std::ranges::transform(m_spectra.row(channel), m_mask, m_masked.begin(),
                                   std::multiplies());
            m_stft.synthesise(m_masked, output.row(channel).subspan(m_offset));
        }
    }

private:
    Stft m_stft;
    Table<Complex> m_spectra;
    std::vector<float> m_mask;
    std::vector<Complex> m_masked;
    Index m_offset = 0;
};

} // namespace

std::vector<AudioBlock> applyMasks(const SoundReader& sound, const FrameGrid& grid,
                                   SampleRange range, const Matrix& gains,
                                   const MaskMaker& makeMasks)
{
    const FrameRange frames = grid.framesOver(range);
    const SampleRange covered = grid.samplesUnder(frames);
    const Range wanted{range.begin - covered.begin, range.end - covered.begin};
    const AudioBlock input = sound.read(covered);

    std::vector<Index> masked;
    std::vector<AudioBlock> outputs(gains.rows());
    for (Index output = 0; output < gains.rows(); ++output) {
        if (takesAllEqually(gains.row(output))) {
            outputs[output] = scaled(input.columnsIn(wanted), gains(output, 0));
        } else {
            masked.push_back(output);
            outputs[output] = AudioBlock(input.rows(), input.columns());
        }
    }
    if (masked.empty()) {
        return outputs;
    }

    FrameFilter filter(grid, input.rows());
    Matrix masks(gains.columns(), grid.bins());
    const Index end = std::min(frames.end, grid.framesOver({0, sound.length}).end);
    for (Index frame = frames.begin; frame < end; ++frame) {
        filter.load(input, (frame - frames.begin) * grid.hopSamples());
        makeMasks(frame, masks);
        for (const Index output : masked) {
            filter.addTo(outputs[output], masks, gains.row(output));
        }
    }
    for (const Index output : masked) {
        outputs[output] = outputs[output].columnsIn(wanted);
    }
    return outputs;
}

} // namespace stemma
