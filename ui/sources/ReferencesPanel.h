#pragma once

#include "ui/controls/Commands.h"

#include <QFrame>

class QComboBox;
class QLabel;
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
    void showLegend();
    void audition(IdealMask kind);

    Workspace& m_workspace;
    QComboBox* m_measure;
    QTreeWidget* m_table;
    QLabel* m_legend;
};

} // namespace stemma
