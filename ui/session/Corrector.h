#pragma once

#include "ui/session/Focus.h"
#include "ui/session/Worker.h"

namespace stemma {

struct Graft;

/// The edits that change a region's components: hints, and taking a branch apart. They take turns
/// on one worker, so each starts from what the one before has made. A hint shows at once, and its
/// refit joins the same undo step when the worker has it, wherever in the history the user is by
/// then.
class Corrector : public QObject {
    Q_OBJECT

public:
    Corrector(Session& session, Focus& focus);

    Worker& worker() { return m_worker; }
    /// The selected source if there is just one, or else a new one.
    SourceId target() const;

    void addHints(const std::vector<Area>& areas, Hint::Kind kind);
    void eraseHints(const std::vector<Area>& areas);
    /// The branch in focus.
    void takeApart();

private:
    struct Branch {
        RegionPtr region; ///< As it is without hints, which change no tree.
        NodeId node;
    };

    /// Starts the refit that the present document lacks, or else the next graft.
    void proceed();
    void refit();
    void graft(const Branch& branch);
    void take(const Graft& graft, const Branch& branch);

    Session& m_session;
    Focus& m_focus;
    /// What the last refit was of, until it succeeds. So one that is cancelled or fails stays so.
    std::optional<Document> m_refitting;
    /// Those that wait to be taken apart.
    std::deque<Branch> m_branches;
    bool m_isGrafting = false;
    Worker m_worker;
};

} // namespace stemma
