#pragma once

#include <QPolygonF>
#include <QRectF>

#include <set>
#include <vector>

namespace stemma {

/// What a stroke of a brush covers, or what a lasso encloses, as boxes on a grid that never
/// overlap.
class Stroke {
public:
    Stroke(QPointF start, bool isLasso) : m_path{start}, m_isLasso(isLasso) { extendTo(start); }

    void extendTo(QPointF point);
    bool isLasso() const { return m_isLasso; }
    const QPolygonF& path() const { return m_path; }
    std::vector<QRectF> boxes() const;

private:
    using Cells = std::set<std::pair<int, int>>; ///< Each is a row and a column.

    Cells enclosed() const;

    QPolygonF m_path;
    bool m_isLasso;
    Cells m_cells;
};

} // namespace stemma
