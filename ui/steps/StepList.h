#pragma once

#include "ui/session/Workspace.h"

#include <QTreeWidget>

namespace stemma {

class Commands;

/// The document's steps from the lowest, each with a switch, and under each its hints.
class StepList : public QTreeWidget {
    Q_OBJECT

public:
    explicit StepList(Workspace& workspace);

    /// The list over its buttons.
    QWidget* panel(const Commands& commands);
    /// As high as its rows, within bounds.
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

private:
    void showSteps();
    void showChoice();
    void choose(const QTreeWidgetItem* row);
    void flip(const QTreeWidgetItem* row);

    Workspace& m_workspace;
    bool m_isShowing = false;
};

} // namespace stemma
