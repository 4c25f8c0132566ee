#include "ui/spectrogram/Stroke.h"

namespace stemma {
namespace {

constexpr double cellPixels = 7;

} // namespace

void Stroke::extendTo(QPointF point)
{
    const int steps = 1 + static_cast<int>((point - m_last).manhattanLength() / cellPixels);
    for (int step = 1; step <= steps; ++step) {
        // The four cells round the nearest corner.
        const QPoint corner = ((m_last + (point - m_last) * step / steps) / cellPixels).toPoint();
        for (const QPoint offset : {QPoint(0, 0), {-1, 0}, {0, -1}, {-1, -1}}) {
            m_cells.emplace(corner.y() + offset.y(), corner.x() + offset.x());
        }
    }
    m_last = point;
}

std::vector<QRectF> Stroke::boxes() const
{
    std::vector<QRectF> runs;
    for (const auto& [row, column] : m_cells) {
        const QRectF cell(column * cellPixels, row * cellPixels, cellPixels, cellPixels);
        if (!runs.empty() && runs.back().topRight() == cell.topLeft()) {
            runs.back().setRight(cell.right());
        } else {
            runs.push_back(cell);
        }
    }
    return runs;
}

} // namespace stemma
