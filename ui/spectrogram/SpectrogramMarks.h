#pragma once

#include "ui/controls/Plot.h"
#include "ui/session/Workspace.h"
#include "ui/spectrogram/Stroke.h"

#include <QPainterPath>

namespace stemma {

/// The geometry and the painting of what lies over and beside the spectrogram's picture in a plot.
/// All of it needs an open session, and is in the place of the top lane.
class SpectrogramMarks {
public:
    SpectrogramMarks(const Plot& plot, const Workspace& workspace)
        : m_plot(plot), m_workspace(workspace)
    {
    }

    QRect lane() const;
    /// From one lane down to the next, in pixels.
    int lanePitch() const;
    /// Paints in each lane, as if that were the top one. It gives the lane's channel, unless one
    /// lane shows all.
    void inEachLane(QPainter& painter, const std::function<void(std::optional<int>)>& paint) const;

    /// In pixels. It ends just outside the axes, so that a clipped outline has no false edge.
    QRectF boxOf(const Area& area) const;

    /// On the right of the axes.
    void paintLegend(QPainter& painter, const Ramp& ramp, Exposure exposure) const;
    /// Hatched in the source's colour, and crossed where it is said to be silent. A repair gets
    /// just an outline.
    void paintHints(QPainter& painter, std::optional<int> channel) const;
    /// A bracket along the top for each, with its source and its decibels.
    void paintLocalGains(QPainter& painter, std::optional<int> channel) const;
    /// A box round each event in view, in its source's colour, with its score where there is room.
    /// While the review shows, its finds get those too.
    void paintEvents(QPainter& painter, std::optional<int> channel) const;
    /// Nothing while one region covers everything.
    void paintRegions(QPainter& painter, std::optional<int> channel) const;

    void paintSelection(QPainter& painter, const Shape& selection) const;
    static void paintStroke(QPainter& painter, const Stroke& stroke);
    void paintPlayhead(QPainter& painter, double seconds) const;

private:
    /// Its label is left out if it would start before `labelled`, which is where the last one ends.
    void paintEvent(QPainter& painter, const Event& event, const QColor& colour,
                    const QString& text, double& labelled) const;
    QPainterPath outlineOf(const Shape& shape) const;

    const Plot& m_plot;
    const Workspace& m_workspace;
};

} // namespace stemma
