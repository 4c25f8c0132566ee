#pragma once

#include "core/output/survey/Ranking.h"
#include "ui/session/EventTrack.h"

#include <QTimer>

namespace stemma {

/// The finds that the user goes through, best first, and the verdicts on them. Each verdict is
/// saved at once, and ranks the finds after the current one again. It outlasts the open recording.
class Review : public QObject {
    Q_OBJECT
public:
    /// Some finds, and where their verdicts are kept.
    struct Pile {
        QString title;
        Catalogue catalogue;
        std::filesystem::path verdicts;
        /// A batch's output folder, whose tables follow the verdicts.
        std::filesystem::path results{};
    };

    Review(Session& session, const EventTrack& events);
    ~Review() override;

    /// In place of what was there. The verdicts have been applied.
    void take(Pile pile);

    const QString& title() const { return m_pile.title; }
    const Catalogue& catalogue() const { return m_pile.catalogue; }
    const ListedFile& fileOf(const Find& find) const { return catalogue().files[find.file]; }
    /// Of the sounds and other sources that have finds, the one with most first.
    const std::vector<std::string>& names() const { return m_names; }
    /// Only its finds are shown.
    const std::string& name() const { return m_name; }
    void chooseName(const std::string& name);
    /// Null if the examples are not known.
    const SavedSound* sound() const;
    /// The verdicts on it that teach it.
    std::vector<Find> teachers() const;

    /// In place of the best, those nearest to the threshold come first. Verdicts on them teach
    /// most.
    bool putsDoubtfulFirst() const { return m_putsDoubtfulFirst; }
    void setDoubtfulFirst(bool isOn);

    Index count() const { return std::ssize(m_order); }
    const Find& at(Index row) const { return catalogue().finds[idAt(row)]; }
    /// It stays with a find while the ranks change.
    std::size_t idAt(Index row) const { return m_order[row]; }
    Index currentRow() const { return m_row; }
    /// Needs at least one find.
    const Find& current() const { return at(m_row); }
    void setCurrentRow(Index row);

    /// Whether it is taken for real: by its verdict, or else by the event threshold.
    bool counts(const Find& find) const;
    /// The shown finds that have a verdict, in the order in which they got it.
    std::vector<Find> judged() const;

    /// On the current find, and then it goes on to the next that has none.
    void judge(Verdict verdict, const std::string& label = {});
    /// That of the current find, or else the latest.
    void takeBackVerdict();

    bool isRanking() const { return m_ranker.isBusy(); }

signals:
    /// Comes before the changed() that follows from it.
    void replaced();
    void changed();
    void currentChanged();

private:
    /// False if it could not be saved.
    bool record(std::size_t id, Verdict verdict, const std::string& label);
    /// Those that were judged, and then the others by rank.
    void arrange();
    void rank();
    void takeScores(const std::vector<std::size_t>& ids, const std::vector<double>& scores);
    void sortAfter(Index row);
    void updateTables();

    Session& m_session;
    const EventTrack& m_events;
    Pile m_pile;
    std::vector<std::string> m_names;
    std::string m_name;
    std::vector<std::size_t> m_order;
    std::vector<std::size_t> m_judged;
    Index m_row = 0;
    bool m_putsDoubtfulFirst = false;
    /// The ranker's thread makes it when it is first needed.
    std::shared_ptr<std::optional<Ranking>> m_ranking;
    QTimer m_tablesDue;
    Worker m_tableWriter;
    Worker m_ranker;
};

} // namespace stemma
