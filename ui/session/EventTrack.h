#pragma once

#include "core/output/events/Events.h"
#include "ui/session/Player.h"
#include "ui/session/View.h"
#include "ui/session/Worker.h"

namespace stemma {

/// The sources' events, while the user wants to see them. They follow the document on a worker.
class EventTrack : public QObject {
    Q_OBJECT

public:
    EventTrack(Session& session, Focus& focus, View& view, Player& player);

    Worker& worker() { return m_worker; }
    bool isShown() const { return m_shown; }
    double threshold() const { return m_threshold; }
    /// Those that reach the threshold. Empty while they are hidden, or being found.
    const Events& events() const { return m_events; }
    /// The one that was last stepped to.
    const std::optional<Event>& current() const { return m_current; }

    void setShown(bool shown);
    void setThreshold(double threshold);
    /// Goes to the next event, or with -1 the one before: of the selected sources, if any are.
    void step(int way);

signals:
    void changed();

private:
    void follow();
    void take(const Events& found);

    Session& m_session;
    Focus& m_focus;
    View& m_view;
    Player& m_player;
    bool m_shown = false;
    double m_threshold = defaultEventThreshold;
    std::optional<Document> m_searched;
    Events m_found;
    Events m_events;
    std::optional<Event> m_current;
    Worker m_worker;
};

} // namespace stemma
