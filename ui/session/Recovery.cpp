#include "ui/session/Recovery.h"

#include "core/document/project/Project.h"
#include "core/io/files/Descriptor.h"
#include "ui/session/Words.h"

#include <QDir>
#include <QSysInfo>
#include <QUuid>

#include <cerrno>

namespace stemma {
namespace {

/// The copy of an hour takes seconds to write, and should not do so after each edit.
int delayMilliseconds(const Session& session)
{
    const double minutes = session.isOpen() ? session.recording().seconds() / 60 : 0;
    return static_cast<int>(1000 * std::clamp(minutes, 3.0, 120.0));
}

QDir folder()
{
    return Session::dataFolder() + "/recovery";
}

/// QLockFile removes a dead process's lock only under a flock, which some file systems lack.
bool isLeftWithoutFlock(const QLockFile& lock)
{
    qint64 process = 0;
    QString host;
    QString program;
    if (!lock.getLockInfo(&process, &host, &program) || host != QSysInfo::machineHostName() ||
        !QFileInfo::exists("/proc/self/exe")) {
        return false;
    }
    const QFileInfo running(QFileInfo(QString("/proc/%1/exe").arg(process)).symLinkTarget());
    // A process in another container holds its flock, though it is not to be seen from here.
    return !running.fileName().startsWith(program) &&
           (Descriptor(toPath(lock.fileName()), Descriptor::Mode::Change).tryLock() ||
            errno != EWOULDBLOCK);
}

std::unique_ptr<QLockFile> lockOf(const QString& path)
{
    auto lock = std::make_unique<QLockFile>(path + ".lock");
    // Stale only when its process has gone, however old it is.
    lock->setStaleLockTime(0);
    if (!lock->tryLock(0) && isLeftWithoutFlock(*lock)) {
        QFile::remove(lock->fileName());
        lock->tryLock(0);
    }
    return lock;
}

} // namespace

Recovery::Recovery(Session& session) : m_session(session)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Recovery::update);
    const auto schedule = [this] {
        // Not restarted by later edits, or steady work would never be saved.
        if (!m_timer.isActive()) {
            m_timer.start(delayMilliseconds(m_session));
        }
    };
    connect(&session.history(), &History::changed, this, schedule);
    connect(&session, &Session::opened, this, &Recovery::follow);
    connect(
        m_worker.get(), &Worker::failed, this,
        [this](const QString& message) {
            emit m_session.noticed(
                {Notice::Kind::Warning,
                 tr("Unsaved work is not protected from a crash. %1").arg(message)});
        },
        Qt::SingleShotConnection);
}

Recovery::~Recovery()
{
    // First, or a copy that is being written would appear after this.
    m_worker.reset();
    if (m_lock) {
        QFile::remove(m_path);
    }
}

QStringList Recovery::abandoned()
{
    QStringList paths;
    for (const QFileInfo& file :
         folder().entryInfoList({QString("*") + projectExtension}, QDir::Files, QDir::Time)) {
        if (lockOf(file.filePath())->isLocked()) {
            paths.append(file.filePath());
        }
    }
    return paths;
}

void Recovery::discard(const QString& path)
{
    if (const auto lock = lockOf(path); lock->isLocked()) {
        QFile::remove(path);
    }
}

void Recovery::follow(const QString& opened)
{
    // The copy that was opened becomes this window's own, so it stays until the work is saved.
    if (QFileInfo(opened).dir() == folder()) {
        use(opened);
        m_session.setProjectPath({});
        m_session.history().resetClean();
    }
}

void Recovery::use(const QString& path)
{
    if (m_lock && m_path != path) {
        QFile::remove(m_path);
    }
    m_lock.reset();
    folder().mkpath(".");
    m_path = path;
    m_lock = lockOf(path);
    if (m_lock->error() == QLockFile::LockFailedError) {
        m_lock.reset();
    }
}

void Recovery::update()
{
    if (m_session.history().isClean() && !m_lock) {
        return;
    }
    if (!m_lock) {
        use(folder().filePath(QUuid::createUuid().toString(QUuid::WithoutBraces) +
                              projectExtension));
    }
    const auto write = [path = m_path, clean = m_session.history().isClean(),
                        document = m_session.document()](const Progress&) {
        if (clean) {
            QFile::remove(path);
        } else {
            saveProject(document, toPath(path));
        }
    };
    m_worker->cancel();
    m_worker->run(write);
}

} // namespace stemma
