#include "ui/session/Worker.h"

#include "core/base/Parallel.h"

#include <QTimer>

namespace stemma {

Worker::Worker()
{
    m_pool.setMaxThreadCount(1);
}

Worker::~Worker()
{
    makeWay();
    m_pool.waitForDone();
}

void Worker::run(const std::function<void(const Progress&)>& work)
{
    const auto job = [work](const Progress& progress) -> Completion {
        work(progress);
        return [] {};
    };
    start({}, job, std::rethrow_exception);
}

void Worker::cancel()
{
    makeWay();
    emit cancelled();
    emit busyChanged();
}

void Worker::makeWay()
{
    for (const auto& job : m_jobs) {
        job->cancelled = true;
    }
    m_jobs.clear();
}

void Worker::start(const QString& title, Task task, Rescue rescue)
{
    const auto job = std::make_shared<Job>();
    job->title = title;
    job->task = std::move(task);
    job->clock.start();
    m_jobs.push_back(job);
    m_pool.start([this, job, rescue = std::move(rescue)] {
        giveWayToInteraction();
        const Progress progress([&job](double fraction) {
            job->fraction = fraction;
            return !job->cancelled;
        });
        try {
            progress.report(0);
            job->completion = std::exchange(job->task, {})(progress);
        } catch (...) {
            job->completion = [rescue, failure = std::current_exception()] { rescue(failure); };
        }
        QMetaObject::invokeMethod(this, [this, job] { finish(job); }, Qt::QueuedConnection);
    });
    emit busyChanged();
}

void Worker::finish(const std::shared_ptr<Job>& job)
{
    if (job->cancelled) {
        return;
    }
    if (m_defers()) {
        QTimer::singleShot(50, this, [this, job] { finish(job); });
        return;
    }
    std::erase(m_jobs, job);
    try {
        std::exchange(job->completion, {})();
    } catch (const std::bad_alloc&) {
        emit failed(tr("There is not enough memory for this."));
    } catch (const std::exception& error) {
        emit failed(QString::fromUtf8(error.what()));
    }
    emit busyChanged();
}

} // namespace stemma
