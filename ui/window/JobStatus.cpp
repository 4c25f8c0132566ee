#include "ui/window/JobStatus.h"

#include "ui/controls/Controls.h"
#include "ui/session/Words.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace stemma {

JobStatus::JobStatus(Workspace& workspace)
    : m_workspace(workspace), m_text(plainLabel({})), m_bar(new QProgressBar),
      m_cancel(withRole(new QPushButton(tr("Cancel")), "link"))
{
    m_bar->setAccessibleName(tr("Progress"));
    m_bar->setRange(0, 1000);
    m_bar->setTextVisible(false);
    m_bar->setFixedWidth(150);
    m_cancel->setObjectName("cancel");
    m_cancel->setFocusPolicy(Qt::TabFocus);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(0, 0, 8, 0);
    line->addWidget(m_text);
    line->addWidget(m_bar);
    line->addWidget(m_cancel);
    // The same height with and without the button, so that the plots hold still.
    m_cancel->ensurePolished();
    setFixedHeight(m_cancel->sizeHint().height());

    connect(m_cancel, &QPushButton::clicked, this, [this] { shownWorker()->cancel(); });
    connect(&m_timer, &QTimer::timeout, this, &JobStatus::refresh);
    connect(&workspace.player, &Player::devicesChanged, this, &JobStatus::refresh);
    for (const Worker* worker : workspace.workers()) {
        connect(worker, &Worker::busyChanged, this, &JobStatus::refresh);
    }
    refresh();
}

Worker* JobStatus::shownWorker() const
{
    const QList<Worker*> workers = m_workspace.workers();
    const auto busy = std::ranges::find_if(workers, &Worker::isBusy);
    return busy == workers.end() ? nullptr : *busy;
}

void JobStatus::refresh()
{
    const Worker* worker = shownWorker();
    m_bar->setVisible(worker != nullptr);
    m_cancel->setVisible(worker != nullptr);
    if (worker == nullptr) {
        m_timer.stop();
        const QString shape = m_workspace.session.isOpen()
                                  ? Words::shape(m_workspace.session.recording())
                                  : QString();
        m_text->setText(m_workspace.player.lacksDevice() ? tr("No sound output   ·   %1").arg(shape)
                                                         : shape);
        return;
    }
    m_timer.start(100);
    const double done = worker->fraction();
    const double elapsed = worker->elapsedSeconds();
    m_bar->setValue(static_cast<int>(done * m_bar->maximum()));
    // An estimate any earlier would only jump about.
    m_text->setText(
        elapsed < 0.5 || done < 0.01
            ? tr("%1…").arg(worker->title())
            : tr("%1… %2 left")
                  .arg(worker->title(), Words::time(std::ceil(elapsed * (1 - done) / done), 0)));
}

} // namespace stemma
