#pragma once

#include "ui/spectrogram/LaneLabels.h"
#include "ui/spectrogram/SpectrogramMarks.h"
#include "ui/spectrogram/SpectrogramPicture.h"

namespace stemma {

/// The spectrogram, in which the user zooms, selects and draws hints.
class SpectrogramPlot : public Plot {
    Q_OBJECT

public:
    /// Room for the legend on the right.
    static constexpr int legendWidth = 54;

    explicit SpectrogramPlot(Workspace& workspace);

    SpectrogramPicture& picture() { return m_picture; }
    /// Around the pointer if it is over the plot, or else around the middle.
    void zoom(double factor, Qt::Orientation orientation);
    /// Shows a widget beside where the selection was let go, while there is one.
    void attachToSelection(QWidget* widget);

protected:
    void layOut() override;
    void paintContent(QPainter& painter) override;
    void paintOverlay(QPainter& painter) override;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Drag {
        QPointF from;
        Tool tool;
        Span time;
        Span heights;
        int laneOffset; ///< From the top lane down to the one that it began in.
        bool moved = false;
    };

    int laneAt(QPointF point) const;
    /// The same place in the top lane.
    QPointF inTopLane(QPointF point) const;
    double sampleAt(double pixel) const;
    double hzAt(double pixel) const;
    std::optional<Area> areaBetween(QPointF from, QPointF to, Tool tool) const;
    void finishStroke(const Stroke& stroke, Tool tool, HintKind said);
    void placeSelectionWidget();
    void followPlayhead();
    void click(QPointF point, Qt::KeyboardModifiers modifiers);
    QString describe(QPointF pointer) const;

    Workspace& m_workspace;
    SpectrogramPicture m_picture;
    SpectrogramMarks m_marks;
    LaneLabels m_laneLabels;
    std::optional<Drag> m_drag;
    /// What a drag has covered so far. It becomes the selection when the drag ends.
    std::optional<Area> m_dragged;
    std::optional<Stroke> m_stroke;
    std::optional<QPointF> m_pointer;
    /// The lane that the selection was made in, as in a Drag.
    int m_selectionOffset = 0;
    QWidget* m_selectionWidget = nullptr;
    double m_playheadSeconds = 0;
};

} // namespace stemma
