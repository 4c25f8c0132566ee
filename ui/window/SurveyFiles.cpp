#include "core/io/files/FileNames.h"
#include "ui/dialogs/BatchDialog.h"
#include "ui/dialogs/Choosers.h"
#include "ui/session/Words.h"
#include "ui/window/Files.h"

#include <QFileDialog>
#include <QInputDialog>

namespace stemma {
namespace {

QString folderNear(const Session& session)
{
    return session.isOpen() ? QFileInfo(session.outputBase()).path() : QString();
}

QString suggestionFor(const Workspace& workspace, const char* extension)
{
    return toText(
        pathsFor({workspace.review.name()}, toPath(folderNear(workspace.session)), extension)
            .front());
}

} // namespace

void Files::findInFolder(const SavedSound& sound)
{
    // Later, since the worker that learned the sound must not wait for dialogs.
    const auto ask = [this, sound] {
        const QString folder = QFileDialog::getExistingDirectory(
            &m_window, tr("Choose the Folder to Search"), folderNear(m_workspace.session));
        if (folder.isEmpty()) {
            return;
        }
        BatchDialog dialog(m_workspace, &m_window);
        dialog.lookFor(sound, folder);
        if (dialog.exec() == QDialog::Accepted) {
            m_workspace.focus.selectArea(std::nullopt);
            review(dialog.results());
        }
    };
    QMetaObject::invokeMethod(this, ask, Qt::QueuedConnection);
}

void Files::review(const QString& results)
{
    m_workspace.surveyor.openResults(results);
    m_workspace.view.set(&Look::showsReview, true);
}

void Files::openResults()
{
    const QString folder = QFileDialog::getExistingDirectory(
        &m_window, tr("Choose a Batch's Output Folder"), folderNear(m_workspace.session));
    if (!folder.isEmpty()) {
        review(folder);
    }
}

void Files::openTable()
{
    const QString path = QFileDialog::getOpenFileName(
        &m_window, tr("Open a Table"), folderNear(m_workspace.session),
        tr("Tables and labels (*.txt *.csv *.tsv *.TXT *.CSV);;All files (*)"));
    if (!path.isEmpty()) {
        m_workspace.surveyor.openTable(path);
        m_workspace.view.set(&Look::showsReview, true);
    }
}

void Files::saveTaughtSound()
{
    const QString path =
        Choosers::output(m_window, tr("Save the Sound"), suggestionFor(m_workspace, soundExtension),
                         {tr("Saved sounds (*%1)").arg(soundExtension)});
    if (!path.isEmpty()) {
        m_workspace.surveyor.saveSound(path);
    }
}

void Files::saveTable()
{
    constexpr double longestGapSeconds = 3600;
    const QString path =
        Choosers::output(m_window, tr("Export a Table"), suggestionFor(m_workspace, ".csv"),
                         {tr("For a spreadsheet (*.csv)"), tr("For Raven (*.txt)")});
    if (path.isEmpty()) {
        return;
    }
    bool isAccepted = false;
    const double gap =
        QInputDialog::getDouble(&m_window, tr("Export a Table"),
                                tr("Join finds into songs across pauses of up to so many "
                                   "seconds.\nWith 0, each find has a row of its own."),
                                0, 0, longestGapSeconds, 2, &isAccepted);
    if (isAccepted) {
        m_workspace.surveyor.saveTable(path, gap > 0 ? std::optional(gap) : std::nullopt);
    }
}

} // namespace stemma
