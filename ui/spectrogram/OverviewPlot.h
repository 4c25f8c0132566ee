#pragma once

#include "ui/controls/Plot.h"
#include "ui/session/Workspace.h"

namespace stemma {

/// The waveform of the whole recording, with the part in view marked. Dragging moves the view.
class OverviewPlot : public Plot {
    Q_OBJECT

public:
    explicit OverviewPlot(Workspace& workspace);

protected:
    void layOut() override;
    void paintContent(QPainter& painter) override;
    void paintOverlay(QPainter& painter) override;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF stripOf(Span seconds) const;
    QRectF stripOf(SampleRange samples) const;

    Workspace& m_workspace;
    /// From the start of the view to where it was grabbed.
    double m_gripSeconds = 0;
};

} // namespace stemma
