#include "ui/session/Focus.h"

#include "core/document/Edits.h"
#include "core/refine/pointing/Pointing.h"

#include <iterator>
#include <ranges>

namespace stemma {

Focus::Focus(Session& session) : m_session(session)
{
    connect(&session, &Session::opened, this, [this] {
        m_stepsOn.clear();
        m_step = -1;
        m_soloed.clear();
        m_shape.clear();
        m_area.reset();
        m_soloedChannels.clear();
        m_audition.reset();
        m_listening = Listening::Result;
        followRegions();
        emit areaChanged();
    });
    connect(&session, &Session::recordingGrew, this, [this] {
        // A file can turn out to be shorter than it claimed.
        if (m_area && m_area->samples.end > m_session.recording().length()) {
            selectArea(std::nullopt);
        }
    });
    connect(&session, &Session::regionsChanged, this, [this] {
        followRegions();
        emit stepChanged();
    });
    connect(&session, &Session::documentChanged, this, &Focus::followDocument);
}

const Step* Focus::chosenStep() const
{
    if (!m_session.isOpen() || m_session.document().steps().empty()) {
        return nullptr;
    }
    const Step* chosen = m_session.document().step(m_step);
    return chosen != nullptr ? chosen : &m_session.document().steps().back();
}

const Step* Focus::step() const
{
    if (!m_session.isAnalysed()) {
        return nullptr;
    }
    const Stack stack = m_session.document().stack();
    const Step* chosen = chosenStep()->isOn ? chosenStep() : stack.back();
    const Step* host = chosen->search ? hostOf(stack, chosen->area()) : nullptr;
    return host != nullptr ? host : chosen;
}

void Focus::chooseStep(StepId id, bool itsHints)
{
    if (std::pair(id, itsHints) != std::pair(m_step, m_onHints)) {
        m_step = id;
        m_onHints = itsHints;
        m_branch = noNode;
        emit stepChanged();
    }
}

void Focus::selectBranch(NodeId node, bool toggle)
{
    const std::vector<int> under = step()->componentsUnder(node);
    // Such a branch has no sound of its own left, so it stands for the search that has it.
    const auto searcherOf = [this](NodeId leaf) { return step()->leaves[leaf].pointed; };
    const std::set searchers(std::from_range,
                             step()->tree().leaves(node) | std::views::transform(searcherOf));
    if (!toggle && searchers.size() == 1 && !searchers.contains(0) &&
        m_session.document().source(*searchers.begin()) != nullptr) {
        const StepId shown = step()->id;
        selectSources(searchers);
        m_branch = step()->id == shown ? node : m_branch;
        emit selectionChanged();
        return;
    }
    const std::vector<int> kept = toggle ? m_components : std::vector<int>();
    m_components.clear();
    if (std::ranges::includes(kept, under)) {
        std::ranges::set_difference(kept, under, std::back_inserter(m_components));
    } else {
        std::ranges::set_union(kept, under, std::back_inserter(m_components));
    }
    m_branch = node;
    m_onSources = false;
    announceSelection();
}

void Focus::selectSources(const std::set<SourceId>& ids)
{
    m_sources = ids;
    m_onSources = true;
    const Document& document = m_session.document();
    const Source* only = ids.size() == 1 ? document.source(*ids.begin()) : nullptr;
    if (only != nullptr && !only->components.empty()) {
        const std::vector<int>& held = only->components;
        const Step& last = document.stepOf(held.back());
        const auto isShown = [this](int c) { return step()->components().contains(c); };
        const bool staysInTree = !last.search && std::ranges::any_of(held, isShown);
        const StepId tree = chosenStep()->search ? step()->id : m_step;
        chooseStep(staysInTree ? tree : last.id, staysInTree && m_onHints);
    }
    announceSelection();
}

void Focus::point(const std::vector<int>& components)
{
    if (components != m_pointed) {
        m_pointed = components;
        emit pointedChanged();
    }
}

void Focus::selectShape(const Shape& shape)
{
    m_shape = shape;
    m_area = m_shape.empty() ? std::nullopt : std::optional(hullOf(m_shape));
    emit areaChanged();
}

void Focus::setSoloed(const std::set<SourceId>& ids, bool solo)
{
    for (const SourceId id : ids) {
        if (solo) {
            m_soloed.insert(id);
        } else {
            m_soloed.erase(id);
        }
    }
    listenTo(Listening::Result);
}

void Focus::toggleChannelSolo(int channel)
{
    if (m_soloedChannels.erase(channel) == 0) {
        m_soloedChannels.insert(channel);
    }
    emit hearingChanged();
}

void Focus::listenTo(Listening listening)
{
    m_listening = listening;
    audition(nullptr);
}

void Focus::audition(const RecordingPtr& recording)
{
    m_audition = recording;
    emit hearingChanged();
}

HeardMix Focus::heardMix() const
{
    HeardMix heard = heardInAllChannels();
    heard.soloedChannels = m_soloedChannels;
    return heard;
}

HeardMix Focus::result(HeardMix::Kind kind) const
{
    return {m_session.document(), remixGains(m_session.document(), m_soloed), kind};
}

HeardMix Focus::heardInAllChannels() const
{
    if (m_audition) {
        return {Document(m_audition), {1}};
    }
    const Document& document = m_session.document();
    if (m_listening == Listening::Original) {
        return {document, gainsWithout(document, {})};
    }
    if (m_listening == Listening::Result || m_listening == Listening::Removed) {
        return result(m_listening == Listening::Result ? HeardMix::Kind::Result
                                                       : HeardMix::Kind::Removed);
    }
    const auto gainsOf = m_listening == Listening::Selection ? gainsOfOnly : gainsWithout;
    if (m_onSources) {
        return {document, gainsOf(document, m_sources)};
    }
    // As a source of its own, so that a branch sounds like the stem that it would give.
    Document apart = document.withAssigned(m_components, document.freeId());
    // Later steps would take it, and leave holes.
    for (const Step* later : document.stack()) {
        if (m_listening == Listening::Selection && later > step()) {
            apart = apart.withChanged(later->id, [](Step& off) { off.isOn = false; });
        }
    }
    return {apart, gainsOf(apart, {document.freeId()})};
}

void Focus::followRegions()
{
    const Document& document = m_session.document();
    std::set<StepId> on;
    for (const Step* step : document.stack()) {
        on.insert(step->id);
    }
    // If only the components have changed, the user is still at the same sources.
    if (std::exchange(m_stepsOn, on) != on || on.empty()) {
        m_sources.clear();
    }
    std::erase_if(m_sources, [&](SourceId id) { return document.source(id) == nullptr; });
    m_onSources = true;
    m_components.clear();
    m_pointed.clear();
    m_branch = noNode;
}

void Focus::followDocument()
{
    std::erase_if(m_soloed,
                  [this](SourceId id) { return m_session.document().source(id) == nullptr; });
    announceSelection();
}

void Focus::announceSelection()
{
    const Document& document = m_session.document();
    const auto isGone = [&](SourceId id) { return document.source(id) == nullptr; };
    if (m_onSources) {
        std::erase_if(m_sources, isGone);
        m_components.clear();
        for (const SourceId id : m_sources) {
            std::ranges::copy(document.source(id)->components, std::back_inserter(m_components));
        }
        std::ranges::sort(m_components);
        std::vector<int> shown = m_components;
        std::erase_if(shown, [this](int c) { return !step()->components().contains(c); });
        m_branch = shown.empty() ? noNode : commonBranch(*step(), shown);
    } else {
        m_sources.clear();
        for (const int component : m_components) {
            m_sources.insert(document.ownerOf(component));
        }
        std::erase_if(m_sources, isGone);
    }
    if (m_sources.empty() && m_components.empty() && m_listening != Listening::Original &&
        m_listening != Listening::Removed) {
        m_listening = Listening::Result;
    }
    emit selectionChanged();
    emit hearingChanged();
}

} // namespace stemma
