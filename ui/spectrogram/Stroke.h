#pragma once

#include <QRectF>

#include <set>
#include <vector>

namespace stemma {

/// A stroke of the brush or the eraser, as boxes on a grid, which never overlap.
class Stroke {
public:
    explicit Stroke(QPointF start) : m_last(start) { extendTo(start); }

    void extendTo(QPointF point);
    std::vector<QRectF> boxes() const;

private:
    QPointF m_last;
    std::set<std::pair<int, int>> m_cells;
};

} // namespace stemma
