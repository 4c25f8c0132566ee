#include "core/document/Document.h"

#include "core/methods/pointing/PointedDecomposition.h"

#include <ranges>

namespace stemma {
namespace {

/// Above an analysis that is new, or whose earlier components are gone.
void askSearchesAgain(std::span<Step> steps, Range gone)
{
    for (Step& step : steps) {
        if (step.search) {
            std::erase_if(step.search->displaced, std::bind_front(&Range::contains, gone));
            step.askAgain();
        }
    }
}

} // namespace

Document::Document(const AnalysisPtr& analysis) : Document(analysis->decomposition->recording)
{
    const auto region = std::make_shared<const Region>(Area::wholeOf(*m_recording), 0, analysis);
    Step step{0, region, Intake()};
    const auto [sources, threshold] = analysis->settings.cut;
    threshold ? step.cutAt(*threshold) : step.cutInto(sources.value_or(step.likelySourceCount()));
    *this = withStep(step);
}

Document::Document(RecordingPtr recording, std::vector<Step> steps,
                   std::map<SourceId, Source> known)
    : m_recording(std::move(recording)), m_steps(std::move(steps)), m_known(std::move(known))
{
    regroup();
}

Stack Document::stack(std::optional<StepId> beneath) const
{
    Stack on;
    for (auto step = m_steps.begin(); step != m_steps.end() && step->id != beneath; ++step) {
        if (step->isOn) {
            on.push_back(&*step);
        }
    }
    return on;
}

const Step* Document::step(StepId id) const
{
    const auto found = std::ranges::find(m_steps, id, &Step::id);
    return found == m_steps.end() ? nullptr : &*found;
}

StepId Document::freeStepId() const
{
    return m_steps.empty() ? 0 : std::ranges::max(m_steps | std::views::transform(&Step::id)) + 1;
}

bool Document::takesEverything(const Step& step) const
{
    return !step.search && step.intake.takesAll() && step.area() == Area::wholeOf(*m_recording);
}

bool Document::hasRegionsOf(const Document& other) const
{
    return std::ranges::equal(stack(), other.stack(), [](const Step* a, const Step* b) {
        return a->id == b->id && a->region() == b->region();
    });
}

const Source* Document::source(SourceId id) const
{
    const auto found = std::ranges::find(m_sources, id, &Source::id);
    return found == m_sources.end() ? nullptr : &*found;
}

SourceId Document::freeId() const
{
    SourceId id = 1;
    while (m_known.contains(id)) {
        ++id;
    }
    return id;
}

Hints Document::hints() const
{
    Hints all;
    for (const Step* step : stack()) {
        if (step->correction.isOn) {
            all.append_range(step->correction.hints);
        }
    }
    return all;
}

std::vector<int> Document::components() const
{
    std::vector<int> all;
    for (const Step* step : stack()) {
        all.append_range(step->components().indices<int>());
    }
    return all;
}

double Document::weight(std::span<const int> components) const
{
    double sum = 0;
    for (const int component : components) {
        const Step& step = stepOf(component);
        sum += step.search ? 0 : step.tree().node(component % componentsPerStep).weight;
    }
    return sum;
}

int Document::searchesBeside(const Step& step) const
{
    std::set<SourceId> ids;
    for (const Step* later : stack()) {
        if (later->search && later > &step &&
            later->found().soundsIn(step.area().samples.shifted(-later->region()->offset))) {
            ids.insert(later->ownerOf(0));
        }
    }
    for (NodeId leaf = 0; leaf < std::ssize(step.leaves); ++leaf) {
        ids.erase(step.holderOf(leaf));
    }
    return static_cast<int>(ids.size());
}

Document Document::withStep(Step step) const
{
    Document next = *this;
    const auto place = std::ranges::find(next.m_steps, step.id, &Step::id);
    const bool isNew = place == next.m_steps.end();
    const bool goesBeneath = isNew && takesEverything(step);
    const bool comesBetween = isNew ? goesBeneath : place->area() != step.area();
    if (goesBeneath) {
        askSearchesAgain(next.m_steps, {});
    } else if (!isNew && !step.search &&
               place->analysed->analysis->decomposition != step.analysed->analysis->decomposition) {
        askSearchesAgain({place, next.m_steps.end()}, place->components());
    }
    if (isNew) {
        next.m_steps.insert(goesBeneath ? next.m_steps.begin() : place, std::move(step));
    } else {
        *place = std::move(step);
    }
    for (Step& each : next.m_steps) {
        each.isBeside = each.isBeside && !comesBetween;
    }
    next.regroupAfter(*this);
    return next;
}

Document Document::withoutStep(StepId id) const
{
    Document next = *this;
    std::erase_if(next.m_steps, [id](const Step& step) { return step.id == id; });
    next.regroupAfter(*this);
    return next;
}

Document Document::withChanged(StepId id, const std::function<void(Step&)>& change) const
{
    Step changed = *step(id);
    change(changed);
    return withStep(std::move(changed));
}

Document Document::withCutHeight(double fraction, std::optional<StepId> id) const
{
    return withChanged(id.value_or(m_steps.at(0).id), [=](Step& step) { step.cutAt(fraction); });
}

Document Document::withSourceCount(int count, std::optional<StepId> id) const
{
    const Step& cut = id ? *step(*id) : m_steps.at(0);
    return withChanged(cut.id,
                       [own = count - searchesBeside(cut)](Step& next) { next.cutInto(own); });
}

Document Document::withAssigned(std::span<const int> components, SourceId id) const
{
    Document next = *this;
    next.pin(id);
    std::vector moved(std::from_range, components);
    for (Step& step : next.m_steps) {
        if (!step.search) {
            continue;
        }
        std::vector<int>& displaced = step.search->displaced;
        // What a search displaces goes where the search goes, unless it is asked for by itself.
        if (std::ranges::contains(components, step.firstComponent())) {
            std::erase_if(moved, std::bind_front(std::ranges::binary_search, displaced));
            std::ranges::for_each(step.correction.hints, [id](Hint& hint) { hint.source = id; });
        }
    }
    for (const int component : moved) {
        next.bringBack(component);
        next.spareAlike(component, id, *this);
        Leaf& leaf = next.leafOf(component);
        leaf = {id, true, 0, leaf.origin};
    }
    next.regroupAfter(*this);
    return next;
}

Document Document::withStyle(SourceId id, const SourceStyle& style) const
{
    Document next = *this;
    next.pin(id);
    next.m_known[id].style = style;
    next.regroup();
    return next;
}

Document Document::withFirstName(SourceId id, const std::string& name) const
{
    Document next = *this;
    next.m_known.at(id).style.name = name;
    next.listSources();
    return next;
}

Document Document::withDissolved(SourceId id) const
{
    Document next = *this;
    std::erase_if(next.m_steps,
                  [id](const Step& step) { return step.search && step.ownerOf(0) == id; });
    for (Step& step : next.m_steps) {
        for (const int component : step.components().indices<int>()) {
            if (const Leaf& leaf = next.leafOf(component);
                (leaf.isPinned ? leaf.source : leaf.hinted) == id) {
                next.release(component);
            }
        }
        if (std::erase_if(step.correction.hints,
                          [id](const Hint& hint) { return hint.source == id; }) > 0) {
            step.correction.isFollowed = false;
        }
    }
    next.m_known[id] = {id};
    next.regroup();
    return next;
}

Document Document::withReleased(std::span<const int> components) const
{
    Document next = *this;
    std::ranges::for_each(components, std::bind_front(&Document::release, &next));
    next.regroupAfter(*this);
    return next;
}

Leaf& Document::leafOf(int component)
{
    return m_steps.at(&stepOf(component) - m_steps.data()).leaves.at(component % componentsPerStep);
}

void Document::pin(SourceId id)
{
    m_known[id].pinned = true;
    for (Step& step : m_steps) {
        for (NodeId leaf = 0; leaf < std::ssize(step.leaves); ++leaf) {
            step.leaves[leaf].isPinned |=
                step.leaves[leaf].source == id && step.ownerOf(leaf) == id;
        }
    }
}

void Document::spareAlike(int component, SourceId id, const Document& before)
{
    bool soundsBeneath = false;
    bool isAbove = false;
    for (auto&& [step, was] : std::views::zip(m_steps, before.m_steps)) {
        if (isAbove && !soundsBeneath && !was.intake.isOnly &&
            !was.intake.takes(before.ownerOf(component))) {
            step.intake.sources.insert(id);
        }
        isAbove = isAbove || was.components().contains(component);
        soundsBeneath = soundsBeneath || std::ranges::contains(Grouping(was).sources, id);
    }
}

void Document::bringBack(int component)
{
    for (Step& step : m_steps) {
        if (step.search) {
            std::erase(step.search->displaced, component);
        }
    }
}

void Document::release(int component)
{
    if (stepOf(component).search) {
        return;
    }
    Leaf& leaf = leafOf(component);
    const auto later = std::span(m_steps).subspan(&stepOf(component) - m_steps.data() + 1);
    leaf.isPinned = leaf.isPinned && std::ranges::any_of(later, [&](const Step& step) {
                        return step.intake.isOnly && step.intake.takes(leaf.source);
                    });
    leaf.hinted = 0;
}

void Document::regroupAfter(const Document& before)
{
    const auto holdersIn = [](const Document& document) {
        std::set<SourceId> ids;
        for (const Step& step : document.m_steps) {
            for (const Leaf& leaf : step.leaves) {
                // What an earlier step's source has passed on is as much its own.
                ids.insert(leaf.isPinned || leaf.source == leaf.origin ? leaf.source : leaf.hinted);
            }
            ids.insert_range(step.correction.hints | std::views::transform(&Hint::source));
        }
        return ids;
    };
    const std::set<SourceId> now = holdersIn(*this);
    for (const SourceId id : holdersIn(before)) {
        if (id != restId && !now.contains(id) && m_known[id].style.name.empty()) {
            m_known[id] = {id};
        }
    }
    regroup();
}

} // namespace stemma
