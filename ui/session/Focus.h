#pragma once

#include "ui/session/HeardMix.h"
#include "ui/session/Session.h"

namespace stemma {

enum class Listening { Original, Result, Selection, AllButSelection, Removed };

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

    /// The part of the spectrogram that is selected, and the least area that holds it.
    const Shape& shape() const { return m_shape; }
    const std::optional<Area>& area() const { return m_area; }
    void selectShape(const Shape& shape);
    void selectArea(const std::optional<Area>& area) { selectShape(area ? Shape{*area} : Shape()); }

    const std::set<SourceId>& soloed() const { return m_soloed; }
    void setSoloed(const std::set<SourceId>& ids, bool solo);
    const std::set<int>& soloedChannels() const { return m_soloedChannels; }
    void toggleChannelSolo(int channel);
    Listening listening() const { return m_listening; }
    void listenTo(Listening listening);
    /// Plays another recording of the same shape, such as an ideal stem, until listenTo().
    void audition(const RecordingPtr& recording);
    bool isAuditioning() const { return m_audition != nullptr; }
    /// Needs an open session.
    HeardMix heardMix() const;
    /// The result, or what it lacks, whatever is being heard.
    HeardMix result(HeardMix::Kind kind) const;

signals:
    void stepChanged();
    void selectionChanged();
    void pointedChanged();
    void areaChanged();
    /// Anything that heardMix() depends on, the document included.
    void hearingChanged();

private:
    HeardMix heardInAllChannels() const;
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
    Shape m_shape;
    std::optional<Area> m_area;
    std::set<int> m_soloedChannels;
    std::set<SourceId> m_soloed;
    Listening m_listening = Listening::Result;
    RecordingPtr m_audition;
};

} // namespace stemma
