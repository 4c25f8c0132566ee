#include "ui/controls/Plot.h"

#include "core/io/files/AtomicFile.h"
#include "ui/session/Words.h"
#include "ui/style/Painting.h"
#include "ui/style/Theme.h"

#include <qcustomplot.h>

namespace stemma {
namespace {

class PaintedLayer : public QCPLayerable {
public:
    PaintedLayer(QCustomPlot* plot, const QString& layer, std::function<void(QPainter&)> paint)
        : QCPLayerable(plot, layer), m_paint(std::move(paint))
    {
    }

protected:
    void applyDefaultAntialiasingHint(QCPPainter* /*painter*/) const override {}
    void draw(QCPPainter* painter) override
    {
        painter->setFont(smallFont(mParentPlot->font()));
        m_paint(*painter);
    }

private:
    std::function<void(QPainter&)> m_paint;
};

void setAxis(QCPAxis* axis, Span span, const Ticks& ticks)
{
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    ticker->setTicks(ticks);
    axis->setTicker(ticker);
    axis->setRange(span.low, span.high);
}

} // namespace

Plot::Plot(const QString& name, const QMargins& margins)
    : m_plot(new QCustomPlot(this)), m_overlay(m_plot->layer("overlay")), m_margins(margins)
{
    setAccessibleName(name);
    setMouseTracking(true);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->setAttribute(Qt::WA_OpaquePaintEvent);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->axisRect()->setAutoMargins(QCP::msNone);
    m_plot->axisRect()->setMargins(margins);
    m_plot->axisRect()->setMinimumSize(1, 1);
    new PaintedLayer(m_plot, "main", [this](QPainter& painter) { paintContent(painter); });
    new PaintedLayer(m_plot, "overlay", [this](QPainter& painter) { paintOverlay(painter); });
    connect(m_plot, &QCustomPlot::beforeReplot, this, [this] { layOut(); });
    connect(&Theme::instance(), &Theme::changed, this, &Plot::followTheme);
    followTheme();
}

void Plot::saveAs(const QString& path)
{
    constexpr double scale = 2;
    drawNow();
    // QCustomPlot writes by name, and does not notice every failure.
    const QTemporaryDir folder;
    QFile picture(folder.filePath("picture"));
    const bool drawn = path.endsWith(".pdf", Qt::CaseInsensitive)
                           ? m_plot->savePdf(picture.fileName(), 0, 0, QCP::epNoCosmetic, "Stemma",
                                             accessibleName())
                           : m_plot->savePng(picture.fileName(), 0, 0, scale);
    if (!drawn || !picture.open(QIODevice::ReadOnly)) {
        throw FileError(toPath(path), "cannot be drawn in the temporary folder");
    }
    writeWhole(toPath(path), picture.readAll().toStdString());
}

double Plot::xPixel(double x) const
{
    return area().left() + (x - m_x.low) / m_x.size() * area().width();
}

double Plot::yPixel(double y) const
{
    return area().top() + (m_y.high - y) / m_y.size() * area().height();
}

double Plot::xAt(double pixel) const
{
    return m_x.low + (pixel - area().left()) / area().width() * m_x.size();
}

double Plot::yAt(double pixel) const
{
    return m_y.high - (pixel - area().top()) / area().height() * m_y.size();
}

void Plot::setAxes(Span x, const Ticks& xTicks, Span y, const Ticks& yTicks)
{
    m_x = x;
    m_y = y;
    setAxis(m_plot->xAxis, x, xTicks);
    setAxis(m_plot->yAxis, y, yTicks);
}

void Plot::redraw()
{
    if (!std::exchange(m_pending, true)) {
        QMetaObject::invokeMethod(this, &Plot::drawNow, Qt::QueuedConnection);
    }
}

void Plot::redrawOverlay()
{
    if (!m_pending && isVisible()) {
        m_overlay->replot();
    }
}

void Plot::drawNow()
{
    m_pending = false;
    if (isVisible()) {
        m_plot->replot(QCustomPlot::rpQueuedRefresh);
    }
}

void Plot::paintPlaceholder(QPainter& painter, const QString& text) const
{
    painter.setFont(font());
    painter.setPen(Theme::colours().quietText);
    painter.drawText(rect().marginsRemoved({16, 0, 16, 0}), Qt::AlignCenter | Qt::TextWordWrap,
                     text);
}

void Plot::resizeEvent(QResizeEvent* /*event*/)
{
    m_plot->setGeometry(rect());
}

void Plot::leaveEvent(QEvent* /*event*/)
{
    emit pointedAt({});
}

void Plot::followTheme()
{
    const Colours& colours = Theme::colours();
    m_plot->setBackground(colours.panel);
    for (QCPAxis* axis : {m_plot->xAxis, m_plot->yAxis}) {
        axis->grid()->setVisible(false);
        axis->setBasePen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickPen(QPen(colours.border));
        axis->setTickLength(0, 4);
        axis->setTickLabelPadding(2);
        axis->setTickLabelColor(colours.quietText);
        axis->setTickLabelFont(smallFont(font()));
    }
    redraw();
}

} // namespace stemma
