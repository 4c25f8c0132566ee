#include "core/methods/layers/LayerMasks.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/learned/MaskFeatures.h"

namespace stemma {

LayerMasks::LayerMasks(const Components& components, const FrameGrid& grid,
                       std::vector<Kind> layers, float exponent)
    : m_components(components), m_layers(std::move(layers)), m_exponent(exponent),
      m_bands(components.bins(), MaskFeatures::bandResolution),
      m_spectra(m_bands.sum(components.spectra())), m_reader(grid, m_bands)
{
}

std::vector<Matrix> LayerMasks::at(Index frame, std::span<const ShareCode> shares,
                                   std::span<const int> groupOfComponent, Index groups) const
{
    // Layers are no walls: where a layer's own components are silent, the others take it.
    constexpr float leak = 0.02F;
    std::vector parts(1 + kindCount, Matrix(groups, m_bands.count()));
    Matrix& anywhere = parts.front();
    for (int component = 0; component < m_components.count(); ++component) {
        const int part =
            component < std::ssize(m_layers) ? 1 + std::to_underlying(m_layers[component]) : 0;
        addScaled(parts[part].row(groupOfComponent[component]), m_spectra.row(component),
                  m_components.activations()(frame, component));
    }
    for (int kind = 0; kind < kindCount; ++kind) {
        addScaled(anywhere.cells(), parts[1 + kind].cells(), leak);
    }
    Matrix layers = m_reader.read(shares);
    // Above what the network hears, the layers share as their models do.
    for (Index band = m_reader.heardBands(); band < m_bands.count(); ++band) {
        for (int kind = 0; kind < kindCount; ++kind) {
            layers(kind, band) = 0;
            for (Index group = 0; group < groups; ++group) {
                layers(kind, band) += parts[1 + kind](group, band);
            }
        }
    }
    if (m_reader.heardBands() < m_bands.count()) {
        normaliseColumns(layers);
    }
    const auto inLayer = [&](Matrix rows, int kind) {
        for (Index group = 0; group < groups; ++group) {
            std::ranges::transform(rows.row(group), layers.row(kind), rows.row(group).begin(),
                                   std::multiplies());
        }
        return rows;
    };
    Matrix masks(groups, m_bands.count());
    for (int kind = 0; kind < kindCount; ++kind) {
        Matrix& part = parts[1 + kind];
        addScaled(part.cells(), inLayer(anywhere, kind).cells(), 1);
        normaliseColumns(part);
        raiseToPower(part.cells(), m_exponent);
        normaliseColumns(part);
        part = inLayer(std::move(part), kind);
        addScaled(masks.cells(), part.cells(), 1);
    }
    parts.front() = std::move(masks);
    return parts;
}

} // namespace stemma
