#pragma once

#include "ui/session/View.h"

#include <QMap>
#include <QWidget>

class QCPLayer;
class QCustomPlot;

namespace stemma {

/// Labels, by their place on an axis.
using Ticks = QMap<double, QString>;

/// A plot with axes, which its subclass fills by painting. QCustomPlot draws the axes, buffers the
/// layers and saves pictures; only this class includes it, since it is slow to compile.
class Plot : public QWidget {
    Q_OBJECT

public:
    /// As PDF if the name says so, or else as PNG. Throws FileError.
    void saveAs(const QString& path);

    /// The part of the widget inside the axes.
    QRect area() const { return rect().marginsRemoved(m_margins); }
    double xPixel(double x) const;
    double yPixel(double y) const;
    double xAt(double pixel) const;
    double yAt(double pixel) const;

signals:
    /// What the pointer is on, in words; empty when it leaves.
    void pointedAt(const QString& text);

protected:
    /// Room for the labels on the left, so that plots above one another line up.
    static constexpr int labelWidth = 58;

    Plot(const QString& name, const QMargins& margins);

    virtual void paintContent(QPainter& painter) = 0;
    /// What moves often, such as the playhead. Redrawing it leaves the content's buffer alone.
    virtual void paintOverlay(QPainter& /*painter*/) {}
    /// Sets the axes and whatever else depends on the size. It runs before every redraw().
    virtual void layOut() = 0;

    void setAxes(Span x, const Ticks& xTicks, Span y, const Ticks& yTicks);
    /// However often it is called, it draws once, when control returns to the event loop.
    void redraw();
    void redrawOverlay();
    /// Says why the plot is empty.
    void paintPlaceholder(QPainter& painter, const QString& text) const;

    void resizeEvent(QResizeEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void followTheme();
    void drawNow();

    QCustomPlot* m_plot;
    QCPLayer* m_overlay;
    QMargins m_margins;
    Span m_x;
    Span m_y;
    bool m_pending = false;
};

} // namespace stemma
