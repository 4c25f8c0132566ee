#include "core/dsp/IdealMasks.h"

#include "core/dsp/Magnitudes.h"
#include "core/dsp/Masking.h"
#include "core/dsp/Rows.h"

namespace stemma {

void makeIdealMasks(IdealMask kind, Matrix& magnitudes)
{
    if (kind == IdealMask::Ratio) {
        normaliseColumns(magnitudes);
        return;
    }
    for (Index point = 0; point < magnitudes.columns(); ++point) {
        Index strongest = 0;
        for (Index reference = 1; reference < magnitudes.rows(); ++reference) {
            strongest =
                magnitudes(reference, point) > magnitudes(strongest, point) ? reference : strongest;
        }
        for (Index reference = 0; reference < magnitudes.rows(); ++reference) {
            magnitudes(reference, point) = reference == strongest ? 1 : 0;
        }
    }
}

Tracks idealTracks(const RecordingPtr& mixture, const std::vector<RecordingPtr>& references,
                   const FrameGrid& grid, IdealMask kind)
{
    const auto count = static_cast<int>(references.size());

    const auto render = [=](SampleRange range) {
        std::vector<MagnitudeReader> readers;
        readers.reserve(count);
        for (const RecordingPtr& reference : references) {
            readers.emplace_back(*reference, grid, mixture->peak());
        }
        return applyMasks(*mixture, grid, range, identity(count), [&](Index frame, Matrix& masks) {
            for (int reference = 0; reference < count; ++reference) {
                readers[reference].read(frame, masks.row(reference));
            }
            makeIdealMasks(kind, masks);
        });
    };
    return {count, mixture->rateHz(), mixture->channels(), {0, mixture->length()}, render};
}

} // namespace stemma
