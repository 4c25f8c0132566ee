#include "ui/session/Saver.h"

#include "core/output/export/CleanedCopy.h"
#include "core/output/export/Matrices.h"
#include "core/refine/pointing/Learning.h"
#include "ui/session/ProjectStamp.h"
#include "ui/session/Words.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QUrl>

#include <cmath>

namespace stemma {

Saver::Saver(Session& session, Analyser& analyser) : m_session(session), m_analyser(analyser)
{
    connect(&m_worker, &Worker::failed, &session, &Session::reportError);
    connect(&analyser.worker(), &Worker::busyChanged, this, &Saver::saveWaiting);
    connect(&session, &Session::opened, this, [this] { m_hasSaved = false; });
}

void Saver::saveProject(const QString& path, const std::function<void()>& then)
{
    const bool isOwn = QFileInfo(path) == QFileInfo(m_session.projectPath());
    m_waiting.push_back({path, isOwn ? std::optional(m_session.projectStamp()) : std::nullopt, then,
                         m_session.document().recording()});
    saveWaiting();
}

void Saver::saveNewProject(const QString& path, const std::function<void()>& then)
{
    m_waiting.push_back({path, QByteArray(), then, m_session.document().recording()});
    saveWaiting();
}

bool Saver::isSavedWorkReplaced() const
{
    const QByteArray stamp = m_hasSaved ? stampOf(m_session.projectPath()) : QByteArray();
    return !stamp.isEmpty() && stamp != m_session.projectStamp() && !m_worker.isBusy();
}

void Saver::saveWaiting()
{
    if (m_waiting.empty() || m_analyser.owesHints()) {
        return;
    }
    for (const Request& request : std::exchange(m_waiting, {})) {
        if (request.recording == m_session.document().recording()) {
            save(request);
        }
    }
}

void Saver::save(const Request& request)
{
    const Document& document = m_session.document();
    const auto write = [this, document, path = request.path,
                        expected = request.expected](const Progress&) {
        m_lastWritten = saveProjectIf(document, path, [&](const QByteArray& found) {
            return !expected || found.isEmpty() || found == expected || found == m_lastWritten;
        });
        return m_lastWritten;
    };
    const auto take = [this, request, saved = document](const QByteArray& stamp) {
        if (saved.recording() != m_session.document().recording()) {
            return;
        }
        m_hasSaved = true;
        m_session.setProjectPath(request.path, stamp);
        if (saved != m_session.document()) {
            m_session.history().resetClean();
            return;
        }
        m_session.history().setClean();
        if (request.then) {
            request.then();
        }
    };
    const auto giveWay = [this, request](const std::exception_ptr& failure) {
        try {
            std::rethrow_exception(failure);
        } catch (const FileExists&) {
            if (request.recording != m_session.document().recording()) {
                throw;
            }
            m_session.history().resetClean();
            emit projectInTheWay(request.path, request.then);
        }
    };
    m_worker.run(tr("Saving"), write, take, giveWay);
}

void Saver::exportSound(const std::function<ExportResult(const Progress&)>& write)
{
    m_worker.run(tr("Exporting"), write, [this](const ExportResult& result) {
        const std::filesystem::path& first = result.paths.front();
        QString text = result.paths.size() == 1 ? tr("Exported %1.").arg(toText(first))
                                                : tr("Exported %1 files to %2.")
                                                      .arg(result.paths.size())
                                                      .arg(toText(first.parent_path()));
        if (result.gain < 1) {
            text += " " + tr("The level is changed by %1, so that nothing clips.")
                              .arg(Words::decibels(20 * std::log10(result.gain), 2));
        }
        announce(result.gain < 1 ? Notice::Kind::Warning : Notice::Kind::Hint, text, first);
    });
}

void Saver::saveCleanedCopy(const Gains& gains, const QString& path)
{
    const auto write = [gains, path, document = m_session.document()](const Progress& progress) {
        return stemma::saveCleanedCopy(document, gains, toPath(path), true, progress);
    };
    m_worker.run(tr("Saving a cleaned copy"), write, [this, path](const CleanedCopy& copy) {
        QStringList flaws;
        for (const std::string& warning : copy.warnings) {
            flaws << QString::fromStdString(warning);
        }
        if (copy.clippedSamples > 0) {
            flaws << tr("%1 samples clipped. Lower the gains and save again to avoid that")
                         .arg(copy.clippedSamples);
        }
        if (flaws.isEmpty()) {
            announce(Notice::Kind::Hint, tr("Saved %1.").arg(path), toPath(path));
        } else {
            announce(Notice::Kind::Warning,
                     tr("Saved %1, but %2.").arg(path, flaws.join(tr(", and "))), toPath(path));
        }
    });
}

void Saver::saveSound(SourceId id, const QString& path)
{
    const auto write = [id, file = toPath(path),
                        document = m_session.document()](const Progress& progress) {
        saveSourceAsSound(document, id, file, progress);
        return file;
    };
    m_worker.run(tr("Saving the sound"), write, [this](const std::filesystem::path& file) {
        announce(Notice::Kind::Hint, tr("Saved %1.").arg(toText(file)), file);
    });
}

void Saver::exportMatrices(const Step& step, const QString& path)
{
    const auto write = [file = toPath(path), document = m_session.document(),
                        step](const Progress&) {
        stemma::exportMatrices(document, step, file, true);
        return file;
    };
    m_worker.run(tr("Exporting"), write, [this](const std::filesystem::path& file) {
        announce(Notice::Kind::Hint, tr("Exported %1.").arg(toText(file)), file);
    });
}

void Saver::announce(Notice::Kind kind, const QString& text, const std::filesystem::path& file)
{
    const QUrl folder = QUrl::fromLocalFile(toText(file.parent_path()));
    emit m_session.noticed({kind, text, tr("Show Folder"),
                            [folder] { QDesktopServices::openUrl(folder); },
                            m_session.untilEdited()});
}

} // namespace stemma
