#include "ui/session/Corrector.h"

#include "core/document/Graft.h"
#include "core/refine/hints/Hinting.h"
#include "ui/session/Words.h"

namespace stemma {
namespace {

RegionPtr withoutHints(const RegionPtr& region)
{
    return region->unhinted ? region->unhinted : region;
}

bool needsSameRefit(const Document& first, const Document& second)
{
    return first.hints() == second.hints() && first.hasRegionsOf(second);
}

/// The lowest branch after a graft that holds all that a branch before it did.
NodeId successorOf(NodeId node, const Graft& graft)
{
    std::vector<NodeId> leaves;
    for (NodeId leaf = 0; leaf < std::ssize(graft.origins); ++leaf) {
        if (std::ranges::contains(graft.before->tree().leaves(node), graft.origins[leaf])) {
            leaves.push_back(leaf);
        }
    }
    return leaves.empty() ? graft.branch : graft.after->tree().commonBranch(leaves);
}

} // namespace

Corrector::Corrector(Session& session, Focus& focus) : m_session(session), m_focus(focus)
{
    connect(&m_worker, &Worker::failed, &session, &Session::reportError);
    connect(&session, &Session::opened, this, [this] {
        m_refitting.reset();
        m_worker.cancel();
    });
    connect(&m_worker, &Worker::cancelled, this, [this] { m_branches.clear(); });
    connect(&m_worker, &Worker::busyChanged, this, &Corrector::proceed);
    connect(&session.history(), &History::changed, this, &Corrector::proceed);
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
    m_session.edit(tr("Hint for %1").arg(Words::name(*next.source(id))), next, areas);
    m_focus.selectSources({id});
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
        m_session.edit(tr("Erase Hints"), m_session.document().withHints(hints), erased);
    }
}

void Corrector::takeApart()
{
    m_branches.push_back({withoutHints(m_focus.layer()->region), m_focus.branch()});
    proceed();
}

void Corrector::proceed()
{
    if (!m_session.isOpen() || (m_worker.isBusy() && m_isGrafting)) {
        return;
    }
    const History::State& state = m_session.history().state();
    if (!state.unfitted.empty() && !(m_refitting && needsSameRefit(*m_refitting, state.document))) {
        refit();
    }
    while (!m_worker.isBusy() && !m_branches.empty()) {
        const Branch branch = m_branches.front();
        m_branches.pop_front();
        graft(branch);
    }
}

void Corrector::refit()
{
    using Results = std::vector<std::pair<Correction, RegionSummary>>;
    const History::State& state = m_session.history().state();
    const auto work = [state](const Progress& progress) {
        Results results;
        for (const Layer& layer : state.document.layers()) {
            const auto touches = [&](const Area& area) {
                return Hint{0, area.samples, area.lowHz, area.highHz}.touches(layer.region->area);
            };
            if (std::ranges::any_of(state.unfitted, touches)) {
                const Correction correction = correctionOf(state.document, layer, progress);
                results.emplace_back(correction, RegionSummary::of(*correction.after));
            }
        }
        return results;
    };
    const auto take = [this, asked = state](const Results& results) {
        m_refitting.reset();
        for (const auto& [correction, summary] : results) {
            m_session.addSummary(correction.after, summary);
        }
        // A step with other hints or regions gets a refit of its own, once the user is there.
        m_session.history().amend([&](History::State& each) {
            if (each.unfitted == asked.unfitted && needsSameRefit(each.document, asked.document)) {
                for (const auto& [correction, summary] : results) {
                    each.document = withCorrection(each.document, correction);
                }
                each.unfitted.clear();
            }
        });
    };
    m_refitting = state.document;
    m_isGrafting = false;
    m_worker.makeWay();
    m_worker.run(tr("Following the hints"), work, take);
}

void Corrector::graft(const Branch& branch)
{
    const std::vector<Layer>& layers = m_session.document().layers();
    const auto layer = std::ranges::find(
        layers, branch.region, [](const Layer& each) { return withoutHints(each.region); });
    if (layer == layers.end()) {
        emit m_session.noticed(
            {Notice::Kind::Warning, tr("The branch was not taken apart, since its tree has been "
                                       "replaced meanwhile.")});
        return;
    }
    const auto work = [region = layer->region, node = branch.node](const Progress& progress) {
        const Graft made = graftOf(region, node, progress);
        return std::pair(made, RegionSummary::of(*made.after));
    };
    m_isGrafting = true;
    m_worker.run(tr("Taking the branch apart"), work,
                 [this, branch](const std::pair<Graft, RegionSummary>& result) {
                     m_session.addSummary(result.first.after, result.second);
                     take(result.first, branch);
                 });
}

void Corrector::take(const Graft& graft, const Branch& branch)
{
    // Undo may have taken a refit back meanwhile.
    if (!std::ranges::contains(m_session.document().layers(), graft.before, &Layer::region)) {
        m_branches.push_front(branch);
        return;
    }
    for (Branch& waiting : m_branches) {
        if (waiting.region == branch.region) {
            waiting = {graft.after, successorOf(waiting.node, graft)};
        }
    }
    m_session.edit(tr("Take Apart Further"), withGraft(m_session.document(), graft));
    if (m_focus.layer()->region == graft.after) {
        m_focus.selectBranch(graft.branch);
    }
}

} // namespace stemma
