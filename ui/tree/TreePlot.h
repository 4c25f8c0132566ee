#pragma once

#include "ui/tree/TreeDrawing.h"

namespace stemma {

/// The dendrogram of the region in focus, in which the user moves the cut, and selects and drags
/// branches.
class TreePlot : public Plot {
    Q_OBJECT

public:
    enum class Move { Up, Down, Left, Right };

    explicit TreePlot(Workspace& workspace);

    const TreeLayout& treeLayout() const { return m_drawing.layout(); }

    /// Selects the next branch that way.
    void walk(Move move);
    /// Folds the selected branch into one column, or unfolds it.
    void toggleFold();
    /// Unfolds everything, and zooms out.
    void showAll();
    void zoom(double factor);

signals:
    /// The selection is being dragged, and then let go, at a point on the screen.
    void dragged(QPoint point);
    void dropped(QPoint point);

protected:
    void layOut() override;
    void paintContent(QPainter& painter) override;
    void paintOverlay(QPainter& painter) override;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Grip { None, CutLine, Branch, Background };

    Span allColumns() const;
    void rearrange();
    void showColumns(Span columns);
    bool isOnCut(QPointF point) const;
    void hover(QPointF point);
    NodeId neighbour(NodeId node, Move move) const;
    void paintCut(QPainter& painter) const;

    Workspace& m_workspace;
    TreeDrawing m_drawing;
    std::set<NodeId> m_folded;
    Span m_columns;
    int m_arrangedHeight = 0;

    Grip m_grip = Grip::None;
    QPointF m_pressedAt;
    Span m_columnsWhenPressed;
    NodeId m_pressedNode = noNode;
    bool m_moved = false;
    int m_gesture = 0;
    std::optional<double> m_pointerColumn;
};

} // namespace stemma
