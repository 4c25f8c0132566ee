#include "ui/session/SourceEdits.h"

#include "core/document/Edits.h"
#include "core/methods/pointing/PointedDecomposition.h"
#include "core/refine/pointing/Pointing.h"
#include "ui/session/Words.h"

namespace stemma {

void SourceEdits::moveCut(double height, int gesture)
{
    m_session.edit(tr("Move Cut"), document().withCutHeight(height, m_focus.step()->id), gesture);
}

void SourceEdits::setSourceCount(int count)
{
    if (count != sourceCount()) {
        m_session.edit(tr("Move Cut"), document().withSourceCount(count, m_focus.step()->id));
        m_analyser.recount(m_focus.step()->sourceCount());
    }
}

int SourceEdits::sourceCount() const
{
    return m_focus.step()->sourceCount() + document().searchesBeside(*m_focus.step());
}

Limits SourceEdits::sourceCountLimits() const
{
    const Step& step = *m_focus.step();
    const int beside = document().searchesBeside(step);
    return {step.sourceCount(1) + beside, step.sourceCount(step.tree().leafCount()) + beside};
}

void SourceEdits::assignTo(SourceId id)
{
    const Document next = document().withAssigned(m_focus.components(), id);
    m_session.edit(tr("Assign to %1").arg(Words::name(next, id)), next);
}

SourceId SourceEdits::createSource()
{
    const SourceId id = document().freeId();
    const std::vector<int> branches =
        m_focus.isOnSources() ? std::vector<int>() : m_focus.components();
    m_session.edit(tr("New Source"), document().withAssigned(branches, id));
    m_focus.selectSources({id});
    return id;
}

void SourceEdits::release()
{
    m_session.edit(tr("Release Pins"), document().withReleased(m_focus.components()));
}

void SourceEdits::dissolve()
{
    Document next = document();
    for (const SourceId id : m_focus.sources()) {
        next = next.withDissolved(id);
    }
    m_session.edit(tr("Dissolve %1").arg(nameOf(m_focus.sources())), next);
}

void SourceEdits::split()
{
    Document next = document();
    for (const SourceId id : m_focus.sources()) {
        next = stemma::split(next, id);
    }
    m_session.edit(tr("Split %1").arg(nameOf(m_focus.sources())), next);
}

void SourceEdits::merge()
{
    const Gains gains = remixGains(document());
    std::vector<std::pair<float, std::vector<LocalGain>>> merged;
    for (std::size_t index = 0; index < gains.size(); ++index) {
        if (const SourceId id = document().sources()[index].id;
            id != restId && m_focus.sources().contains(id)) {
            merged.emplace_back(gains[index], document().sources()[index].style.localGains);
        }
    }
    m_session.edit(tr("Merge %1").arg(nameOf(m_focus.sources())),
                   stemma::merge(document(), m_focus.sources()));
    if (std::ranges::adjacent_find(merged, std::not_equal_to()) != merged.end()) {
        emit m_session.noticed({Notice::Kind::Warning,
                                tr("Those sources had different gains or mutes. Merged, they "
                                   "share one, so the result has changed."),
                                {},
                                {},
                                m_session.untilUndone()});
    }
}

void SourceEdits::rename(SourceId id, const QString& name)
{
    if (name.simplified() != Words::name(*document().source(id))) {
        restyle(tr("Rename %1"), {id},
                [&](SourceStyle& style) { style.name = name.simplified().toStdString(); });
    }
}

void SourceEdits::recolour(SourceId id, std::uint32_t rgb)
{
    restyle(tr("Recolour %1"), {id}, [=](SourceStyle& style) { style.colour = rgb & 0xFFFFFFU; });
}

void SourceEdits::setGain(SourceId id, float gainDb, int gesture)
{
    const float held = std::clamp(gainDb, lowestGainDb, highestGainDb);
    if (held != document().source(id)->style.gainDb) {
        restyle(
            tr("Change Gain of %1"), {id}, [=](SourceStyle& style) { style.gainDb = held; },
            gesture);
        m_focus.listenTo(Listening::Result);
    }
}

void SourceEdits::setLocalGain(SourceId id, float gainDb)
{
    m_session.edit(tr("Change Gain of %1 in the Selection").arg(nameOf({id})),
                   withLocalGain(document(), id,
                                 {m_focus.area().value().samples, m_analyser.channels(),
                                  std::clamp(gainDb, lowestGainDb, highestGainDb)}));
    m_focus.listenTo(Listening::Result);
}

void SourceEdits::setMuted(const std::set<SourceId>& ids, bool muted)
{
    restyle(muted ? tr("Mute %1") : tr("Unmute %1"), ids,
            [=](SourceStyle& style) { style.muted = muted; });
    m_focus.listenTo(Listening::Result);
}

std::optional<float> SourceEdits::amount() const
{
    const Step* step = m_focus.chosenStep();
    return step != nullptr && step->search && !step->isExact()
               ? std::optional(step->found().amount())
               : std::nullopt;
}

void SourceEdits::setAmount(float amount, int gesture)
{
    const float held = std::clamp(amount, -FoundShares::widestAmount, FoundShares::widestAmount);
    if (const std::optional<float> present = this->amount(); present && *present != held) {
        m_session.edit(tr("Take More or Less"),
                       withAmount(document(), m_focus.chosenStep()->id, held), gesture);
    }
}

void SourceEdits::switchStep(StepId id, bool itsHints)
{
    QString name;
    const Document next = document().withChanged(id, [&](Step& step) {
        bool& isOn = itsHints ? step.correction.isOn : step.isOn;
        isOn = !isOn;
        name = (isOn ? tr("Switch %1 On") : tr("Switch %1 Off"))
                   .arg(itsHints ? tr("Hints") : tr("Step"));
    });
    m_session.edit(name, next);
}

void SourceEdits::removeStep()
{
    const StepId id = m_focus.chosenStep()->id;
    if (m_focus.isOnHints()) {
        m_session.edit(tr("Erase Hints"),
                       document().withChanged(id, [](Step& step) { step.correction = {}; }));
    } else {
        m_session.edit(tr("Delete Step"), document().withoutStep(id));
    }
}

QString SourceEdits::nameOf(const std::set<SourceId>& ids) const
{
    return ids.size() == 1 ? Words::name(*document().source(*ids.begin()))
                           : tr("%1 Sources").arg(ids.size());
}

void SourceEdits::restyle(const QString& step, const std::set<SourceId>& ids,
                          const std::function<void(SourceStyle&)>& change, int gesture)
{
    Document next = document();
    for (const SourceId id : ids) {
        SourceStyle style = next.source(id)->style;
        change(style);
        next = next.withStyle(id, style);
    }
    m_session.edit(step.arg(nameOf(ids)), next, gesture);
}

} // namespace stemma
