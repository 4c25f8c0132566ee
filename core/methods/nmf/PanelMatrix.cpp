#include "core/methods/nmf/PanelMatrix.h"

#include "core/base/Parallel.h"
#include "core/methods/nmf/KlKernel.h"

namespace stemma {

PanelMatrix::PanelMatrix(const Matrix& matrix, bool transpose, float least)
    : m_rows(transpose ? matrix.columns() : matrix.rows()),
      m_columns(transpose ? matrix.rows() : matrix.columns()), m_width(kernelPanelWidth()),
      m_panelStride(Range{0, m_rows}.chunkCount(m_width) * m_width * m_width),
      m_cells(panels() * m_panelStride)
{
    const Index rowStep = transpose ? 1 : matrix.columns();
    const Index columnStep = transpose ? matrix.columns() : 1;
    parallelFor(panels(), [&](Index number) {
        const Range columns = columnsOf(number);
        float* const out = panel(number);
        std::fill_n(out, m_panelStride, 0.0F);
        for (Index row = 0; row < m_rows; ++row) {
            const float* const in = &matrix.cells()[row * rowStep + columns.begin * columnStep];
            for (Index lane = 0; lane < columns.size(); ++lane) {
                const float value = in[lane * columnStep];
                out[row * m_width + lane] = value < least ? 0 : value;
            }
        }
    });
}

Matrix PanelMatrix::toMatrix(bool transpose) const
{
    Matrix matrix = transpose ? Matrix(m_columns, m_rows) : Matrix(m_rows, m_columns);
    for (Index number = 0; number < panels(); ++number) {
        const Range columns = columnsOf(number);
        for (Index row = 0; row < m_rows; ++row) {
            for (Index column = columns.begin; column < columns.end; ++column) {
                (transpose ? matrix(column, row) : matrix(row, column)) =
                    panel(number)[row * m_width + column - columns.begin];
            }
        }
    }
    return matrix;
}

} // namespace stemma
