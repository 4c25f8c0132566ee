#pragma once

#include "ui/session/BatchRun.h"
#include "ui/session/Workspace.h"

#include <QDialog>

class QComboBox;
class QLabel;

namespace stemma {

class OutputFields;

/// Separates many recordings with the window's settings, and shows how each goes.
class BatchDialog : public QDialog {
    Q_OBJECT

public:
    BatchDialog(Workspace& workspace, QWidget* parent);

    BatchRun& run() { return m_run; }
    void add(const QStringList& paths);
    void reject() override;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QWidget* makeChoices();
    QWidget* makeSoundChooser();
    QLayout* makeAdders();
    void start();
    void showState();

    Workspace& m_workspace;
    BatchRun m_run;
    QComboBox* m_content;
    QComboBox* m_existing;
    OutputFields* m_output = nullptr;
    QLabel* m_status;
    QPushButton* m_start;
    QList<QWidget*> m_idleOnly;
    std::vector<SavedSound> m_sounds;
    QString m_error;
};

} // namespace stemma
