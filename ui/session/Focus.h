#pragma once

#include "core/document/Remix.h"
#include "ui/session/Session.h"

namespace stemma {

enum class Listening { Original, Mix, Selection, AllButSelection };

/// What to play: a document, with a factor for each of its sources.
struct HeardMix {
    Document document;
    Gains gains;
};

/// What the user attends to: the step shown, the selection, the pointer and what is heard. The
/// views are linked through it. None of it is saved or undone.
class Focus : public QObject {
    Q_OBJECT

public:
    explicit Focus(Session& session);

    /// The step that commands act on, which may be off. Null if there is none.
    const Step* chosenStep() const;
    /// Whether it is that step's hints that are chosen.
    bool isOnHints() const
    {
        return m_onHints && chosenStep() != nullptr && !chosenStep()->search &&
               !chosenStep()->correction.hints.empty();
    }
    /// The step whose tree shows: the chosen one if that is on, or else the highest that is. For
    /// a search, it is the analysis that helps it.
    const Step* step() const;
    void chooseStep(StepId id, bool itsHints = false);

    /// Selecting branches selects the sources that they are in, and the other way round.
    const std::vector<int>& components() const { return m_components; }
    const std::set<SourceId>& sources() const { return m_sources; }
    /// The branch of the step from which the keys walk, or noNode.
    NodeId branch() const { return m_branch; }
    bool isOnSources() const { return m_onSources; }
    /// With `toggle`, the branch joins or leaves what is selected.
    void selectBranch(NodeId node, bool toggle = false);
    void selectSources(const std::set<SourceId>& ids);

    /// The components under the pointer, which light up everywhere.
    const std::vector<int>& pointed() const { return m_pointed; }
    void point(const std::vector<int>& components);

    const std::optional<Area>& area() const { return m_area; }
    void selectArea(const std::optional<Area>& area);

    const std::set<SourceId>& soloed() const { return m_soloed; }
    void setSoloed(const std::set<SourceId>& ids, bool solo);
    Listening listening() const { return m_listening; }
    void listenTo(Listening listening);
    /// Plays another recording of the same shape, such as an ideal stem, until listenTo().
    void audition(const RecordingPtr& recording);
    bool isAuditioning() const { return m_audition != nullptr; }
    /// Needs an open session.
    HeardMix heardMix() const;

signals:
    void stepChanged();
    void selectionChanged();
    void pointedChanged();
    void areaChanged();
    /// Anything that heardMix() depends on, the document included.
    void hearingChanged();

private:
    void followRegions();
    void followDocument();
    void announceSelection();

    Session& m_session;
    std::set<StepId> m_stepsOn;
    StepId m_step = 0;
    bool m_onHints = false;
    std::vector<int> m_components;
    std::set<SourceId> m_sources;
    bool m_onSources = false;
    NodeId m_branch = noNode;
    std::vector<int> m_pointed;
    std::optional<Area> m_area;
    std::set<SourceId> m_soloed;
    Listening m_listening = Listening::Mix;
    RecordingPtr m_audition;
};

} // namespace stemma
