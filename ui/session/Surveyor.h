#pragma once

#include "ui/session/Review.h"

namespace stemma {

/// The slow work round a review: searches that fill it, and what is heard, shown and saved of it.
class Surveyor : public QObject {
    Q_OBJECT
public:
    Surveyor(Session& session, Focus& focus, View& view, Player& player, Review& review);

    Worker& worker() { return m_worker; }

    using SoundTaker = std::function<void(const SavedSound&)>;
    /// Of the selected area, or else of the selected branches. Needs one of those.
    void withSelectedSound(const SoundTaker& take);
    /// The review's, with what the verdicts teach it.
    void withTaughtSound(const SoundTaker& take);

    /// These three fill the review.
    void findInRecording(const std::vector<SavedSound>& sounds, const Area& area);
    void openResults(const QString& folder);
    void openTable(const QString& path);

    void saveSound(const QString& path);
    /// Those of the review's finds that count or were judged: as CSV, or else for Raven.
    void saveTable(const QString& path, std::optional<double> songGapSeconds);

    /// These two act on the review's current find.
    void hear(bool isAlone);
    void showInContext();

    /// For each of the review's files, whether it is the open recording.
    const std::vector<char>& openFiles() const { return m_openFiles; }

signals:
    /// Once it is open, the find is shown.
    void recordingWanted(const QString& path);

private:
    void fill(const QString& title, const std::function<Review::Pile(const Progress&)>& make);
    bool isOpen(const ListedFile& file) const;
    void showWanted();

    Session& m_session;
    Focus& m_focus;
    View& m_view;
    Player& m_player;
    Review& m_review;
    std::optional<std::pair<ListedFile, Event>> m_wanted;
    std::vector<char> m_openFiles;
    Worker m_worker;
    Worker m_listener;
};

} // namespace stemma
