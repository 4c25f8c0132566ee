#include "ui/session/EventTrack.h"

#include <cmath>

namespace stemma {
namespace {

/// Names, gains and colours change no event.
bool groupsAlike(const Document& a, const Document& b)
{
    const auto same = [](const Source& x, const Source& y) {
        return x.id == y.id && x.components == y.components;
    };
    return a.hasRegionsOf(b) && takenParts(a) == takenParts(b) &&
           std::ranges::equal(a.sources(), b.sources(), same);
}

} // namespace

EventTrack::EventTrack(Session& session, Focus& focus, View& view, Player& player)
    : m_session(session), m_focus(focus), m_view(view), m_player(player)
{
    connect(&session, &Session::documentChanged, this, &EventTrack::follow);
    connect(&m_worker, &Worker::failed, &session, &Session::reportError);
}

void EventTrack::setShown(bool shown)
{
    m_shown = shown;
    m_searched.reset();
    follow();
}

void EventTrack::setThreshold(double threshold)
{
    m_threshold = threshold;
    take(m_found);
}

void EventTrack::step(int way)
{
    Events chosen = m_events;
    std::erase_if(chosen, [this](const Event& event) {
        return !m_focus.sources().empty() && !m_focus.sources().contains(event.source);
    });
    const double now = m_player.positionSeconds();
    const auto here = std::ranges::find(chosen, m_current);
    // From the last event, unless the playhead has gone elsewhere since.
    const bool stays =
        here != chosen.end() && now > here->startSeconds - 0.01 && now <= here->endSeconds;
    const Index ahead =
        std::ranges::lower_bound(chosen, now, {}, &Event::startSeconds) - chosen.begin();
    const Index next = stays ? here - chosen.begin() + way : ahead + std::min(way, 0);
    if (!Range{0, std::ssize(chosen)}.contains(next)) {
        return;
    }
    m_current = chosen[next];
    m_focus.selectArea(std::nullopt);
    m_player.seek(std::llround(m_current->startSeconds * m_session.recording().rateHz()));
    if (const Span time = m_view.time();
        m_current->startSeconds < time.low || m_current->endSeconds > time.high) {
        m_view.show(time.shifted(m_current->startSeconds - time.low - time.size() / 4),
                    m_view.heights());
    }
    emit changed();
}

void EventTrack::follow()
{
    const Document& document = m_session.document();
    if (m_searched && groupsAlike(*m_searched, document)) {
        return;
    }
    m_worker.cancel();
    m_current.reset();
    take({});
    if (m_shown) {
        m_searched = document;
        m_worker.run(
            tr("Finding events"),
            [document](const Progress& progress) { return findEvents(document, progress); },
            [this](const Events& found) { take(found); });
    }
}

void EventTrack::take(const Events& found)
{
    m_found = found;
    m_events = scoringAtLeast(m_found, m_threshold);
    emit changed();
}

} // namespace stemma
