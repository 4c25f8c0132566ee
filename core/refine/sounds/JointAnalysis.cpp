#include "core/refine/sounds/JointAnalysis.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/methods/nmf/Fitting.h"

#include <cmath>

namespace stemma {
namespace {

/// In the grid's bins, or none if too little of the sound is in the band to know it by.
Matrix spectraOf(const SavedSound& sound, const FrameGrid& grid, const Area& area)
{
    constexpr double leastShareInBand = 0.05;
    Matrix spectra = sound.spectraIn(grid.bins(), grid.binWidthHz());
    for (Index row = 0; row < spectra.rows(); ++row) {
        for (int bin = 0; bin < grid.bins(); ++bin) {
            const double hz = bin * grid.binWidthHz();
            spectra(row, bin) *= hz >= area.lowHz && hz <= area.highHz ? 1.0F : 0.0F;
        }
    }
    if (sumOf(spectra) <= leastShareInBand * sumOf(sound.spectra)) {
        return {};
    }

    return spectra;
}

Matrix inBands(const Matrix& spectra, int resolution)
{
    return Bands(spectra.columns(), resolution).sum(spectra);
}

} // namespace

JointAnalysis analyseJointly(const std::vector<SavedSound>& sounds, const RecordingPtr& recording,
                             const Area& area, Settings settings, const Progress& progress)
{
    if (!methodOf(settings).isFactorised) {
        throw SettingsError("saved sounds can be looked for only with the methods layers and nmf");
    }
    // Examples are fitted beside the whole sound, and not inside its layers.
    settings.components.method = Method::Nmf;
    settings.components.channelCue = false;
    const FrameGrid grid = settings.components.grid(recording->rateHz());
    JointAnalysis joint;
    std::vector<Matrix> rows;
    Index rowCount = 0;
    for (const SavedSound& sound : sounds) {
        const Matrix spectra = spectraOf(sound, grid, area);
        rows.push_back(inBands(spectra, settings.components.bandResolution));
        joint.soundSpectra.push_back(inBands(spectra, SavedSound::bandResolution));
        rowCount += spectra.rows();
    }

    // Relative to the recording, however long: a rare sound gets components of its own.
    const double weightEach = 0.15 / std::sqrt(sounds.size());
    Matrix examples(rowCount, Bands(grid.bins(), settings.components.bandResolution).count());
    auto unfilled = examples.cells();
    for (const Matrix& some : rows) {
        if (const std::size_t size = some.cells().size(); size > 0) {
            addScaled(unfilled.first(size), some.cells(),
                      static_cast<float>(weightEach / sumOf(some)));
            unfilled = unfilled.subspan(size);
        }
    }
    JointFit fit =
        decomposeWithExamples(recording, settings.components, examples, progress.part(0, 0.9));

    joint.analysis =
        arrange(withMasks(std::move(fit.fit), settings), settings, progress.part(0.9, 1));
    joint.spectra = inBands(joint.analysis->components().spectra(), SavedSound::bandResolution);
    Range own;
    for (const Matrix& some : rows) {
        own = {own.end, own.end + some.rows()};
        joint.soundActivations.push_back(fit.exampleActivations.rowsIn(own));
    }
    return joint;
}

} // namespace stemma
