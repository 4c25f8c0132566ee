#include "core/document/Remix.h"

#include "core/document/StackRenderer.h"
#include "core/dsp/VectorMath.h"

#include <cmath>
#include <ranges>

namespace stemma {
namespace {

template <typename GainOf>
Gains gainsBy(const Document& document, GainOf gainOf)
{
    return Gains(std::from_range, document.sources() | std::views::transform(gainOf));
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

std::vector<AudioBlock> renderSources(const Document& document, const std::vector<Gains>& outputs,
                                      SampleRange range, bool isWorthKeeping)
{
    const Index keeper = keeperOf(document);
    std::vector<GainOffsets> offsets(outputs.size());
    for (std::size_t output = 0; output < outputs.size(); ++output) {
        for (const auto& [source, gain] : std::views::zip(document.sources(), outputs[output])) {
            if (gain != outputs[output][keeper]) {
                offsets[output][source.id] = gain - outputs[output][keeper];
            }
        }
    }
    const Stack stack = document.stack();
    std::vector<AudioBlock> blocks =
        StackRenderer{*document.recording(), stack, isWorthKeeping}.render(offsets, range);
    const AudioBlock input = document.recording()->read(range);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
        addScaled(blocks[output].cells(), input.cells(), outputs[output][keeper]);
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
        std::vector<AudioBlock> blocks = renderSources(document, outputs, part, false);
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
