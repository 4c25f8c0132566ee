#include "core/dsp/Rows.h"
#include "core/dsp/Tracks.h"
#include "core/dsp/VectorMath.h"
#include "core/io/files/Npy.h"
#include "core/methods/Methods.h"
#include "core/methods/nmf/Fitting.h"
#include "core/methods/nmf/Refit.h"

#include <functional>
#include <ranges>
#include <set>

namespace stemma {
namespace {

/// What a sound has beyond some stems.
AudioBlock leftOver(AudioBlock sound, std::span<const RecordingPtr> stems, SampleRange range)
{
    for (const RecordingPtr& stem : stems) {
        addScaled(sound.cells(), stem->read(range).cells(), -1);
    }
    return sound;
}

/// Each stem goes whole to the group that has its components, or else is shared out by their
/// models.
class StemDecomposition : public Decomposition {
public:
    StemDecomposition(Fit fit, std::vector<RecordingPtr> stems, std::vector<int> families)
        : Decomposition(std::move(fit)), m_stems(std::move(stems)), m_families(std::move(families))
    {
    }

    std::vector<AudioBlock> render(const SoundReader& sound, SampleRange range,
                                   const Mix& mix) const override
    {
        const int last = std::ranges::max(m_families);
        const SoundReader rest(sound.length, [&](SampleRange part) {
            return leftOver(sound.read(part), std::span(m_stems).first(last), part);
        });
        // The last family takes whatever is left, so that the stems add up.
        std::vector<AudioBlock> sums = renderFamily(last, rest, range, mix);
        for (int family = 0; family < last; ++family) {
            for (auto&& [sum, block] :
                 std::views::zip(sums, renderFamily(family, *m_stems[family], range, mix))) {
                addScaled(sum.cells(), block.cells(), 1);
            }
        }
        return sums;
    }

    std::span<const int> families() const override { return m_families; }
    int likelySources(const Matrix& /*affinities*/) const override
    {
        return std::ranges::max(m_families) + 1;
    }

    DecompositionPtr heldBack(const std::vector<Box>& boxes, const Bands& bands,
                              const std::vector<int>& groups,
                              const Progress& progress) const override
    {
        return grown(refitForBoxes(components, bands, groups, boxes, progress), {}, {});
    }

    DecompositionPtr grown(Components all, std::span<const AddedSound> /*sounds*/,
                           std::span<const Index> /*frames*/) const override
    {
        std::vector<int> families = m_families;
        for (int added = components.count(); added < all.count(); ++added) {
            const Matrix likeness = cosines(rowOf(all.spectra().row(added)), components.spectra());
            families.push_back(
                m_families[std::ranges::max_element(likeness.cells()) - likeness.cells().begin()]);
        }
        return std::make_shared<const StemDecomposition>(with(std::move(all)), m_stems, families);
    }

    Archive arrays() const override
    {
        Table<std::uint16_t> families(1, components.count());
        std::ranges::copy(m_families, families.cells().begin());
        return {{"families", toNpy(families)}};
    }

private:
    std::vector<AudioBlock> renderFamily(int family, const SoundReader& stem, SampleRange range,
                                         const Mix& mix) const
    {
        std::vector<int> present;
        std::vector<int> groups(m_families.size(), -1);
        for (auto&& [own, group, isOf] :
             std::views::zip(groups, mix.groupOfComponent, m_families)) {
            own = isOf == family ? placeIn(present, group) : own;
        }
        // All other components go to a last group, which is dropped.
        std::ranges::replace(groups, -1, static_cast<int>(present.size()));
        const Matrix gains =
            transposed(transposed(mix.gains).rowsAt(std::vector<Index>(std::from_range, present)));
        return applyMasks(stem, grid, range, gains, [&](Index frame, Matrix& masks) {
            Matrix models(masks.rows() + 1, masks.columns());
            model(frame, groups, models);
            masks = models.rowsIn({0, masks.rows()});
            normaliseColumns(masks);
            masks = times(masks, masks);
            normaliseColumns(masks);
        });
    }

    std::vector<RecordingPtr> m_stems;
    std::vector<int> m_families;
};

/// A fit scales its magnitudes to a mean of 1. This brings them to a scale that all stems share.
Matrix activationsOf(const Fit& fit, float peak)
{
    constexpr Index loudest = 32;
    const Matrix& activations = fit.components.activations();
    const Matrix levels = rowSums(activations);
    std::vector<Index> frames = Range{0, levels.rows()}.indices();
    std::ranges::stable_sort(frames, std::greater(), [&](Index frame) { return levels(frame, 0); });
    frames.resize(std::min(std::ssize(frames), loudest));
    const double measured =
        sumOf(magnitudeSpectrogram(*fit.recording, fit.grid, frames, {Bands(fit.grid.bins(), 1)})) *
        fit.recording->peak() / (peak + 1e-30);
    constexpr double usualLevel = 1000;
    return scaled(
        activations,
        static_cast<float>(usualLevel * measured / (sumOf(levels.rowsAt(frames)) + 1e-30) + 1e-9));
}

DecompositionPtr decomposeStems(const RecordingPtr& recording, const Settings& settings,
                                const Progress& progress)
{
    const std::vector<RecordingPtr>& stems = settings.components.stems;
    const SampleRange whole{0, recording->length()};
    const Tracks rest{1, recording->rateHz(), recording->channels(), whole, [&](SampleRange part) {
                          return std::vector<AudioBlock>{
                              leftOver(recording->read(part), stems, part)};
                      }};
    std::vector parts = stems;
    parts.push_back(rest.record(progress.part(0, 0.1), recording->path()).front());
    const double leftShare = parts.back()->energyIn(whole) / (recording->energyIn(whole) + 1e-30);
    if (leftShare > 1) {
        throw FileError(stems.front()->path().parent_path(),
                        "holds stems that do not add up to this recording. They may be of another, "
                        "out of time, or hold some sound twice");
    }
    // Less than this is only rounding.
    if (constexpr double leastShare = 1e-6; leftShare < leastShare) {
        parts.pop_back();
    }
    Factors factors;
    std::vector<float> balances;
    std::vector<int> families;
    const auto count = static_cast<int>(parts.size());
    for (int family = 0; const RecordingPtr& part : parts) {
        ComponentSettings own = settings.components;
        own.count = std::max((own.count + count - 1 - family) / count, 1);
        const Fit fit = decompose(part, own, progress.part(0.1, 1).step(family, count));
        factors = {stacked(factors.activations, transposed(activationsOf(fit, recording->peak()))),
                   stacked(factors.bases, fit.components.spectra())};
        balances.append_range(fit.components.balances());
        families.insert(families.end(), own.count, family++);
    }
    factors.activations = transposed(factors.activations);
    return std::make_shared<const StemDecomposition>(
        Fit{recording, settings.components.grid(recording->rateHz()),
            Components(std::move(factors), std::move(balances))},
        stems, families);
}

DecompositionPtr restoreStems(Fit fit, const Settings& settings, const SavedParts& saved)
{
    const std::vector<int> families(
        std::from_range,
        fromNpy<std::uint16_t>(saved.array("families"), 1, fit.components.count()).cells());
    const std::set found(std::from_range, families);
    require(*found.rbegin() + 1 == std::ssize(found) &&
                found.size() <= settings.components.stems.size() + 1,
            "a stem has no components");
    return std::make_shared<const StemDecomposition>(std::move(fit), settings.components.stems,
                                                     families);
}

} // namespace

MethodEntry stemsMethod()
{
    return {.name = "stems",
            .decompose = decomposeStems,
            .restore = restoreStems,
            .isFactorised = true};
}

} // namespace stemma
