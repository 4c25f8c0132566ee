#pragma once

#include "ui/session/Workspace.h"

#include <QWidget>

namespace stemma {

/// In the corner of each lane: its channel's name, which says whether steps are made on it, and its
/// solo.
class LaneLabels : public QObject {
    Q_OBJECT

public:
    LaneLabels(Workspace& workspace, QWidget& plot);

    /// From the top lane's corner, so many pixels apart.
    void place(QPoint corner, int pitch);

private:
    QWidget* labelOf(int channel);

    Workspace& m_workspace;
    QWidget& m_plot;
    QList<QWidget*> m_labels;
};

} // namespace stemma
