#pragma once

#include "ui/window/Commands.h"

#include <QFrame>

class QComboBox;
class QTreeWidget;

namespace stemma {

/// For each true source: the improvement that the sources give now, beside the two ceilings.
class ReferencesPanel : public QFrame {
    Q_OBJECT

public:
    ReferencesPanel(Workspace& workspace, const Commands& commands);

private:
    void showTracks();
    void showScores();
    void audition(IdealMask kind);

    Workspace& m_workspace;
    QComboBox* m_measure;
    QTreeWidget* m_table;
};

} // namespace stemma
