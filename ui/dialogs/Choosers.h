#pragma once

#include "core/document/SavedSound.h"

#include <QCoreApplication>

class QMimeData;
class QWidget;

namespace stemma {

/// The ways in which the user names files. Each dialog is modal, and returns nothing if cancelled.
class Choosers {
    Q_DECLARE_TR_FUNCTIONS(Choosers)

public:
    /// Newest first. Dialogs start in the folder of the newest.
    static QStringList recent();
    static void addRecent(const QString& path);
    /// The local files and folders among what is dragged.
    static QStringList droppedIn(const QMimeData& data);

    static QString recordingOrProject(QWidget& parent);
    static QString recordingOf(QWidget& parent, const QString& project);
    static QStringList recordings(QWidget& parent, const QString& title);
    /// Reads them too. Throws FileError.
    static std::vector<SavedSound> sounds(QWidget& parent);
    /// A file that is new or may be replaced, with the suffix of one of the filters. Each filter
    /// has a single pattern.
    static QString output(QWidget& parent, const QString& title, const QString& suggestion,
                          const QStringList& filters);
};

} // namespace stemma
