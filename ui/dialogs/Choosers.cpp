#include "ui/dialogs/Choosers.h"

#include "core/document/project/Project.h"
#include "core/io/audio/AudioReader.h"
#include "ui/dialogs/Question.h"
#include "ui/session/Words.h"

#include <QFileDialog>
#include <QMimeData>
#include <QSettings>

namespace stemma {
namespace {

constexpr const char* recentKey = "files/recent";
constexpr int mostRecent = 8;
constexpr auto shortFilters = QFileDialog::HideNameFilterDetails;

QString recordingPatterns()
{
    QStringList patterns;
    for (const char* extension : recordingExtensions) {
        // Field recorders write names in capitals, and some dialogs tell the cases apart.
        patterns << QString("*") + extension << QString("*") + QString(extension).toUpper();
    }
    return patterns.join(' ');
}

QString recordingFilter()
{
    return Choosers::tr("Recordings (%1);;All files (*)").arg(recordingPatterns());
}

QString lastFolder()
{
    return Choosers::recent().isEmpty() ? QString()
                                        : QFileInfo(Choosers::recent().constFirst()).path();
}

} // namespace

QStringList Choosers::recent()
{
    return QSettings().value(recentKey).toStringList();
}

void Choosers::addRecent(const QString& path)
{
    QStringList paths = recent();
    paths.removeAll(path);
    paths.prepend(path);
    QSettings().setValue(recentKey, paths.mid(0, mostRecent));
}

QStringList Choosers::droppedIn(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        paths << QDir::cleanPath(url.toLocalFile());
    }
    paths.removeAll(QString());
    return paths;
}

QString Choosers::recordingOrProject(QWidget& parent)
{
    return QFileDialog::getOpenFileName(&parent, tr("Open"), lastFolder(),
                                        tr("Recordings and projects (%1 *%2);;All files (*)")
                                            .arg(recordingPatterns(), projectExtension),
                                        nullptr, shortFilters);
}

QString Choosers::recordingOf(QWidget& parent, const QString& project)
{
    return QFileDialog::getOpenFileName(&parent, tr("Find the Recording"),
                                        QFileInfo(project).path(), recordingFilter(), nullptr,
                                        shortFilters);
}

QStringList Choosers::recordings(QWidget& parent, const QString& title)
{
    return QFileDialog::getOpenFileNames(&parent, title, lastFolder(), recordingFilter(), nullptr,
                                         shortFilters);
}

std::vector<SavedSound> Choosers::sounds(QWidget& parent)
{
    std::vector<SavedSound> chosen;
    for (const QString& path :
         QFileDialog::getOpenFileNames(&parent, tr("Choose Saved Sounds"), lastFolder(),
                                       tr("Saved sounds (*%1)").arg(soundExtension))) {
        chosen.push_back(openSound(toPath(path)));
    }
    return chosen;
}

QString Choosers::output(QWidget& parent, const QString& title, const QString& suggestion,
                         const QStringList& filters)
{
    QFileDialog dialog(&parent, title, suggestion);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto suffixOf = [](const QString& filter) { return filter.section("*", -1).chopped(1); };
    dialog.setDefaultSuffix(suffixOf(filters.first()));
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog,
                     [&](const QString& filter) { dialog.setDefaultSuffix(suffixOf(filter)); });
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    // The dialog takes whatever follows a dot, as in "take 1.2", for a suffix.
    QString path = dialog.selectedFiles().constFirst();
    const auto hasSuffix = [&](const QString& filter) {
        return path.endsWith(suffixOf(filter), Qt::CaseInsensitive);
    };
    if (std::ranges::any_of(filters, hasSuffix)) {
        return path;
    }
    path += suffixOf(dialog.selectedNameFilter());
    return !QFileInfo::exists(path) || ask(parent, tr("Replace this file?"), path, tr("&Replace"),
                                           {}, Answer::Cancel) == Answer::Yes
               ? path
               : QString();
}

} // namespace stemma
