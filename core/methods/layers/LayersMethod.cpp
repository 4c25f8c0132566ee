#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/io/files/Npy.h"
#include "core/methods/Methods.h"
#include "core/methods/layers/LayerMasks.h"
#include "core/methods/layers/LayeredFit.h"
#include "core/methods/learned/LearnedMasks.h"
#include "core/methods/nmf/Refit.h"

#include <cmath>

namespace stemma {
namespace {

constexpr const char* maskName = "layers_mask";

/// What the network said. Further sounds leave it as it is.
struct Heard {
    Table<ShareCode> shares;
    Signatures signatures;
};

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
    const std::vector<Kind>& layers = heard.signatures.layers;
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
    return heard;
}

/// Shares sound out by the network's layers, and inside each by the groups' parts in its model.
class LayeredDecomposition : public Decomposition {
public:
    LayeredDecomposition(Fit fit, std::shared_ptr<const Heard> heard, float exponent, WeightIds ids)
        : Decomposition(std::move(fit)), m_heard(std::move(heard)), m_exponent(exponent),
          m_ids(std::move(ids)), m_masks(components, grid, m_heard->signatures.layers, exponent)
    {
        if (m_ids.contains(maskName)) {
            m_learned.emplace(components, grid, weights::withId(maskName, m_ids.at(maskName)));
        }
    }

    void masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const override
    {
        const std::vector<Matrix> parts =
            m_masks.at(frame, m_heard->shares.row(frame), groupOfComponent, masks.rows());
        if (m_learned) {
            m_learned->strengths(frame, groupOfComponent, 1, masks, parts);
        } else {
            masks = m_masks.bands().spread(parts.front());
        }
        normaliseColumns(masks);
    }

    const Signatures& signatures() const override { return m_heard->signatures; }

    DecompositionPtr heldBack(const std::vector<Box>& boxes, const Bands& bands,
                              const std::vector<int>& groups,
                              const Progress& progress) const override
    {
        Components refitted = refitForBoxes(components, bands, groups, boxes, progress);
        auto heard = std::make_shared<const Heard>(following(*m_heard, *this, refitted));
        return std::make_shared<const LayeredDecomposition>(with(std::move(refitted)),
                                                            std::move(heard), m_exponent, m_ids);
    }

    DecompositionPtr grown(Components all, std::span<const AddedSound> /*sounds*/,
                           std::span<const Index> /*frames*/) const override
    {
        return std::make_shared<const LayeredDecomposition>(with(std::move(all)), m_heard,
                                                            m_exponent, m_ids);
    }

    Archive arrays() const override
    {
        // Those that came later have no layer.
        Table<std::uint16_t> layers(1, components.count(), kindCount);
        std::ranges::transform(signatures().layers, layers.cells().begin(),
                               std::to_underlying<Kind>);
        return {{"shares", toNpy(m_heard->shares)},
                {"layers", toNpy(layers)},
                {"fingerprints", toNpy(signatures().fingerprints)},
                {"mean-shares", toNpy(signatures().shares)}};
    }

    WeightIds weightIds() const override { return m_ids; }
    Index bytes() const override { return Decomposition::bytes() + m_heard->shares.bytes(); }

private:
    std::shared_ptr<const Heard> m_heard;
    float m_exponent;
    WeightIds m_ids;
    LayerMasks m_masks;
    std::optional<LearnedMasks> m_learned;
};

DecompositionPtr decomposeInLayers(const RecordingPtr& recording, const Settings& settings,
                                   const Progress& progress)
{
    auto [fit, shares, signatures] = fitInLayers(recording, settings.components, progress);
    return std::make_shared<const LayeredDecomposition>(
        std::move(fit), std::make_shared<const Heard>(std::move(shares), std::move(signatures)),
        settings.maskExponent,
        settings.learnedMasks ? WeightIds{{maskName, weights::idOf(maskName)}} : WeightIds());
}

DecompositionPtr restoreLayers(Fit fit, const Settings& settings, const SavedParts& saved)
{
    Heard heard{{std::ssize(saved.frameOfFrame), CellGrid::bands}, {}};
    const auto shares = fromNpy<ShareCode>(saved.array("shares"), saved.frames, CellGrid::bands);
    for (Index frame = 0; frame < heard.shares.rows(); ++frame) {
        std::ranges::copy(shares.row(saved.frameOfFrame[frame]), heard.shares.row(frame).begin());
    }
    const auto layers = fromNpy<std::uint16_t>(saved.array("layers"), 1, fit.components.count());
    for (Index leaf = 0; leaf < layers.columns() && layers(0, leaf) < kindCount; ++leaf) {
        heard.signatures.layers.push_back(static_cast<Kind>(layers(0, leaf)));
    }
    const auto meansIn = [&](const char* name, Index columns) {
        Matrix means =
            fromNpy<float>(saved.array(name), std::ssize(heard.signatures.layers), columns);
        if (!std::ranges::all_of(means.cells(), [](float mean) { return std::abs(mean) < 2; })) {
            throw std::invalid_argument("a fingerprint is absurd");
        }
        return means;
    };
    heard.signatures.fingerprints = meansIn("fingerprints", fingerprintSize);
    heard.signatures.shares = meansIn("mean-shares", kindCount);
    return std::make_shared<const LayeredDecomposition>(
        std::move(fit), std::make_shared<const Heard>(std::move(heard)), settings.maskExponent,
        saved.weightIds);
}

} // namespace

MethodEntry layersMethod()
{
    return {.name = "layers",
            .decompose = decomposeInLayers,
            .restore = restoreLayers,
            .isFactorised = true};
}

} // namespace stemma
