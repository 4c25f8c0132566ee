#include "core/methods/layers/LayeredDecomposition.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/Affinities.h"
#include "core/methods/nmf/Refit.h"

#include <cmath>
#include <ranges>

namespace stemma {
namespace {

/// Each layer's model in one frame, at the middle of the network's bands: kinds x bands.
Matrix layerModels(const Components& components, const Matrix& spectra,
                   std::span<const Kind> layers, Index frame)
{
    Matrix models(kindCount, CellGrid::bands);
    for (Index component = 0; component < std::ssize(layers); ++component) {
        addScaled(models.row(std::to_underlying(layers[component])), spectra.row(component),
                  components.activations()(frame, component));
    }
    return models;
}

/// A hint overrules the network: each layer's share grows or shrinks as its model has.
Heard following(Heard heard, const Fit& before, const Components& after)
{
    const CellGrid cells(before.grid.rateHz());
    const auto inCells = [&](const Components& components) {
        Matrix spectra(components.count(), CellGrid::bands);
        for (Index band = 0; band < CellGrid::bands; ++band) {
            const Index bin =
                std::min<Index>(std::llround(cells.centreHz(band) / before.grid.binWidthHz()),
                                components.bins() - 1);
            for (Index component = 0; component < spectra.rows(); ++component) {
                spectra(component, band) = components.spectra()(component, bin);
            }
        }
        return spectra;
    };
    const Matrix oldSpectra = inCells(before.components);
    const Matrix newSpectra = inCells(after);
    const std::vector<Kind>& layers = heard.layers;
    for (Index frame = 0; frame < heard.shares.rows(); ++frame) {
        const Matrix was = layerModels(before.components, oldSpectra, layers, frame);
        const Matrix is = layerModels(after, newSpectra, layers, frame);
        for (Index band = 0; band < CellGrid::bands; ++band) {
            const float floor = 1e-3F * (was(0, band) + was(1, band) + was(2, band)) + 1e-20F;
            KindShares shares = sharesOf(heard.shares(frame, band));
            for (int kind = 0; kind < kindCount; ++kind) {
                shares[kind] *= (is(kind, band) + floor) / (was(kind, band) + floor);
            }
            heard.shares(frame, band) = codeOf(shares);
        }
    }
    heard.talkers = heard.talkers.following(before.components, after);
    return heard;
}

Scene following(Scene scene, const Components& before, const Components& after,
                std::optional<int> hum)
{
    const auto ratio = [](float is, float was) { return (is + 1e-9F) / (was + 1e-9F); };
    const Matrix was = before.activations().rowsIn(scene.frames);
    const Matrix is = after.activations().rowsIn(scene.frames);
    Factors factors{scene.components.activations(), scene.components.spectra()};
    for (Index component = 0; const int leaf : scene.leaves) {
        for (Index frame = 0; frame < is.rows(); ++frame) {
            factors.activations(frame, component) *= ratio(is(frame, leaf), was(frame, leaf));
        }
        for (Index bin = 0; bin < after.bins(); ++bin) {
            factors.bases(component, bin) *=
                ratio(after.spectra()(leaf, bin), before.spectra()(leaf, bin));
        }
        ++component;
    }
    // A leaf that is new to the scene joins it as it is.
    const Matrix sums = columnSums(is);
    const double least = 1e-5 * sumOf(sums);
    std::vector<Index> added = Range{0, after.count()}.indices();
    std::erase_if(added, [&](Index leaf) {
        return sums(0, leaf) <= least || leaf == hum || std::ranges::contains(scene.leaves, leaf);
    });
    factors = {sideBySide({factors.activations, transposed(transposed(is).rowsAt(added))}),
               stacked(factors.bases, after.spectra().rowsAt(added))};
    scene.leaves.append_range(added);
    scene.components = Components(std::move(factors), scene.components.balances());
    return scene;
}

} // namespace

LayeredDecomposition::LayeredDecomposition(Fit leaves, std::vector<Scene> scenes, Heard heard,
                                           float exponent, WeightIds ids)
    : Decomposition(std::move(leaves)), m_scenes(std::move(scenes)), m_heard(std::move(heard)),
      m_exponent(exponent), m_ids(std::move(ids))
{
    const auto addMasks = [&](const Components& own, const std::vector<Kind>& ownLayers) {
        SceneMasks& added = m_masks.emplace_back(LayerMasks(own, grid, ownLayers, exponent));
        if (m_ids.contains(maskName)) {
            added.learned.emplace(own, grid, weights::withId(maskName, m_ids.at(maskName)));
        }
    };
    for (const Scene& scene : m_scenes) {
        addMasks(scene.components, scene.layers);
    }
    if (m_scenes.empty()) {
        addMasks(components, m_heard.layers);
    }
    if (m_heard.places.columns() > 0) {
        m_places.emplace(components, m_heard.places);
    }
}

std::vector<AudioBlock> LayeredDecomposition::render(const SoundReader& sound, SampleRange range,
                                                     const Mix& mix) const
{
    if (!m_heard.hum) {
        return Decomposition::render(sound, range, mix);
    }
    const auto humIn = std::bind_front(&Hum::heardIn, m_heard.hum.get(), std::cref(sound));
    const SoundReader rest(
        sound.length, [&](SampleRange part) { return difference(sound.read(part), humIn(part)); });
    // A group of just the hum has no mask. With another's gain, a mix without the hum needs none at
    // all.
    Mix others = mix;
    const int own = mix.groupOfComponent[m_heard.humLeaf];
    if (std::ranges::count(mix.groupOfComponent, own) == 1 && !mix.withheld) {
        for (Index output = 0; output < others.gains.rows(); ++output) {
            others.gains(output, own) = mix.gains(output, mix.groupOfComponent[0]);
        }
    }
    std::vector<AudioBlock> blocks = Decomposition::render(rest, range, others);
    const AudioBlock hum = humIn(range);
    for (Index output = 0; AudioBlock& block : blocks) {
        addScaled(block.cells(), hum.cells(), mix.gains(output++, own));
    }
    return blocks;
}

void LayeredDecomposition::masks(Index frame, std::span<const int> groupOfComponent,
                                 Matrix& masks) const
{
    const Talkers& talkers = m_heard.talkers;
    if (!talkers.areParted(groupOfComponent)) {
        masksInScene(frame, groupOfComponent, masks);
        return;
    }
    // All talk is one further group at first, so parting it changes no other source.
    std::vector groups(std::from_range, groupOfComponent);
    for (Index leaf = 0; int& group : groups) {
        group = talkers.has(leaf++) ? static_cast<int>(masks.rows()) : group;
    }
    Matrix all(masks.rows() + 1, masks.columns());
    masksInScene(frame, groups, all);
    masks = all.rowsIn({0, masks.rows()});
    talkers.shareOut(all.row(masks.rows()), components, frame, groupOfComponent, masks);
}

void LayeredDecomposition::masksInScene(Index frame, std::span<const int> groupOfComponent,
                                        Matrix& masks) const
{
    const auto shares = m_heard.shares.row(frame);
    std::vector<int> groupsInScene;
    Index number = 0;
    if (!m_scenes.empty()) {
        // The silence between two scenes goes as the first frame after it does.
        const auto scene =
            std::partition_point(m_scenes.begin(), m_scenes.end() - 1,
                                 [=](auto& some) { return some.frames.end <= frame; });
        number = scene - m_scenes.begin();
        frame = std::clamp<Index>(frame - scene->frames.begin, 0, scene->frames.size() - 1);
        for (const int leaf : scene->leaves) {
            groupsInScene.push_back(groupOfComponent[leaf]);
        }
        groupOfComponent = groupsInScene;
    }
    // A group with no component here gets nothing, and is no rival to the others.
    std::vector<int> present;
    std::vector<int> groups;
    for (const int group : groupOfComponent) {
        groups.push_back(placeIn(present, group));
    }

    const auto& [inLayers, learned] = m_masks[number];
    const std::vector<Matrix> parts = inLayers.at(frame, shares, groups, std::ssize(present));
    Matrix own(std::ssize(present), masks.columns());
    if (learned) {
        learned->strengths(frame, groups, 1, own, parts);
    } else {
        own = inLayers.bands().spread(parts.front());
    }
    normaliseColumns(own);
    std::ranges::fill(masks.cells(), 0.0F);
    for (Index row = 0; const int group : present) {
        std::ranges::copy(own.row(row++), masks.row(group).begin());
    }
}

DecompositionPtr LayeredDecomposition::heldBack(const std::vector<Box>& boxes, const Bands& bands,
                                                const std::vector<int>& groups,
                                                const Progress& progress) const
{
    // A fit cannot raise the activations that are zero, as a leaf's are outside its scenes.
    Factors start{components.activations(), components.spectra()};
    for (const Box& box : boxes) {
        for (const Index frame : box.frames.indices()) {
            const auto row = start.activations.row(frame);
            raiseTo(row, std::vector(row.size(), 1e-6F * std::ranges::max(row)));
        }
    }
    const Components refitted = refitForBoxes(Components(std::move(start), components.balances()),
                                              bands, groups, boxes, progress);
    return withLeaves(refitted, following(m_heard, *this, refitted));
}

DecompositionPtr LayeredDecomposition::grown(Components all, std::span<const AddedSound> /*sounds*/,
                                             std::span<const Index> /*frames*/) const
{
    Heard heard = m_heard;
    auto& [affinities, saliences, likelySources] = heard.kinship;
    affinities = withLoners(affinities, all.count());
    saliences.resize(all.count(), 1.0 / (all.count() - components.count()));
    return withLeaves(std::move(all), std::move(heard));
}

DecompositionPtr LayeredDecomposition::withLeaves(Components leaves, Heard heard) const
{
    std::vector<Scene> changed;
    for (const Scene& scene : m_scenes) {
        changed.push_back(following(scene, components, leaves, humComponent()));
    }
    return std::make_shared<const LayeredDecomposition>(with(std::move(leaves)), std::move(changed),
                                                        std::move(heard), m_exponent, m_ids);
}

DecompositionPtr LayeredDecomposition::restore(Fit leaves, const Settings& settings,
                                               const SavedParts& saved)
{
    Heard heard = Heard::restore(saved, leaves);
    return std::make_shared<const LayeredDecomposition>(
        std::move(leaves), saved.scenes, std::move(heard), settings.maskExponent, saved.weightIds);
}

Index LayeredDecomposition::bytes() const
{
    Index sum = Decomposition::bytes() + m_heard.bytes();
    for (const Scene& scene : m_scenes) {
        sum += scene.components.activations().bytes() + 2 * scene.components.spectra().bytes();
    }
    return sum;
}

} // namespace stemma
