#include "core/methods/Renderer.h"

#include "core/dsp/Masking.h"
#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"

namespace stemma {

Renderer::Renderer(AnalysisPtr analysis) : m_analysis(std::move(analysis))
{
    if (m_analysis->settings.learnedMasks && m_analysis->components().segments() == nullptr) {
        m_learned.emplace(m_analysis->components(), m_analysis->grid());
    }
}

std::vector<AudioBlock> Renderer::render(SampleRange range, const Mix& mix) const
{
    return applyMasks(m_analysis->recording(), m_analysis->grid(), range, mix.gains,
                      [&](Index frame, Matrix& out) { masks(frame, mix.groupOfComponent, out); });
}

void Renderer::masks(Index frame, std::span<const int> groupOfComponent, Matrix& masks) const
{
    const float exponent = m_analysis->settings.maskExponent;
    if (m_learned) {
        m_learned->strengths(frame, groupOfComponent, exponent, masks);
    } else {
        m_analysis->components().model(frame, groupOfComponent, masks);
        // Segments' shares of a point are masks already.
        if (m_analysis->components().segments() == nullptr) {
            raiseToPower(masks.cells(), exponent);
        }
    }
    normaliseColumns(masks);
}

} // namespace stemma
