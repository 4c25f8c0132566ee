#include "core/methods/Decomposition.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/learned/SourceCount.h"

namespace stemma {

Index Fit::frameAt(double sample) const
{
    return std::clamp<Index>(std::llround(grid.frameAt(sample / grid.rateHz())), 0,
                             components.frames() - 1);
}

void withhold(Matrix& masks, int group)
{
    constexpr float least = 1e-12F;
    masks = mapped(std::move(masks), [](float share) { return share + least; });
    std::ranges::fill(masks.row(group), 0.0F);
    normaliseColumns(masks);
}

std::vector<AudioBlock> Decomposition::render(const SoundReader& sound, SampleRange range,
                                              const Mix& mix) const
{
    const std::uint64_t grouping = cache::hashOf(std::span(mix.groupOfComponent));
    const auto makeMasks = [&](Index frame, Matrix& out) {
        const cache::Key key{m_cacheOwner, grouping + out.rows(), frame};
        if (const auto known = cache::find(key)) {
            out = *std::static_pointer_cast<const Matrix>(known);
        } else {
            masks(frame, mix.groupOfComponent, out);
            if (mix.isWorthKeeping) {
                cache::keep(key, std::make_shared<const Matrix>(out), out.bytes());
            }
        }
        if (mix.withheld) {
            withhold(out, *mix.withheld);
        }
    };
    const auto inChannel = [&](Index frame, Index channel, Matrix& out) {
        places()->adjust(out, frame, channel, mix.groupOfComponent);
    };
    return applyMasks(sound, grid, range, mix.gains, makeMasks,
                      places() != nullptr ? ChannelMasks(inChannel) : nullptr);
}

void Decomposition::masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const
{
    model(frame, groupOfComponent, masks);
    normaliseColumns(masks);
}

void Decomposition::model(Index frame, std::span<const int> groupOfComponent, Matrix& models) const
{
    std::ranges::fill(models.cells(), 0.0F);
    for (int component = 0; component < components.count(); ++component) {
        addScaled(models.row(groupOfComponent[component]), components.spectra().row(component),
                  components.activations()(frame, component));
    }
}

std::vector<float> Decomposition::sumsUnder(Index frame, std::span<const float> values,
                                            Index firstBin) const
{
    std::vector<float> sums(components.count());
    for (int component = 0; component < components.count(); ++component) {
        sums[component] = components.activations()(frame, component) *
                          dot(values, components.spectra().row(component).subspan(firstBin));
    }
    return sums;
}

PatchPtr Decomposition::patchFor(const PatchPlace& place) const
{
    const auto& [viewport, columns, rows] = place;
    const std::vector<double> numbers{
        viewport.firstSample,         viewport.endSample,     viewport.hzAt(0),   viewport.hzAt(1),
        viewport.hzAt(viewport.rows), 1.0 * viewport.columns, 1.0 * viewport.rows};
    // No frame has this place. The area is the same for as long as the decomposition lives.
    const cache::Key key{m_cacheOwner, cache::hashOf(std::span(numbers)), -1};
    auto patch = std::static_pointer_cast<const Patch>(cache::find(key));
    if (!patch) {
        patch = makePatch(place);
        cache::keep(key, patch, patch->bytes());
    }
    return patch;
}

PatchPtr Decomposition::makePatch(const PatchPlace& place) const
{
    return patchOfFactors(*this, place);
}

Matrix Decomposition::affinities(const Progress& progress) const
{
    return learnedAffinities(components, grid, {}, progress);
}

std::vector<double> Decomposition::saliences() const
{
    return saliencesOf(components, grid);
}

int Decomposition::likelySources(const Matrix& affinities) const
{
    return likelySourceCount(affinities, saliences(), {});
}

Index Decomposition::bytes() const
{
    // The spectra are held in bands too.
    return components.activations().bytes() + 2 * components.spectra().bytes();
}

} // namespace stemma
