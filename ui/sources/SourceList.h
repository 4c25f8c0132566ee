#pragma once

#include "ui/sources/SourceDelegate.h"

#include <QListView>
#include <QPointer>

class QLabel;

namespace stemma {

class Commands;

/// The sources, each with its solo, mute and gain. Branches are dropped onto it.
class SourceList : public QListView {
    Q_OBJECT

public:
    explicit SourceList(Workspace& workspace);

    /// Starts typing a new name.
    void rename(SourceId id);
    void typeGain(SourceId id);
    /// The selected branches are over, or let go at, a point on the screen. Letting go under the
    /// last row makes a new source.
    void dragOver(QPoint point);
    void drop(QPoint point);

    SourceRow rowOf(SourceId id) const { return SourceRow(visualRect(m_model.indexOf(id))); }
    QSize sizeHint() const override { return {300, 2000}; }

protected:
    void selectionChanged(const QItemSelection& selected,
                          const QItemSelection& deselected) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct GainDrag {
        SourceId id;
        int gesture;
    };

    void showRegion();
    void showSelection();
    /// The source that a drop there would go into; an unused id for a new one.
    std::optional<SourceId> targetAt(QPoint screenPoint) const;

    Workspace& m_workspace;
    SourceModel m_model;
    SourceDelegate m_delegate;
    bool m_showingSelection = false;
    bool m_pressedControl = false;
    std::optional<GainDrag> m_gainDrag;
    /// Where a row was taken hold of, to be dragged out.
    std::optional<QPoint> m_grip;
    QPointer<QLabel> m_chip;
};

/// The list over its buttons and the loudness.
QWidget* sourcesPanel(SourceList* list, const LoudnessMeter& loudness, const Commands& commands);

} // namespace stemma
