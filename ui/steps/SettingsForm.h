#pragma once

#include "core/methods/SettingTable.h"
#include "ui/session/Workspace.h"

#include <QWidget>

class QFormLayout;

namespace stemma {

/// A row for each of the analyser's settings that applies to the chosen method and the recording.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    explicit SettingsForm(Workspace& workspace);

signals:
    /// The user changed only how the tree is built, which needs no new fit.
    void treeSettingsEdited();

private:
    QWidget* choiceBox(const Setting& setting);
    QWidget* numberBox(const Setting& setting);
    QWidget* windowBox();
    void addChannels();

    void addRow(const QString& name, const QString& label, const QString& tip, QWidget* control);
    /// Calls `show` now, and whenever the settings or the channels change.
    void follow(const std::function<void(Settings)>& show);
    void change(const std::function<void(Settings&)>& edit);

    Workspace& m_workspace;
    QFormLayout* m_form;
};

} // namespace stemma
