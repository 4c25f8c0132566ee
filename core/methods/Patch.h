#pragma once

#include "core/base/Matrix.h"
#include "core/dsp/Viewport.h"

#include <memory>

namespace stemma {

/// Where a decomposition shows in a picture. The viewport's samples are those of its recording.
struct PatchPlace {
    Viewport viewport;
    Range columns;
    Range rows;
};

/// A decomposition's part of a picture, which follows any grouping with no transform.
class Patch {
public:
    virtual ~Patch() = default;

    /// Adds each group's amplitudes in one of the place's columns, to groups x paddedRows().
    virtual void addTo(Matrix& amplitudes, Index column,
                       std::span<const int> groupOfComponent) const = 0;
    virtual Index bytes() const = 0;
};

using PatchPtr = std::shared_ptr<const Patch>;

struct Fit;
/// Takes the spectra to the picture's rows, and the activations to its columns.
PatchPtr patchOfFactors(const Fit& fit, const PatchPlace& place);

} // namespace stemma
