#pragma once

#include "core/output/export/Export.h"
#include "ui/session/Analyser.h"

namespace stemma {

/// Writes the files that the user asks for, in turn, and says how each went. Every job holds the
/// document as it was when asked, so editing or opening another meanwhile is safe.
class Saver : public QObject {
    Q_OBJECT

public:
    Saver(Session& session, Analyser& analyser);

    Worker& worker() { return m_worker; }

    /// Calls `then` once the project is safe on disk. It waits for hints to take effect, and never
    /// replaces the session's own project if that has changed on disk: see projectInTheWay().
    void saveProject(const QString& path, const std::function<void()>& then = {});
    /// The same, but it replaces no file at all.
    void saveNewProject(const QString& path, const std::function<void()>& then = {});
    /// Whether another window or program has written over what this one saved.
    bool isSavedWorkReplaced() const;
    /// Runs any export of sound files.
    void exportSound(const std::function<ExportResult(const Progress&)>& write);
    void saveCleanedCopy(const Gains& gains, const QString& path);
    void saveSound(SourceId id, const QString& path);
    void exportMatrices(const Step& step, const QString& path);

signals:
    /// Nothing was saved, since that would have replaced the work of another window or program.
    void projectInTheWay(const QString& path, const std::function<void()>& then);

private:
    struct Request {
        QString path;
        /// The stamp of the file that it may replace, unless it may replace any.
        std::optional<QByteArray> expected;
        std::function<void()> then;
        RecordingPtr recording;
    };

    void saveWaiting();
    void save(const Request& request);
    void announce(Notice::Kind kind, const QString& text, const std::filesystem::path& file);

    Session& m_session;
    const Analyser& m_analyser;
    std::vector<Request> m_waiting;
    bool m_hasSaved = false;
    /// Only for the worker's thread: a save may be asked for before the last is known to be done.
    QByteArray m_lastWritten;
    Worker m_worker;
};

} // namespace stemma
