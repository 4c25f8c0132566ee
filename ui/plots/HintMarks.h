#pragma once

#include "core/document/Hint.h"

#include <QPainter>

#include <set>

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

/// Hatched in the source's colour, and crossed where it is said to be silent.
void paintHint(QPainter& painter, const QRectF& box, const QColor& colour, Hint::Kind kind);

} // namespace stemma
