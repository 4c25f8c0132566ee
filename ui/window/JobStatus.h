#pragma once

#include "ui/session/Workspace.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace stemma {

/// The running job's progress, time left and Cancel; or else what the recording is.
class JobStatus : public QWidget {
    Q_OBJECT

public:
    explicit JobStatus(Workspace& workspace);

private:
    Worker* shownWorker() const;
    void refresh();

    Workspace& m_workspace;
    QTimer m_timer;
    QLabel* m_text;
    QProgressBar* m_bar;
    QPushButton* m_cancel;
};

} // namespace stemma
