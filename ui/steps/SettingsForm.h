#pragma once

#include "ui/session/Workspace.h"

#include <QWidget>

class QFormLayout;
class QSpinBox;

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
    template <typename Value>
    using Access = std::function<Value&(Settings&)>;

    void addSpectralRows();
    void addTreeRows();
    void addComponentRows();
    void addWindow();
    void addChannels();

    QSpinBox* addSpinBox(const char* name, const QString& label, const QString& tip, Limits limits,
                         const std::function<int(Settings)>& get,
                         const std::function<void(Settings&, int)>& set);
    void addNumber(const char* name, const QString& label, const QString& tip, Limits limits,
                   const Access<int>& access);
    template <typename Enum>
    void addChoice(const char* name, const QString& label, const QString& tip,
                   const QStringList& choices, const Access<Enum>& access);
    void addRow(const char* name, const QString& label, const QString& tip, QWidget* control);
    void showOnlyIf(const QStringList& names, const std::function<bool(const Settings&)>& applies);
    /// Calls `show` now, and whenever the settings or the channels change.
    void follow(const std::function<void(Settings)>& show);
    void change(const std::function<void(Settings&)>& edit);

    Workspace& m_workspace;
    QFormLayout* m_form;
};

} // namespace stemma
