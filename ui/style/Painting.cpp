#include "ui/style/Painting.h"

#include "ui/style/Theme.h"

#include <QPainter>

namespace stemma {

QFont smallFont(QFont font)
{
    font.setPointSizeF(font.pointSizeF() * 0.88);
    return font;
}

void drawBadge(QPainter& painter, const QRectF& box, const Source& source)
{
    const QColor colour = Theme::colourOf(source);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(box, 5, 5);
    QFont font = painter.font();
    font.setBold(true);
    font.setPixelSize(static_cast<int>(box.height() * (source.id < 100 ? 0.62 : 0.46)));
    painter.setFont(font);
    painter.setPen(Theme::textOn(colour));
    painter.drawText(box, Qt::AlignCenter,
                     source.id == restId ? QStringLiteral("…") : QString::number(source.id));
    painter.restore();
}

void drawEnvelope(QPainter& painter, const QRectF& box, const std::vector<double>& values,
                  const QColor& colour, bool mirrored)
{
    // Bars, because filling one jagged polygon is many times slower.
    const double width = box.width() / static_cast<double>(values.size());
    QList<QRectF> bars;
    double left = box.left();
    for (const double value : values) {
        const double height =
            std::max(mirrored ? 1.0 : 0.0, std::clamp(value, 0.0, 1.0) * box.height());
        bars.append({left, mirrored ? box.center().y() - height / 2 : box.bottom() - height, width,
                     height});
        left += width;
    }
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRects(bars);
    painter.restore();
}

} // namespace stemma
