#include "ui/window/Files.h"

#include "core/document/Names.h"
#include "core/document/project/Project.h"
#include "core/io/files/FileNames.h"
#include "core/io/video/VideoWriter.h"
#include "core/output/export/CleanedCopy.h"
#include "ui/controls/Plot.h"
#include "ui/dialogs/BatchDialog.h"
#include "ui/dialogs/Choosers.h"
#include "ui/dialogs/ExportDialog.h"
#include "ui/dialogs/Question.h"
#include "ui/dialogs/TracksDialog.h"
#include "ui/session/Words.h"

#include <QDateTime>
#include <QDir>
#include <QFileDialog>
#include <QLocale>

namespace stemma {
namespace {

/// As "take 2.stemma", with the first number that is free.
QString unusedNameBeside(const QFileInfo& project)
{
    QString path;
    for (int number = 2; path.isEmpty() || QFileInfo::exists(path); ++number) {
        path = project.dir().filePath(project.completeBaseName() + " " + QString::number(number) +
                                      projectExtension);
    }
    return path;
}

} // namespace

Files::Files(Workspace& workspace, QWidget& window) : m_workspace(workspace), m_window(window)
{
    connect(&workspace.session, &Session::opened, this, &Files::remember);
    connect(&workspace.session, &Session::projectPathChanged, this,
            [this] { remember(m_workspace.session.projectPath()); });
    connect(&workspace.opener, &Opener::recordingNeeded, this, &Files::askForRecording,
            Qt::QueuedConnection);
    connect(&workspace.surveyor, &Surveyor::recordingWanted, this, &Files::open,
            Qt::QueuedConnection);
    connect(&workspace.opener, &Opener::workInTheWay, this, &Files::settleUnsavedWork,
            Qt::QueuedConnection);
    connect(
        &workspace.saver, &Saver::projectInTheWay, this,
        [this](const QString& project, const std::function<void()>& then) {
            offerToKeepBoth(project, then, false);
        },
        Qt::QueuedConnection);
}

void Files::remember(const QString& path)
{
    if (!path.isEmpty() && !path.startsWith(Session::dataFolder())) {
        Choosers::addRecent(path);
    }
}

void Files::chooseAndOpen()
{
    const QString path = Choosers::recordingOrProject(m_window);
    if (!path.isEmpty()) {
        open(path);
    }
}

void Files::open(const QString& path)
{
    settleUnsavedWork([this, path] {
        const std::vector<SoundTrack> tracks = isNamedLikeVideo(toPath(path))
                                                   ? soundTracksOf(toPath(path))
                                                   : std::vector<SoundTrack>();
        if (std::ranges::all_of(tracks, &SoundTrack::isUsual)) {
            m_workspace.opener.open(path);
        } else {
            openTracks(path, tracks);
        }
    });
}

void Files::chooseTracks()
{
    settleUnsavedWork([this, path = m_workspace.session.recording().path()] {
        openTracks(toText(path), soundTracksOf(path));
    });
}

void Files::openTracks(const QString& path, const std::vector<SoundTrack>& tracks)
{
    if (TracksDialog dialog(QFileInfo(path).fileName(), tracks, &m_window);
        dialog.exec() == QDialog::Accepted) {
        m_workspace.opener.open(path, {}, dialog.chosen());
    }
}

void Files::startFromStems()
{
    const QString folder =
        QFileDialog::getExistingDirectory(&m_window, tr("Choose the Folder of Stems"),
                                          QFileInfo(m_workspace.session.outputBase()).path());
    if (!folder.isEmpty() && m_workspace.session.isWhole()) {
        m_workspace.analyser.startFromStems(folder);
    }
}

void Files::openDemo()
{
    settleUnsavedWork([this] { m_workspace.opener.openDemo(); });
}

void Files::lookForSounds()
{
    Session& session = m_workspace.session;
    try {
        if (const std::vector<SavedSound> sounds = Choosers::sounds(m_window); !sounds.empty()) {
            const Area area = m_workspace.focus.area().value_or(Area::wholeOf(session.recording()));
            m_workspace.analyser.lookFor(sounds, area);
            m_workspace.surveyor.findInRecording(sounds, area);
        }
    } catch (const FileError& error) {
        session.reportError(QString::fromUtf8(error.what()));
    }
}

void Files::separateMany(const QStringList& paths)
{
    BatchDialog dialog(m_workspace, &m_window);
    dialog.add(paths);
    if (dialog.exec() == QDialog::Accepted) {
        review(dialog.results());
    }
}

void Files::loadReferences()
{
    const QStringList paths = Choosers::recordings(m_window, tr("Choose the True Sources"));
    if (!paths.isEmpty()) {
        m_workspace.references.load(paths);
    }
}

void Files::askForRecording(const QString& project, const QString& reason)
{
    if (ask(m_window, tr("%1 needs its recording.").arg(QFileInfo(project).fileName()), reason,
            tr("&Find It…")) != Answer::Yes) {
        return;
    }
    const QString recording = Choosers::recordingOf(m_window, project);
    if (!recording.isEmpty()) {
        m_workspace.opener.open(project, recording);
    }
}

void Files::offerRecovery()
{
    for (const QString& path : Recovery::abandoned()) {
        const QString when =
            QLocale().toString(QFileInfo(path).lastModified(), QLocale::ShortFormat);
        const Answer answer = ask(
            m_window,
            tr("Stemma stopped before your work on %1 was saved.")
                .arg(toText(recordingNameIn(toPath(path)))),
            tr("A copy from %1 was kept. If you cancel, it is offered again next time.").arg(when),
            tr("&Restore"), tr("&Discard"));
        if (answer != Answer::No) {
            if (answer == Answer::Yes) {
                open(path);
            }
            return;
        }
        Recovery::discard(path);
    }
}

void Files::save(const std::function<void()>& then)
{
    if (m_workspace.session.projectPath().isEmpty()) {
        saveAs(then);
    } else {
        m_workspace.saver.saveProject(m_workspace.session.projectPath(), then);
    }
}

void Files::saveAs(const std::function<void()>& then)
{
    const Session& session = m_workspace.session;
    const QString path =
        Choosers::output(m_window, tr("Save Project"),
                         session.projectPath().isEmpty() ? session.outputBase() + projectExtension
                                                         : session.projectPath(),
                         {tr("Stemma project (*%1)").arg(projectExtension)});
    if (!path.isEmpty()) {
        m_workspace.saver.saveProject(path, then);
    }
}

void Files::offerToKeepBoth(const QString& project, const std::function<void()>& then,
                            bool mayDiscard)
{
    const QString copy = unusedNameBeside(QFileInfo(project));
    const Answer answer =
        ask(m_window,
            tr("Another window or program has changed %1.").arg(QFileInfo(project).fileName()),
            tr("To keep both versions, save this window's beside it, as %1.")
                .arg(QFileInfo(copy).fileName()),
            tr("&Keep Both"), mayDiscard ? tr("Do&n't Save") : QString());
    if (answer == Answer::Yes) {
        m_workspace.saver.saveNewProject(copy, then);
    } else if (answer == Answer::No) {
        then();
    }
}

void Files::exportSound()
{
    ExportDialog(m_workspace, &m_window).exec();
}

void Files::saveCleanedCopy()
{
    const std::vector<std::string> extensions =
        cleanedCopyExtensions(m_workspace.session.recording());
    QStringList filters;
    for (const std::string& extension : extensions) {
        filters << (extension == extensions.back() ? tr("Sound (*%1)")
                                                   : tr("Video with the new sound (*%1)"))
                       .arg(QString::fromStdString(extension));
    }
    const QString path =
        chooseOutput(tr("Save Cleaned Copy"),
                     tr(" cleaned") + QString::fromStdString(extensions.front()), filters);
    if (!path.isEmpty()) {
        // Solo is for listening: one left on by mistake would silence the whole take.
        m_workspace.saver.saveCleanedCopy(remixGains(m_workspace.session.document()), path);
    }
}

void Files::saveSound()
{
    const Source source =
        *m_workspace.session.document().source(*m_workspace.focus.sources().begin());
    const QString name = toText(pathsFor({stemName(source)}, {}, soundExtension).front());
    const QString path = chooseOutput(tr("Save as a Sound"), " " + name,
                                      {tr("Saved sounds (*%1)").arg(soundExtension)});
    if (!path.isEmpty() && m_workspace.session.document().source(source.id) != nullptr) {
        m_workspace.saver.saveSound(source.id, path);
    }
}

void Files::exportMatrices()
{
    const QString path =
        chooseOutput(tr("Export Matrices and Tree"), ".npz", {tr("NumPy arrays (*.npz)")});
    // Another file may have finished opening while the dialog showed.
    if (!path.isEmpty() && m_workspace.session.isAnalysed()) {
        m_workspace.saver.exportMatrices(*m_workspace.focus.step(), path);
    }
}

void Files::savePicture(Plot& plot)
{
    const QString path =
        chooseOutput(tr("Save Picture"), " " + plot.accessibleName().toLower() + ".png",
                     {tr("PNG picture (*.png)"), tr("PDF document (*.pdf)")});
    try {
        if (!path.isEmpty()) {
            requireReplaceable(toPath(path), m_workspace.session.recording().path(), true);
            plot.saveAs(path);
        }
    } catch (const FileError& error) {
        m_workspace.session.reportError(QString::fromUtf8(error.what()));
    }
}

void Files::settleUnsavedWork(const std::function<void()>& then)
{
    if (m_workspace.saver.isSavedWorkReplaced()) {
        offerToKeepBoth(m_workspace.session.projectPath(), then, true);
        return;
    }
    const Answer answer =
        m_workspace.session.history().isClean()
            ? Answer::No
            : ask(m_window,
                  tr("Save your work on %1 as a project?")
                      .arg(toText(m_workspace.session.recording().path().filename())),
                  tr("A project keeps the tree, the sources and their names. The recording itself "
                     "is never changed."),
                  tr("&Save"), tr("Do&n't Save"));
    if (answer == Answer::Yes) {
        save(then);
    } else if (answer == Answer::No) {
        then();
    }
}

QString Files::chooseOutput(const QString& title, const QString& ending, const QStringList& filters)
{
    return Choosers::output(m_window, title, m_workspace.session.outputBase() + ending, filters);
}

} // namespace stemma
