#pragma once

#include "ui/session/BatchRun.h"
#include "ui/session/Workspace.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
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
    /// Makes it a search of one folder, for a sound that the user can name.
    void lookFor(const SavedSound& sound, const QString& folder);
    /// The dialog is accepted when the user wants to review what is in this folder.
    const QString& results() const { return m_results; }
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
    QPushButton* m_review;
    QFormLayout* m_form = nullptr;
    QString m_results;
    QList<QWidget*> m_idleOnly;
    std::vector<SavedSound> m_sounds;
    QString m_error;
};

} // namespace stemma
