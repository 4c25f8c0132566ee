#pragma once

#include "ui/session/Workspace.h"

#include <QScrollArea>

class QComboBox;
class QPushButton;

namespace stemma {

class SettingsForm;

/// The preset, and the advanced settings folded under it. A preset, a distance or a linkage takes
/// effect at once; the settings that need a new fit wait for the button.
class AnalysisPanel : public QScrollArea {
    Q_OBJECT

public:
    AnalysisPanel(Workspace& workspace, QAction* analyse);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

private:
    void addPresets();
    void fitHeight();
    void showState();

    Workspace& m_workspace;
    QComboBox* m_presets;
    QPushButton* m_button;
    SettingsForm* m_form;
};

} // namespace stemma
