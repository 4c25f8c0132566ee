#pragma once

#include "ui/session/Workspace.h"

class QWidget;

namespace stemma {

class Plot;

/// What the File menu does, and the questions that keep work from being lost.
class Files : public QObject {
    Q_OBJECT

public:
    Files(Workspace& workspace, QWidget& window);

    void chooseAndOpen();
    void open(const QString& path);
    void openDemo();
    /// Opens the video again, with other sound tracks.
    void chooseTracks();
    void startFromStems();
    void lookForSounds();
    void separateMany(const QStringList& paths = {});
    void findInFolder(const SavedSound& sound);
    void openResults();
    void openTable();
    void loadReferences();
    /// Offers back the newest work that a crash left behind, if there is any.
    void offerRecovery();

    /// Calls `then` once the project is safe on disk.
    void save(const std::function<void()>& then = {});
    void saveAs(const std::function<void()>& then = {});
    void exportSound();
    void saveCleanedCopy();
    void saveSound();
    void saveTaughtSound();
    void saveTable();
    void exportMatrices();
    void savePicture(Plot& plot);

    /// Calls `then` now if there is no unsaved work, or when the user has saved or discarded it.
    void settleUnsavedWork(const std::function<void()>& then);

private:
    void review(const QString& results);
    void remember(const QString& path);
    void openTracks(const QString& path, const std::vector<SoundTrack>& tracks);
    void askForRecording(const QString& project, const QString& reason);
    /// Offers to save beside a project that another has written. With `mayDiscard`, the user can
    /// also go on to `then` without.
    void offerToKeepBoth(const QString& project, const std::function<void()>& then,
                         bool mayDiscard);
    QString chooseOutput(const QString& title, const QString& ending, const QStringList& filters);

    Workspace& m_workspace;
    QWidget& m_window;
};

} // namespace stemma
