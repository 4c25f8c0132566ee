#include "ui/spectrogram/Stroke.h"

#include <QImage>
#include <QPainter>

namespace stemma {
namespace {

constexpr double cellPixels = 7;
constexpr double lassoPixels = 3;

} // namespace

void Stroke::extendTo(QPointF point)
{
    const QPointF last = m_path.constLast();
    m_path.append(point);
    const int steps = 1 + static_cast<int>((point - last).manhattanLength() / cellPixels);
    for (int step = 1; step <= steps; ++step) {
        // The four cells round the nearest corner.
        const QPoint corner = ((last + (point - last) * step / steps) / cellPixels).toPoint();
        for (const QPoint offset : {QPoint(0, 0), {-1, 0}, {0, -1}, {-1, -1}}) {
            m_cells.emplace(corner.y() + offset.y(), corner.x() + offset.x());
        }
    }
}

Stroke::Cells Stroke::enclosed() const
{
    const QRectF bounds = m_path.boundingRect();
    const QRect cells =
        QRectF(bounds.topLeft() / lassoPixels, bounds.size() / lassoPixels).toAlignedRect();
    QImage inside(cells.size(), QImage::Format_Grayscale8);
    inside.fill(Qt::black);
    if (QPainter painter; !inside.isNull() && painter.begin(&inside)) {
        painter.translate(-cells.topLeft());
        painter.scale(1 / lassoPixels, 1 / lassoPixels);
        painter.setPen(Qt::NoPen);
        painter.setBrush(Qt::white);
        painter.drawPolygon(m_path, Qt::WindingFill);
    }
    Cells found;
    for (int row = 0; row < inside.height(); ++row) {
        for (int column = 0; column < inside.width(); ++column) {
            if (inside.constScanLine(row)[column] != 0) {
                found.emplace(cells.top() + row, cells.left() + column);
            }
        }
    }
    return found;
}

std::vector<QRectF> Stroke::boxes() const
{
    const double size = m_isLasso ? lassoPixels : cellPixels;
    std::vector<QRectF> runs;
    for (const auto& [row, column] : m_isLasso ? enclosed() : m_cells) {
        const QRectF cell(column * size, row * size, size, size);
        if (!runs.empty() && runs.back().topRight() == cell.topLeft()) {
            runs.back().setRight(cell.right());
        } else {
            runs.push_back(cell);
        }
    }
    return runs;
}

} // namespace stemma
