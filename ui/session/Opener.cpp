#include "ui/session/Opener.h"

#include "core/document/project/Project.h"
#include "core/dsp/Demo.h"
#include "core/output/export/Export.h"
#include "ui/session/ProjectStamp.h"
#include "ui/session/Words.h"

#include <QDeadlineTimer>
#include <QFileInfo>

namespace stemma {

Opener::Opener(Session& session, Analyser& analyser) : m_session(session), m_analyser(analyser)
{
    connect(&m_worker, &Worker::failed, &session, &Session::reportError);
    connect(&m_worker, &Worker::cancelled, this, &Opener::offerToReadAgain);
    connect(&analyser, &Analyser::postponed, this, &Opener::offerToReadAgain);
}

void Opener::open(const QString& path, const QString& recording, const std::vector<int>& tracks)
{
    // With a recording, this is the second try at the same request.
    if (recording.isEmpty()) {
        noteSettledWork();
    }
    read(path, recording, tracks);
}

void Opener::read(const QString& path, const QString& recording, const std::vector<int>& tracks)
{
    const QString absolute = QFileInfo(path).absoluteFilePath();
    const bool isProject = absolute.endsWith(projectExtension, Qt::CaseInsensitive);
    ++m_lastRequest;
    const auto work = [=, watcher = watcherOf(absolute)](const Progress& progress) {
        const QByteArray stamp = isProject ? stampOf(absolute) : QByteArray();
        Session::Reading reading{
            .path = absolute,
            .document = isProject
                            ? openProject(toPath(absolute), toPath(recording), progress)
                            : Document(readRecording(toPath(absolute), progress, watcher, tracks)),
            .isProject = isProject,
            .stamp = stamp};
        for (const Step& step : reading.document.steps()) {
            for (const RegionPtr& region :
                 std::set{step.analysed,
                          step.correction.refitted ? step.correction.refitted : step.analysed}) {
                reading.summaries.emplace(region, RegionSummary::of(*region));
            }
        }
        return reading;
    };
    const auto askForRecording = [this, absolute](const std::exception_ptr& failure) {
        try {
            std::rethrow_exception(failure);
        } catch (const RecordingNeeded& error) {
            emit recordingNeeded(absolute, QString::fromUtf8(error.what()));
        }
    };
    const auto take = [this, request = m_lastRequest](const Session::Reading& reading) {
        if (!wouldDropWork()) {
            finish(reading);
            return;
        }
        emit workInTheWay([this, request, reading] {
            if (request == m_lastRequest) {
                finish(reading);
            }
        });
    };
    m_worker.makeWay();
    m_worker.run(tr("Reading %1").arg(QFileInfo(path).fileName()), work, take, askForRecording);
}

void Opener::openDemo()
{
    noteSettledWork();
    ++m_lastRequest;
    // As a file, so that a project made of the demo is like any other.
    const auto write = [folder = toPath(Session::dataFolder())](const Progress& progress) {
        return exportOutputs(Document(synthesiseDemo().mixture),
                             {{"Marimba, bird and shaker", {1}}},
                             {folder, SampleFormat::Float, true}, progress);
    };
    m_worker.makeWay();
    m_worker.run(tr("Making the demo"), write,
                 [this](const ExportResult& written) { read(toText(written.paths.front())); });
}

void Opener::noteSettledWork()
{
    m_settled = m_session.isOpen() ? std::optional(m_session.document()) : std::nullopt;
}

bool Opener::wouldDropWork() const
{
    return !m_session.history().isClean() && m_settled != m_session.document();
}

ReadingWatcher Opener::watcherOf(const QString& path)
{
    constexpr std::chrono::milliseconds interval{250};
    return [this, path, interval, request = m_lastRequest, next = QDeadlineTimer(interval)](
               const Recording& recording, Index likelyLength) mutable {
        if (!next.hasExpired()) {
            return;
        }
        const auto showPart = [this, path, request, part = recording.soFar(likelyLength)] {
            if (request == m_lastRequest && m_worker.isBusy() && !wouldDropWork() &&
                (m_shownRequest == request || !m_worker.defers())) {
                show({.path = path, .document = Document(part), .isWhole = false});
            }
        };
        QMetaObject::invokeMethod(this, showPart, Qt::QueuedConnection);
        next.setRemainingTime(interval);
    };
}

void Opener::show(const Session::Reading& reading)
{
    m_shownPath = reading.path;
    m_settled.reset();
    const Recording& recording = *reading.document.recording();
    // A file that is read again may have been replaced meanwhile.
    if (std::exchange(m_shownRequest, m_lastRequest) == m_lastRequest &&
        recording.rateHz() == m_session.recording().rateHz() &&
        recording.channels() == m_session.recording().channels()) {
        m_session.grow(reading);
    } else {
        m_session.begin(reading);
    }
}

void Opener::finish(const Session::Reading& reading)
{
    show(reading);
    const Recording& recording = m_session.recording();
    for (const std::string& warning : recording.warnings()) {
        emit m_session.noticed({Notice::Kind::Warning, toText(recording.path().filename()) + ": " +
                                                           QString::fromStdString(warning)});
    }
    if (!m_analyser.resume() && !reading.isProject) {
        m_analyser.analyse(Area::wholeOf(recording));
    }
}

void Opener::offerToReadAgain()
{
    if (m_session.isOpen() && !m_session.isWhole() && !m_worker.isBusy()) {
        emit m_session.noticed(
            {Notice::Kind::Warning,
             tr("Only a part of this recording was read, so it cannot be separated."),
             tr("Read All of It"),
             [this] {
                 read(m_shownPath, {}, m_session.recording().origin().chosenTracks);
                 // It is the same file, so the view and the waiting selections stay.
                 m_shownRequest = m_lastRequest;
             },
             [this] { return !m_session.isWhole(); }});
    }
}

} // namespace stemma
