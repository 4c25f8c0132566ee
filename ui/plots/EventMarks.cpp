#include "ui/plots/EventMarks.h"

#include "ui/style/Theme.h"

#include <QLocale>
#include <QPainter>

namespace stemma {

void paintEvents(QPainter& painter, const Plot& spectrogram, const Workspace& workspace)
{
    const FrequencyAxis axis = workspace.view.axis();
    const QRectF area = spectrogram.area();
    const QSizeF labelSize = painter.fontMetrics().size(0, "0.00") + QSize(4, 0);
    // Where each source's last label ends, so that its labels do not run into each other.
    std::map<SourceId, double> labelled;
    painter.setBrush(Qt::NoBrush);
    for (const Event& event : workspace.events.events()) {
        const QRectF whole(QPointF(spectrogram.xPixel(event.startSeconds),
                                   spectrogram.yPixel(axis.heightOf(event.highHz))),
                           QPointF(spectrogram.xPixel(event.endSeconds),
                                   spectrogram.yPixel(axis.heightOf(event.lowHz))));
        const QRectF box = whole.adjusted(0, -3, 0, 3) & area.adjusted(-3, -3, 3, 3);
        if (box.isEmpty()) {
            continue;
        }
        const bool current = event == workspace.events.current();
        const QColor colour =
            current ? Qt::white
                    : Theme::colourOf(*workspace.session.document().source(event.source));
        painter.setPen(QPen(colour, current ? 2 : 1));
        painter.drawRect(box.toRect());
        const QRectF label(
            QPointF(box.left(), std::max(area.top(), box.top() - labelSize.height())), labelSize);
        if (current || (box.width() >= 6 && label.left() > labelled[event.source])) {
            labelled[event.source] = label.right();
            painter.fillRect(label.toRect(), colour);
            painter.setPen(Theme::textOn(colour));
            painter.drawText(label, Qt::AlignCenter, QLocale().toString(event.score, 'f', 2));
        }
    }
}

} // namespace stemma
