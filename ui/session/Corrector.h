#pragma once

#include "ui/session/Focus.h"

namespace stemma {

/// The edits that change a region's components: hints, and taking a branch apart. A hint shows at
/// once, and its refit joins the same undo step when the worker has it.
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
    void refit(const std::vector<Area>& changed, int gesture);

    Session& m_session;
    Focus& m_focus;
    /// Where hints have changed since the last refit that arrived.
    std::vector<Area> m_changed;
    Worker m_worker;
};

} // namespace stemma
