#pragma once

#include "core/dsp/IdealMasks.h"
#include "core/output/scores/Evaluation.h"
#include "ui/session/Session.h"
#include "ui/session/Worker.h"

namespace stemma {

/// The true sources of the open recording, if the user has them, and how the document's do against
/// them. Scores follow the document on a worker, and lag it by the time that they take.
class References : public QObject {
    Q_OBJECT

public:
    struct Scores {
        /// Empty until measured; otherwise one for each track.
        std::vector<SourceScore> ofSources;
        std::vector<SourceScore> ofBestGrouping;
        std::vector<SourceScore> ofIdealBinaryMask;
        /// The id of the source that each estimate in ofSources stands for.
        std::vector<SourceId> ids;
    };

    struct Comparison {
        std::vector<int> components;
        int track = 0;
    };

    explicit References(Session& session);

    Worker& reader() { return m_reader; }
    const std::vector<RecordingPtr>& tracks() const { return m_tracks; }
    const Scores& scores() const { return m_scores; }
    /// The track that a source was measured against.
    std::optional<int> trackOf(SourceId id) const;
    /// The source that was measured against a track, whose colour it takes, or else an unused one.
    Source sourceOf(int track) const;
    /// The selected components with their source's track, or else the first track's own source.
    Comparison comparisonFor(const std::vector<int>& selected) const;
    /// The grid of the ideal masks: that of the last analysis.
    FrameGrid grid() const;

    /// In place of any before.
    void load(const QStringList& paths);
    void clear();
    /// Hands `take` the stem that an ideal mask gives for one track, once it is made.
    void renderIdeal(IdealMask kind, int track,
                     const std::function<void(const RecordingPtr&)>& take);

signals:
    void tracksChanged();
    void scoresChanged();

private:
    void setTracks(const std::vector<RecordingPtr>& tracks);
    void measureSources();
    void measureCeilings();

    Session& m_session;
    std::vector<RecordingPtr> m_tracks;
    Scores m_scores;
    Worker m_reader;
    Worker m_sourceScorer;
    Worker m_ceilingScorer;
};

} // namespace stemma
