#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/Methods.h"
#include "core/methods/learned/LearnedMasks.h"
#include "core/methods/nmf/Fitting.h"
#include "core/methods/nmf/Refit.h"

namespace stemma {
namespace {

/// Shares sound out by each group's part in the model, raised to an exponent.
class NmfDecomposition : public Decomposition {
public:
    NmfDecomposition(Fit fit, float exponent, WeightIds ids)
        : Decomposition(std::move(fit)), m_exponent(exponent), m_ids(std::move(ids))
    {
        if (m_ids.contains("mask")) {
            m_learned.emplace(components, grid, weights::withId("mask", m_ids.at("mask")));
        }
    }

    void masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const override
    {
        if (m_learned) {
            m_learned->strengths(frame, groupOfComponent, m_exponent, masks);
        } else {
            model(frame, groupOfComponent, masks);
            raiseToPower(masks.cells(), m_exponent);
        }
        normaliseColumns(masks);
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
        return std::make_shared<const NmfDecomposition>(with(std::move(all)), m_exponent, m_ids);
    }

    WeightIds weightIds() const override { return m_ids; }

private:
    float m_exponent;
    WeightIds m_ids;
    std::optional<LearnedMasks> m_learned;
};

} // namespace

DecompositionPtr withMasks(Fit fit, const Settings& settings)
{
    return std::make_shared<const NmfDecomposition>(
        std::move(fit), settings.maskExponent,
        settings.learnedMasks ? WeightIds{{"mask", weights::idOf("mask")}} : WeightIds());
}

MethodEntry nmfMethod()
{
    return {
        .name = "nmf",
        .decompose =
            [](const RecordingPtr& recording, const Settings& settings, const Progress& progress) {
                return withMasks(decompose(recording, settings.components, progress), settings);
            },
        .restore = [](Fit fit, const Settings& settings,
                      const SavedParts& saved) -> DecompositionPtr {
            return std::make_shared<const NmfDecomposition>(std::move(fit), settings.maskExponent,
                                                            saved.weightIds);
        },
        .isFactorised = true};
}

} // namespace stemma
