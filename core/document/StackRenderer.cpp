#include "core/document/StackRenderer.h"

#include "core/dsp/VectorMath.h"
#include "core/methods/pointing/PointedDecomposition.h"

#include <ranges>

namespace stemma {
namespace {

Stack reaching(const StackRenderer& renderer, SampleRange range)
{
    Stack stack(std::from_range, std::span(renderer.stack).first(renderer.height));
    std::erase_if(stack, [&](const Step* step) {
        const SampleRange part = range.intersection(step->region()->reach());
        return part.empty() ||
               (step->search && !step->found().soundsIn(part.shifted(-step->region()->offset)));
    });
    return stack;
}

/// Those that give just the sources that are taken: with the recording, unless only some are.
GainOffsets offsetsOf(const Intake& intake)
{
    GainOffsets offsets;
    for (const SourceId id : intake.sources) {
        offsets[id] = intake.isOnly ? 1 : -1;
    }
    return offsets;
}

/// As render(), but no mix is made twice, and never more mixes than there are sources. Each step
/// asks for twice as many as it was asked for, so they would otherwise double with each.
std::vector<AudioBlock> renderEachOnce(const StackRenderer& renderer,
                                       std::vector<GainOffsets> outputs, SampleRange range)
{
    std::set<SourceId> sources;
    for (const Step* step : reaching(renderer, range)) {
        sources.insert_range(Grouping(*step).sources);
    }
    for (GainOffsets& offsets : outputs) {
        std::erase_if(offsets, [&](const auto& entry) { return !sources.contains(entry.first); });
    }
    std::vector distinct(std::from_range, std::set(std::from_range, outputs));
    const bool bySource = distinct.size() > sources.size() + 1;
    if (bySource) {
        distinct.assign_range(
            sources | std::views::transform([](SourceId id) { return GainOffsets{{id, 1.0F}}; }));
    }
    const std::vector<AudioBlock> made = renderer.render(distinct, range);
    const auto madeFor = [&](const GainOffsets& offsets) -> const AudioBlock& {
        return made[std::ranges::lower_bound(distinct, offsets) - distinct.begin()];
    };
    std::vector<AudioBlock> blocks;
    for (const GainOffsets& offsets : outputs) {
        blocks.push_back(bySource ? AudioBlock(renderer.recording.channels(), range.size())
                                  : madeFor(offsets));
        for (const auto& [id, offset] : bySource ? offsets : GainOffsets()) {
            addScaled(blocks.back().cells(), madeFor({{id, 1.0F}}).cells(), offset);
        }
    }
    return blocks;
}

/// How much of a step's work shows at each sample of one channel. Where it meets a step beside it,
/// the two cross over, or the sound there would be taken twice.
std::vector<float> fadeOf(const Step& step, const Stack& whole, int channel, SampleRange range)
{
    std::vector<float> own(range.size());
    std::vector<float> all(range.size());
    for (const Step* other : whole) {
        const Region& region = *other->region();
        const Area reached{region.reach(), region.area.lowHz, region.area.highHz,
                           region.area.channels};
        if ((other == &step || (step.isBeside && other->isBeside)) &&
            reached.overlaps({range, step.area().lowHz, step.area().highHz, {channel}})) {
            for (Index sample = 0; sample < range.size(); ++sample) {
                const float fade = region.fadeAt(range.begin + sample);
                own[sample] += other == &step ? fade : 0;
                all[sample] += fade;
            }
        }
    }
    std::ranges::transform(own, all, own.begin(),
                           [](float part, float total) { return part / std::max(total, 1.0F); });
    return own;
}

/// The step's own sharing out of what it takes, in its area's channels.
std::vector<AudioBlock> sharedOut(const Step& step, const AreaReader& intake,
                                  const std::vector<GainOffsets>& outputs, SampleRange range,
                                  bool isWorthKeeping)
{
    const Grouping grouping(step);
    Mix mix{grouping.groupOfLeaf, Matrix(std::ssize(outputs), std::ssize(grouping.sources)),
            isWorthKeeping, grouping.withheld};
    for (const auto& [output, offsets] : std::views::enumerate(outputs)) {
        for (auto [group, id] : std::views::enumerate(std::vector(grouping.sources))) {
            // It has no sound, and with another's gain an even mix stays an exact copy.
            id = group == grouping.withheld ? grouping.sources[group == 0 ? 1 : 0] : id;
            mix.gains(output, group) = offsets.contains(id) ? offsets.at(id) : 0;
        }
    }
    const Index offset = step.region()->offset;
    const SoundReader sound(step.decomposition().recording->length(),
                            [&](SampleRange part) { return intake.read(part.shifted(offset)); });
    return step.decomposition().render(sound, range.shifted(-offset), mix);
}

} // namespace

std::vector<AudioBlock> StackRenderer::render(const std::vector<GainOffsets>& outputs,
                                              SampleRange range) const
{
    const Stack near = reaching(*this, range);
    if (near.empty()) {
        return std::vector(outputs.size(), AudioBlock(recording.channels(), range.size()));
    }
    // The highest step adds its own sharing out, and takes back what it took from those beneath.
    const Step& step = *near.back();
    const StackRenderer beneath{
        recording, stack, isWorthKeeping,
        static_cast<std::size_t>(std::ranges::find(stack, &step) - stack.begin())};
    AreaReader intake{recording, step.area(), !step.intake.isOnly};
    const SampleRange part = range.intersection(step.region()->reach());
    const SampleRange wide =
        part.widened(step.decomposition().contextSamples() + intake.contextSamples());
    const bool isStacked =
        !step.isBeside && (step.intake.isOnly || !reaching(beneath, wide).empty());

    std::vector<AudioBlock> blocks;
    std::vector<AudioBlock> lower;
    const SampleRange held = range.hull(wide).intersection({0, recording.length()});
    const auto readerOf = [&](std::size_t block) {
        return [&, block](SampleRange some) { return cutTo(some, lower[block], held); };
    };
    std::vector<GainOffsets> asked = outputs;
    if (isStacked) {
        for (GainOffsets taken : outputs) {
            std::erase_if(taken,
                          [&](const auto& entry) { return !step.intake.takes(entry.first); });
            asked.push_back(std::move(taken));
        }
        asked.push_back(offsetsOf(step.intake));
        lower = renderEachOnce(beneath, asked, held);
        intake.added = readerOf(asked.size() - 1);
        for (std::size_t output = 0; output < outputs.size(); ++output) {
            blocks.push_back(readerOf(output)(range));
        }
    } else {
        blocks = beneath.render(outputs, range);
    }

    std::vector<AudioBlock> own = sharedOut(step, intake, outputs, part, isWorthKeeping);
    for (std::size_t output = 0; isStacked && output < outputs.size(); ++output) {
        const AreaReader taken{recording, step.area(), false, readerOf(outputs.size() + output)};
        const AudioBlock back =
            step.search ? sharedOut(step, taken, {{{step.ownerOf(0), 1.0F}}}, part, false).front()
                        : taken.read(part);
        addScaled(own[output].cells(), back.cells(), -1);
    }
    for (const auto& [row, channel] : std::views::enumerate(step.area().channels)) {
        const std::vector<float> fade = fadeOf(step, stack, channel, part);
        for (std::size_t output = 0; output < outputs.size() && step.changes(channel); ++output) {
            const auto samples = own[output].row(row);
            std::ranges::transform(samples, fade, samples.begin(), std::multiplies());
            addScaled(blocks[output].row(channel).subspan(part.begin - range.begin, part.size()),
                      samples, 1);
        }
    }
    return blocks;
}

Excerpt intakeOf(const RecordingPtr& recording, const Stack& beneath, const Area& area,
                 const Intake& intake, const Progress& progress)
{
    if (intake.takesAll()) {
        return excerptOf(recording, area, progress);
    }
    const StackRenderer renderer{*recording, beneath};
    return excerptOf({*recording, area, !intake.isOnly,
                      [&](SampleRange range) {
                          return std::move(renderer.render({offsetsOf(intake)}, range).front());
                      }},
                     progress);
}

} // namespace stemma
