#include "core/document/Remix.h"

#include "core/dsp/VectorMath.h"

#include <cmath>

namespace stemma {
namespace {

template <typename GainOf>
Gains gainsBy(const Document& document, GainOf gainOf)
{
    Gains gains(document.sources().size());
    std::ranges::transform(document.sources(), gains.begin(), gainOf);
    return gains;
}

/// The position of the source that keeps whatever no component holds, such as a DC offset: the
/// rest, or else the heaviest.
Index keeperOf(const Document& document)
{
    return std::ranges::max_element(document.sources(), {},
                                    [&](const Source& source) {
                                        return source.id == restId
                                                   ? HUGE_VAL
                                                   : document.weight(source.components);
                                    }) -
           document.sources().begin();
}

/// The whole recording is taken at the keeper's gain, so a region adds only what its sources
/// differ by.
Mix mixOf(const Document& document, const Layer& layer, const std::vector<Gains>& outputs,
          Index keeper)
{
    const Grouping grouping = groupingOf(document, layer);
    Mix mix{grouping.groupOfLeaf, Matrix(std::ssize(outputs), std::ssize(grouping.sources))};
    for (Index output = 0; output < mix.gains.rows(); ++output) {
        for (Index group = 0; group < mix.gains.columns(); ++group) {
            mix.gains(output, group) =
                outputs[output][grouping.sources[group]] - outputs[output][keeper];
        }
    }
    return mix;
}

/// How much of a region's sound is taken at each sample of one channel. Where its fade meets that
/// of a neighbour in its band, the two cross over, or the sound there would be taken twice.
std::vector<float> fadeOf(const Document& document, const Region& region, int channel,
                          SampleRange range)
{
    std::vector<float> own(range.size());
    std::vector<float> all(range.size());
    for (const Layer& layer : document.layers()) {
        const Region& other = *layer.region;
        const Area reached{other.reach(), other.area.lowHz, other.area.highHz, other.area.channels};
        if (reached.overlaps({range, region.area.lowHz, region.area.highHz, {channel}})) {
            for (Index sample = 0; sample < range.size(); ++sample) {
                const float fade = other.fadeAt(range.begin + sample);
                own[sample] += &other == &region ? fade : 0;
                all[sample] += fade;
            }
        }
    }
    std::ranges::transform(own, all, own.begin(),
                           [](float part, float total) { return part / std::max(total, 1.0F); });
    return own;
}

/// The output to find by subtraction, if the outputs add up to the recording.
std::optional<std::size_t> remainderOf(const Document& document, const std::vector<Gains>& outputs)
{
    Gains total(document.sources().size());
    for (const Gains& gains : outputs) {
        addScaled(total, gains, 1);
    }
    if (total != gainsWithout(document, {})) {
        return std::nullopt;
    }
    const Index keeper = keeperOf(document);
    return std::ranges::max_element(outputs, {},
                                    [&](const Gains& gains) { return gains[keeper]; }) -
           outputs.begin();
}

} // namespace

Gains remixGains(const Document& document, const std::set<SourceId>& soloed)
{
    const bool anySolo =
        std::ranges::any_of(soloed, [&](SourceId id) { return document.source(id) != nullptr; });
    return gainsBy(document, [&](const Source& source) {
        const bool heard = anySolo ? soloed.contains(source.id) : !source.style.muted;
        return heard ? std::pow(10.0F, source.style.gainDb / 20) : 0.0F;
    });
}

Gains gainsOfOnly(const Document& document, const std::set<SourceId>& ids)
{
    return gainsBy(document,
                   [&](const Source& source) { return ids.contains(source.id) ? 1.0F : 0.0F; });
}

Gains gainsWithout(const Document& document, const std::set<SourceId>& ids)
{
    return gainsBy(document,
                   [&](const Source& source) { return ids.contains(source.id) ? 0.0F : 1.0F; });
}

Grouping groupingOf(const Document& document, const Layer& layer)
{
    const std::vector<int> owners = document.sourceIndexOfComponents();
    Grouping grouping;
    for (const int owner :
         std::span(owners).subspan(layer.firstComponent, layer.components().size())) {
        const auto group = std::ranges::find(grouping.sources, owner) - grouping.sources.begin();
        if (group == std::ssize(grouping.sources)) {
            grouping.sources.push_back(owner);
        }
        grouping.groupOfLeaf.push_back(static_cast<int>(group));
    }
    return grouping;
}

std::vector<AudioBlock> renderSources(const Document& document, const std::vector<Gains>& outputs,
                                      SampleRange range)
{
    const Index keeper = keeperOf(document);
    const AudioBlock input = document.recording()->read(range);
    std::vector blocks(outputs.size(), AudioBlock(input.rows(), input.columns()));
    for (std::size_t output = 0; output < outputs.size(); ++output) {
        addScaled(blocks[output].cells(), input.cells(), outputs[output][keeper]);
    }
    for (const Layer& layer : document.layers()) {
        const Region& region = *layer.region;
        const SampleRange part = range.intersection(region.reach());
        if (part.empty()) {
            continue;
        }
        std::vector<AudioBlock> parts =
            region.renderer.render({part.begin - region.offset, part.end - region.offset},
                                   mixOf(document, layer, outputs, keeper));
        for (Index row = 0; row < std::ssize(region.area.channels); ++row) {
            const int channel = region.area.channels[row];
            const std::vector<float> fade = fadeOf(document, region, channel, part);
            for (std::size_t output = 0; output < outputs.size(); ++output) {
                const auto samples = parts[output].row(row);
                std::ranges::transform(samples, fade, samples.begin(), std::multiplies());
                addScaled(
                    blocks[output].row(channel).subspan(part.begin - range.begin, part.size()),
                    samples, 1);
            }
        }
    }
    return blocks;
}

Tracks tracksOf(const Document& document, std::vector<Gains> outputs)
{
    const std::optional<std::size_t> remainder = remainderOf(document, outputs);
    if (remainder) {
        outputs[*remainder] = gainsWithout(document, {});
    }
    const auto render = [=](SampleRange part) {
        std::vector<AudioBlock> blocks = renderSources(document, outputs, part);
        for (std::size_t output = 0; remainder && output < blocks.size(); ++output) {
            if (output != *remainder) {
                addScaled(blocks[*remainder].cells(), blocks[output].cells(), -1);
            }
        }
        return blocks;
    };
    const Recording& recording = *document.recording();
    return {static_cast<int>(outputs.size()),
            recording.rateHz(),
            recording.channels(),
            {0, recording.length()},
            render};
}

} // namespace stemma
