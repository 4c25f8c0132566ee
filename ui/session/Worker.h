#pragma once

#include "core/base/Progress.h"

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <deque>
#include <functional>
#include <memory>

namespace stemma {

/// Runs jobs off the GUI thread, one at a time. A job computes a value from what it captured, and
/// hands it to the GUI thread unless it was cancelled. Destroying the worker cancels and waits.
/// All calls and signals are on the GUI thread.
class Worker : public QObject {
    Q_OBJECT

public:
    /// Rethrows what it does not deal with, which is then reported through failed().
    using Rescue = std::function<void(const std::exception_ptr&)>;

    Worker();
    ~Worker() override;

    /// Runs `work(progress)` after the jobs before it, and then `done(value)` on the GUI thread.
    template <typename Work, typename Done>
    void run(const QString& title, Work work, Done done, Rescue rescue = std::rethrow_exception)
    {
        auto task = [work = std::move(work),
                     done = std::move(done)](const Progress& progress) mutable -> Completion {
            return [done = std::move(done), value = work(progress)] { done(value); };
        };
        start(title, std::move(task), std::move(rescue));
    }

    /// For a job with no title and no value.
    void run(const std::function<void(const Progress&)>& work);

    /// A finished job waits while this holds, so that its value does not cut into a gesture.
    void deferWhile(const std::function<bool()>& condition) { m_defers = condition; }
    bool defers() const { return m_defers(); }

    /// Voids every job so far. It does not wait for the running one to notice.
    void cancel();
    /// The same with no signal, for a caller that starts another job in their place.
    void makeWay();

    bool isBusy() const { return !m_jobs.empty(); }
    /// These three describe the first job, and need isBusy().
    QString title() const { return m_jobs.front()->title; }
    double fraction() const { return m_jobs.front()->fraction; }
    double elapsedSeconds() const
    {
        return static_cast<double>(m_jobs.front()->clock.elapsed()) / 1000;
    }

signals:
    void busyChanged();
    void cancelled();
    void failed(const QString& message);

private:
    using Completion = std::move_only_function<void()>;
    using Task = std::move_only_function<Completion(const Progress&)>;

    struct Job {
        QString title;
        QElapsedTimer clock;
        std::atomic<double> fraction = 0;
        std::atomic<bool> cancelled = false;
        /// The worker's thread takes the task, and leaves the completion.
        Task task;
        Completion completion;
    };

    void start(const QString& title, Task task, Rescue rescue);
    void finish(const std::shared_ptr<Job>& job);

    std::deque<std::shared_ptr<Job>> m_jobs;
    std::function<bool()> m_defers = [] { return false; };
    QThreadPool m_pool;
};

} // namespace stemma
