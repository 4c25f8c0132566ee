#pragma once

#include "ui/controls/Plot.h"
#include "ui/session/Workspace.h"
#include "ui/spectrogram/Stroke.h"

namespace stemma {

/// The geometry and the painting of what lies over and beside the spectrogram's picture in a plot.
/// All of it needs an open session.
class SpectrogramMarks {
public:
    SpectrogramMarks(const Plot& plot, const Workspace& workspace)
        : m_plot(plot), m_workspace(workspace)
    {
    }

    /// In pixels. It ends just outside the axes, so that a clipped outline has no false edge.
    QRectF boxOf(const Area& area) const;

    /// On the right of the axes.
    void paintLegend(QPainter& painter, const Ramp& ramp) const;
    /// Hatched in the source's colour, and crossed where it is said to be silent.
    void paintHints(QPainter& painter) const;
    /// A box round each event in view, in its source's colour, with its score where there is room.
    void paintEvents(QPainter& painter) const;
    /// Nothing while one region covers everything.
    void paintRegions(QPainter& painter) const;

    void paintSelection(QPainter& painter, const Area& selection) const;
    static void paintStroke(QPainter& painter, const Stroke& stroke);
    void paintPlayhead(QPainter& painter, double seconds) const;

private:
    const Plot& m_plot;
    const Workspace& m_workspace;
};

} // namespace stemma
