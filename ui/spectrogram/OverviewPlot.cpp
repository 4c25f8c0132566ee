#include "ui/spectrogram/OverviewPlot.h"

#include "ui/session/Words.h"
#include "ui/spectrogram/SpectrogramPlot.h"
#include "ui/style/Painting.h"
#include "ui/style/Theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace stemma {

OverviewPlot::OverviewPlot(Workspace& workspace)
    : Plot(tr("Waveform"), {labelWidth, 1, SpectrogramPlot::legendWidth, 3}), m_workspace(workspace)
{
    setObjectName("overview");
    setToolTip(
        tr("The whole recording. Zoom in on the spectrogram, then drag here to move along."));
    setFixedHeight(36);
    const auto overlayChanged = [this] { redrawOverlay(); };
    connect(&workspace.session, &Session::regionsChanged, this, [this] { redraw(); });
    connect(&workspace.view, &View::moved, this, overlayChanged);
    connect(&workspace.focus, &Focus::areaChanged, this, overlayChanged);
    connect(&workspace.player, &Player::moved, this, overlayChanged);
}

void OverviewPlot::layOut()
{
    setAxes(m_workspace.view.wholeTime(), {}, {}, {});
}

void OverviewPlot::paintContent(QPainter& painter)
{
    if (!m_workspace.session.isOpen()) {
        return;
    }
    const Document& document = m_workspace.session.document();
    const Recording& recording = *document.recording();
    const Index columns = std::max(1L, std::lround(area().width() * devicePixelRatioF()));
    std::vector<double> peaks;
    for (Index column = 0; column < columns; ++column) {
        const SampleRange samples{recording.length() * column / columns,
                                  recording.length() * (column + 1) / columns + 1};
        peaks.push_back(recording.overview().over(samples).peak /
                        std::max(recording.peak(), 1e-30F));
    }
    painter.fillRect(area(), Theme::colours().control);
    drawEnvelope(painter, QRectF(area()).adjusted(0, 2, 0, -2), peaks, Theme::colours().quietText,
                 true);
    for (const Step* step : document.stack()) {
        if (step->area() != Area::wholeOf(recording)) {
            QRectF mark = stripOf(step->area().samples);
            mark.setTop(mark.bottom() - 3);
            painter.fillRect(mark, Theme::colours().warning);
        }
    }
}

void OverviewPlot::paintOverlay(QPainter& painter)
{
    if (!m_workspace.session.isOpen()) {
        return;
    }
    const Colours& colours = Theme::colours();
    if (const auto& selection = m_workspace.focus.area()) {
        painter.fillRect(stripOf(selection->samples), withAlpha(colours.text, 55));
    }
    if (m_workspace.view.time() != m_workspace.view.wholeTime()) {
        painter.setPen(colours.accent);
        painter.setBrush(withAlpha(colours.accent, 45));
        painter.drawRect(stripOf(m_workspace.view.time()).adjusted(0, 0, -1, -1));
    }
    const double seconds = m_workspace.player.positionSeconds();
    QRectF playhead = stripOf(Span{seconds, seconds});
    playhead.setWidth(1);
    painter.fillRect(playhead, colours.text);
}

QRectF OverviewPlot::stripOf(Span seconds) const
{
    const double left = xPixel(seconds.low);
    return {left, static_cast<double>(area().top()), std::max(3.0, xPixel(seconds.high) - left),
            static_cast<double>(area().height())};
}

QRectF OverviewPlot::stripOf(SampleRange samples) const
{
    return stripOf(m_workspace.view.secondsOf(samples));
}

void OverviewPlot::mousePressEvent(QMouseEvent* event)
{
    const Span time = m_workspace.view.time();
    const double seconds = xAt(event->position().x());
    m_gripSeconds =
        seconds >= time.low && seconds <= time.high ? seconds - time.low : time.size() / 2;
    mouseMoveEvent(event);
}

void OverviewPlot::mouseMoveEvent(QMouseEvent* event)
{
    View& view = m_workspace.view;
    const double seconds = std::clamp(xAt(event->position().x()), 0.0, view.wholeTime().high);
    emit pointedAt(Words::time(seconds));
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        return;
    }
    // With everything in view there is nowhere to move to, and the strip works as a seek bar.
    if (view.time() == view.wholeTime()) {
        m_workspace.player.seek(std::llround(seconds * m_workspace.session.recording().rateHz()));
    } else {
        view.show(view.time().shifted(seconds - m_gripSeconds - view.time().low), view.heights());
    }
}

} // namespace stemma
