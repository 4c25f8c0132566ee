#pragma once

#include "core/io/audio/AudioReader.h"
#include "ui/session/Analyser.h"

namespace stemma {

/// Reads a recording or a project into the session. A long recording is shown while it is read.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(Session& session, Analyser& analyser);

    Worker& worker() { return m_worker; }

    /// Opens a recording and analyses it, or opens a project. What is open stays if that fails
    /// before any of it is shown. `recording` says where a project's recording is now.
    /// The caller has settled any unsaved work; for work that is done meanwhile, see
    /// workInTheWay().
    void open(const QString& path, const QString& recording = {},
              const std::vector<int>& tracks = {});
    void openDemo();

signals:
    /// A project was not opened, since its recording has moved or changed.
    void recordingNeeded(const QString& project, const QString& reason);
    /// A file has been read, but what is open has been edited meanwhile. It stays until `proceed`
    /// is called.
    void workInTheWay(const std::function<void()>& proceed);

private:
    void read(const QString& path, const QString& recording = {},
              const std::vector<int>& tracks = {});
    void noteSettledWork();
    /// Whether showing the file that is being read would drop work that the user has not given up.
    bool wouldDropWork() const;
    /// Shows what has been read, a few times a second.
    ReadingWatcher watcherOf(const QString& path);
    void show(const Session::Reading& reading);
    void finish(const Session::Reading& reading);
    void offerToReadAgain();

    Session& m_session;
    Analyser& m_analyser;
    /// Each file that is asked for has a new number.
    int m_lastRequest = 0;
    int m_shownRequest = 0;
    QString m_shownPath;
    /// What was open when the file was asked for.
    std::optional<Document> m_settled;
    Worker m_worker;
};

} // namespace stemma
