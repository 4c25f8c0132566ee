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

void mixInto(std::span<float> mask, const Matrix& masks, std::span<const float> gains)
{
    std::ranges::fill(mask, 0.0F);
    for (Index group = 0; group < masks.rows(); ++group) {
        if (gains[group] != 0) {
            addScaled(mask, masks.row(group), gains[group]);
        }
    }
}

} // namespace

AudioBlock cutTo(SampleRange range, const AudioBlock& block, SampleRange held)
{
    AudioBlock cut(block.rows(), range.size());
    const SampleRange both = range.intersection(held);
    for (Index row = 0; row < block.rows() && !both.empty(); ++row) {
        std::copy_n(&block(row, both.begin - held.begin), both.size(),
                    &cut(row, both.begin - range.begin));
    }
    return cut;
}

std::vector<AudioBlock> applyMasks(const SoundReader& sound, const FrameGrid& grid,
                                   SampleRange range, const Matrix& gains,
                                   const MaskMaker& makeMasks, const ChannelMasks& inChannel)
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

    Stft stft(grid);
    std::vector<Complex> spectrum(grid.bins());
    std::vector<Complex> filtered(grid.bins());
    std::vector<float> mask(grid.bins());
    Matrix masks(gains.columns(), grid.bins());
    Matrix own;
    const Index end = std::min(frames.end, grid.framesOver({0, sound.length}).end);
    for (Index frame = frames.begin; frame < end; ++frame) {
        const Index offset = (frame - frames.begin) * grid.hopSamples();
        makeMasks(frame, masks);
        for (Index channel = 0; channel < input.rows(); ++channel) {
            stft.analyse(input.row(channel).subspan(offset), spectrum);
            if (inChannel) {
                own = masks;
                inChannel(frame, channel, own);
            }
            for (const Index output : masked) {
                mixInto(mask, inChannel ? own : masks, gains.row(output));
                std::ranges::transform(spectrum, mask, filtered.begin(), std::multiplies());
                stft.synthesise(filtered, outputs[output].row(channel).subspan(offset));
            }
        }
    }
    for (const Index output : masked) {
        outputs[output] = outputs[output].columnsIn(wanted);
    }
    return outputs;
}

} // namespace stemma
