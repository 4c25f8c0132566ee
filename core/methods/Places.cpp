#include "core/methods/Places.h"

#include "core/dsp/Magnitudes.h"
#include "core/dsp/Rows.h"
#include "core/dsp/Thinning.h"
#include "core/dsp/VectorMath.h"

#include <cmath>

namespace stemma {
namespace {

/// A microphone's place shows in broad bands.
constexpr int placeResolution = 16;

/// Some that are spread evenly, and the one in which each component is loudest.
std::vector<Index> tellingFrames(const Matrix& activations)
{
    constexpr Index spread = 200;
    std::vector<Index> peaks(activations.columns());
    std::vector<float> highest(activations.columns());
    for (Index frame = 0; frame < activations.rows(); ++frame) {
        for (Index component = 0; component < activations.columns(); ++component) {
            if (activations(frame, component) > highest[component]) {
                highest[component] = activations(frame, component);
                peaks[component] = frame;
            }
        }
    }
    peaks.append_range(thinned(Range{0, activations.rows()}.indices(), spread));
    return peaks;
}

/// One row: the gains with which the components best explain a channel, by the KL cost.
Matrix gainsIn(const Matrix& magnitudes, const Matrix& activations, const Matrix& spectra)
{
    constexpr int iterations = 10;
    const auto ratio = [](float one, float other) { return (one + 1e-12F) / (other + 1e-12F); };
    const Matrix totals = columnSums(activations);
    Matrix gains(1, spectra.rows(),
                 ratio(static_cast<float>(sumOf(magnitudes)), static_cast<float>(sumOf(totals))));
    const Matrix bands = transposed(spectra);
    for (int iteration = 0; iteration < iterations; ++iteration) {
        const Matrix lack =
            combined(magnitudes, product(times(activations, gains), spectra), ratio);
        gains = times(
            gains, combined(columnSums(times(product(lack, bands), activations)), totals, ratio));
    }
    return gains;
}

} // namespace

Matrix Places::levelsOf(const Recording& recording, const FrameGrid& grid,
                        const Components& components)
{
    const int channels = recording.channels();
    if (channels == 1) {
        return {components.count(), 0};
    }
    const std::vector<Index> frames = tellingFrames(components.activations());
    const Bands bands(grid.bins(), placeResolution);
    const Matrix magnitudes = magnitudeSpectrogram(recording, grid, frames, {bands, channels});
    const Matrix activations = components.activations().rowsAt(frames);
    const Matrix spectra = bands.sum(components.spectra());
    Matrix gains;
    for (Index channel = 0; channel < channels; ++channel) {
        gains = stacked(gains, gainsIn(magnitudes.columnsIn(Range{0, magnitudes.columns()}.chunk(
                                           channel, bands.count())),
                                       activations, spectra));
    }
    normaliseColumns(gains);
    // A channel that is just quieter than the others needs no masks of its own.
    constexpr double leastSpread = 0.08;
    const Matrix apart = withZeroMean(logarithms(gains, 0.01F));
    const double spread =
        std::sqrt(sumOf(times(apart, apart)) / static_cast<double>(apart.cells().size()));
    return spread > leastSpread ? transposed(scaled(gains, static_cast<float>(channels)))
                                : Matrix(components.count(), 0);
}

Places::Places(const Components& components, Matrix levels)
    : m_components(components), m_levels(std::move(levels)),
      m_bands(components.bins(), placeResolution), m_spectra(m_bands.sum(components.spectra()))
{
}

void Places::adjust(Matrix& masks, Index frame, Index channel,
                    std::span<const int> groupOfComponent) const
{
    Matrix all(masks.rows(), m_bands.count(), 1e-20F);
    Matrix own = all;
    for (Index component = 0; component < m_spectra.rows(); ++component) {
        if (const float activation = m_components.activations()(frame, component); activation > 0) {
            const float level = component < m_levels.rows() ? m_levels(component, channel) : 1;
            addScaled(all.row(groupOfComponent[component]), m_spectra.row(component), activation);
            addScaled(own.row(groupOfComponent[component]), m_spectra.row(component),
                      level * activation);
        }
    }
    // Masks are about shares of the power.
    const Matrix gains = combined(
        own, all, [](float part, float whole) { return (part / whole) * (part / whole) + 1e-3F; });
    masks = times(std::move(masks), m_bands.spread(gains));
    normaliseColumns(masks);
}

} // namespace stemma
