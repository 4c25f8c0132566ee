#pragma once

#include "core/base/AlignedVector.h"
#include "core/base/Matrix.h"

namespace stemma {

/// A matrix laid out for the NMF kernel. Its columns are split into panels a few vectors wide,
/// and each panel's rows follow one another in memory. Zeros pad both rows and columns to a
/// multiple of the width.
class PanelMatrix {
public:
    /// Copies `matrix`, or its transpose. Values under `least` become zero.
    PanelMatrix(const Matrix& matrix, bool transpose, float least = 0);

    Matrix toMatrix(bool transpose) const;

    Index rows() const { return m_rows; }
    Index width() const { return m_width; }
    Index panels() const { return (m_columns + m_width - 1) / m_width; }
    Range columnsOf(Index panel) const { return Range{0, m_columns}.chunk(panel, m_width); }
    /// Floats from one panel to the next.
    Index panelStride() const { return m_panelStride; }

    float* panel(Index number) { return m_cells.data() + number * m_panelStride; }
    const float* panel(Index number) const { return m_cells.data() + number * m_panelStride; }

private:
    Index m_rows;
    Index m_columns;
    Index m_width;
    Index m_panelStride;
    AlignedVector<float> m_cells;
};

} // namespace stemma
