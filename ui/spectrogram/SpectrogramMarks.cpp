#include "ui/spectrogram/SpectrogramMarks.h"

#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QLocale>
#include <QPainter>

namespace stemma {
namespace {

void paintHint(QPainter& painter, const QRectF& box, const QColor& colour, HintKind kind)
{
    const QRect pixels(box.topLeft().toPoint(), box.bottomRight().toPoint() - QPoint(1, 1));
    const QRect shown(pixels.topLeft(), pixels.size().expandedTo({1, 1}));
    const bool silent = kind == HintKind::Silent;
    painter.fillRect(shown, withAlpha(colour, silent ? 20 : 60));
    painter.fillRect(shown, QBrush(withAlpha(colour, silent ? 110 : 200),
                                   silent ? Qt::DiagCrossPattern : Qt::BDiagPattern));
}

} // namespace

QRectF SpectrogramMarks::boxOf(const Area& area) const
{
    const FrequencyAxis axis = m_workspace.view.axis();
    const Span seconds = m_workspace.view.secondsOf(area.samples);
    return QRectF(QPointF(m_plot.xPixel(seconds.low), m_plot.yPixel(axis.heightOf(area.highHz))),
                  QPointF(m_plot.xPixel(seconds.high), m_plot.yPixel(axis.heightOf(area.lowHz)))) &
           QRectF(m_plot.area()).adjusted(-2, -2, 2, 2);
}

void SpectrogramMarks::paintLegend(QPainter& painter, const Ramp& ramp) const
{
    const QRect area = m_plot.area();
    const QImage colours(reinterpret_cast<const uchar*>(ramp.data()), 1,
                         static_cast<int>(ramp.size()), QImage::Format_RGB32);
    const QRect bar(area.right() + 8, area.top(), 7, area.height());
    painter.drawImage(bar, colours.mirrored());

    const int rangeDb = m_workspace.view.look().rangeDb;
    const int stepDb = 20 * bar.height() / rangeDb > 26 ? 20 : 40;
    const int lineHeight = painter.fontMetrics().height();
    painter.setPen(Theme::colours().quietText);
    for (int db = 0; db <= rangeDb; db += stepDb) {
        const int top = bar.top() + db * (bar.height() - lineHeight) / rangeDb;
        painter.drawText(QRect(bar.right() + 5, top, m_plot.width() - bar.right(), lineHeight),
                         Qt::AlignVCenter,
                         db == 0 ? Words::decibels(0, 0) : QString("−%1").arg(db));
    }
}

void SpectrogramMarks::paintHints(QPainter& painter) const
{
    const Document& document = m_workspace.session.document();
    for (const Hint& hint : document.hints()) {
        if (const QRectF box = boxOf({hint.samples, hint.lowHz, hint.highHz, {}}); !box.isEmpty()) {
            paintHint(painter, box, Theme::colourOf(*document.source(hint.source)), hint.kind);
        }
    }
}

void SpectrogramMarks::paintEvents(QPainter& painter) const
{
    const FrequencyAxis axis = m_workspace.view.axis();
    const QRectF area = m_plot.area();
    const QSizeF labelSize = painter.fontMetrics().size(0, "0.00") + QSize(4, 0);
    // Where each source's last label ends, so that its labels do not run into each other.
    std::map<SourceId, double> labelled;
    painter.setBrush(Qt::NoBrush);
    for (const Event& event : m_workspace.events.events()) {
        const QRectF whole(
            QPointF(m_plot.xPixel(event.startSeconds), m_plot.yPixel(axis.heightOf(event.highHz))),
            QPointF(m_plot.xPixel(event.endSeconds), m_plot.yPixel(axis.heightOf(event.lowHz))));
        const QRectF box = whole.adjusted(0, -3, 0, 3) & area.adjusted(-3, -3, 3, 3);
        if (box.isEmpty()) {
            continue;
        }
        const bool current = event == m_workspace.events.current();
        const QColor colour =
            current ? Qt::white
                    : Theme::colourOf(*m_workspace.session.document().source(event.source));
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

void SpectrogramMarks::paintRegions(QPainter& painter) const
{
    const Document& document = m_workspace.session.document();
    for (const Step* step : document.stack()) {
        if (step->area() != Area::wholeOf(*document.recording())) {
            painter.setPen(QPen(withAlpha(Qt::white, step == m_workspace.focus.step() ? 210 : 110),
                                1, Qt::DashLine));
            painter.drawRect(boxOf(step->area()).adjusted(0, 0, -1, -1));
        }
    }
}

void SpectrogramMarks::paintSelection(QPainter& painter, const Area& selection) const
{
    const QRectF box = boxOf(selection).adjusted(0, 0, -1, -1);
    painter.fillRect(box, withAlpha(Qt::white, 26));
    painter.setPen(Qt::white);
    painter.drawRect(box);
}

void SpectrogramMarks::paintStroke(QPainter& painter, const Stroke& stroke)
{
    for (const QRectF& box : stroke.boxes()) {
        paintHint(painter, box, Qt::white, HintKind::Mostly);
    }
}

void SpectrogramMarks::paintPlayhead(QPainter& painter, double seconds) const
{
    const QRect area = m_plot.area();
    // Zoomed far in, its pixel would not fit an int.
    const auto x = static_cast<int>(std::clamp(m_plot.xPixel(seconds), -9.0, m_plot.width() + 9.0));
    painter.fillRect(x - 1, area.top(), 3, area.height(), withAlpha(Qt::black, 110));
    painter.fillRect(x, area.top(), 1, area.height(), Qt::white);
}

} // namespace stemma
