#include "ui/session/Corrector.h"

#include "core/document/Graft.h"
#include "core/hints/Hinting.h"
#include "ui/session/Words.h"

namespace stemma {

Corrector::Corrector(Session& session, Focus& focus) : m_session(session), m_focus(focus)
{
    connect(&m_worker, &Worker::failed, &session, &Session::reportError);
    connect(&session, &Session::opened, this, [this] {
        m_worker.cancel();
        m_changed.clear();
    });
    connect(&session, &Session::analysed, this, [this](int gesture) {
        const Area& area = m_session.document().layers().back().region->area;
        if (std::ranges::any_of(m_session.document().hints(),
                                [&](const Hint& hint) { return hint.touches(area); })) {
            refit({area}, gesture);
        }
    });
}

SourceId Corrector::target() const
{
    const std::set<SourceId>& ids = m_focus.sources();
    return ids.size() == 1 && !ids.contains(restId) ? *ids.begin() : m_session.document().freeId();
}

void Corrector::addHints(const std::vector<Area>& areas, Hint::Kind kind)
{
    const Document& document = m_session.document();
    const SourceId id = target();
    Hints hints = document.hints();
    for (const Area& area : areas) {
        const Hint hint{id, area.samples, area.lowHz, area.highHz, kind};
        if (std::ranges::any_of(document.layers(), [&](const Layer& layer) {
                return hint.touches(layer.region->area);
            })) {
            hints.push_back(hint);
        }
    }
    if (hints == document.hints()) {
        emit m_session.noticed(
            {Notice::Kind::Hint, tr("A hint has to lie in a separated region.")});
        return;
    }
    const Document next = document.withHints(hints);
    const int gesture = m_session.newGesture();
    m_session.edit(tr("Hint for %1").arg(Words::name(*next.source(id))), next, gesture);
    m_focus.selectSources({id});
    refit(areas, gesture);
}

void Corrector::eraseHints(const std::vector<Area>& areas)
{
    Hints hints = m_session.document().hints();
    std::vector<Area> erased;
    std::erase_if(hints, [&](const Hint& hint) {
        const bool touched =
            std::ranges::any_of(areas, [&](const Area& area) { return hint.touches(area); });
        if (touched) {
            erased.push_back({hint.samples, hint.lowHz, hint.highHz, {}});
        }
        return touched;
    });
    if (!erased.empty()) {
        const int gesture = m_session.newGesture();
        m_session.edit(tr("Erase Hints"), m_session.document().withHints(hints), gesture);
        refit(erased, gesture);
    }
}

void Corrector::takeApart()
{
    const auto work = [region = m_focus.layer()->region,
                       branch = m_focus.branch()](const Progress& progress) {
        Graft graft = graftOf(region, branch, progress);
        return std::pair(graft, Portrait::of(*graft.after));
    };
    m_worker.run(
        tr("Taking the branch apart"), work, [this](const std::pair<Graft, Portrait>& result) {
            const auto& [graft, portrait] = result;
            m_session.addPortrait(graft.after, portrait);
            m_session.edit(tr("Take Apart Further"), withGraft(m_session.document(), graft));
            if (m_focus.layer() != nullptr && m_focus.layer()->region == graft.after) {
                m_focus.selectBranch(graft.branch);
            }
        });
}

void Corrector::refit(const std::vector<Area>& changed, int gesture)
{
    using Results = std::vector<std::pair<Correction, Portrait>>;
    m_changed.insert(m_changed.end(), changed.begin(), changed.end());
    const auto work = [document = m_session.document(),
                       areas = m_changed](const Progress& progress) {
        Results results;
        for (const Layer& layer : document.layers()) {
            const auto touches = [&](const Area& area) {
                return Hint{0, area.samples, area.lowHz, area.highHz}.touches(layer.region->area);
            };
            if (std::ranges::any_of(areas, touches)) {
                const Correction correction = correctionOf(document, layer, progress);
                results.emplace_back(correction, Portrait::of(*correction.after));
            }
        }
        return results;
    };
    const auto take = [this, gesture,
                       hints = m_session.document().hints()](const Results& results) {
        m_changed.clear();
        // The hint may have been undone meanwhile.
        if (m_session.document().hints() != hints) {
            return;
        }
        Document next = m_session.document();
        for (const auto& [correction, portrait] : results) {
            m_session.addPortrait(correction.after, portrait);
            next = withCorrection(next, correction);
        }
        m_session.edit(tr("Refit to Hints"), next, gesture);
    };
    m_worker.cancel();
    m_worker.run(tr("Following the hints"), work, take);
}

} // namespace stemma
