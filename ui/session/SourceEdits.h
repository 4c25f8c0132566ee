#pragma once

#include "ui/session/Analyser.h"

#include <QCoreApplication>

namespace stemma {

/// The user's edits as named undo steps, for the mouse, the menus and the keys alike.
class SourceEdits {
    Q_DECLARE_TR_FUNCTIONS(SourceEdits)

public:
    SourceEdits(Session& session, Focus& focus, Analyser& analyser)
        : m_session(session), m_focus(focus), m_analyser(analyser)
    {
    }

    /// These act on the step that shows.
    void moveCut(double height, int gesture = -1);
    void setSourceCount(int count);
    int sourceCount() const;
    Limits sourceCountLimits() const;

    /// These act on the selection. An unused id makes a new source.
    void assignTo(SourceId id);
    /// Of the selected branches, or else empty.
    SourceId createSource();
    void release();
    void dissolve();
    void split();
    void merge();

    void rename(SourceId id, const QString& name);
    void recolour(SourceId id, std::uint32_t rgb);
    void setGain(SourceId id, float gainDb, int gesture = -1);
    /// For the selected time, in the channels that steps are made on.
    void setLocalGain(SourceId id, float gainDb);
    void setMuted(const std::set<SourceId>& ids, bool muted);

    /// How much more or less the chosen step takes, if that is a search.
    std::optional<float> amount() const;
    void setAmount(float amount, int gesture = -1);

    /// Off if it is on, and the other way round.
    void switchStep(StepId id, bool itsHints);
    /// The chosen one, or its hints.
    void removeStep();

private:
    const Document& document() const { return m_session.document(); }
    QString nameOf(const std::set<SourceId>& ids) const;
    void restyle(const QString& step, const std::set<SourceId>& ids,
                 const std::function<void(SourceStyle&)>& change, int gesture = -1);

    Session& m_session;
    Focus& m_focus;
    Analyser& m_analyser;
};

} // namespace stemma
