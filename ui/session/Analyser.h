#pragma once

#include "core/refine/Separate.h"
#include "core/refine/hints/Hinting.h"
#include "core/refine/pointing/Repairs.h"
#include "ui/session/Focus.h"
#include "ui/session/Worker.h"

namespace stemma {

/// The settings of the next analysis, and the jobs that make steps and follow hints. They take
/// turns on one worker, and each result is spliced into the document as that is when it arrives.
/// The settings follow the step in focus, but only those that the user chose carry on to the next
/// recording.
class Analyser : public QObject {
    Q_OBJECT

public:
    Analyser(Session& session, Focus& focus);

    Worker& worker() { return m_worker; }
    /// What the next analysis will use.
    const Settings& settings() const { return m_settings; }
    const std::vector<int>& channels() const { return m_channels; }
    /// What the next recording will use.
    const Settings& chosenSettings() const { return m_chosenSettings; }
    void setSettings(const Settings& settings);
    void setChannels(const std::vector<int>& channels);
    /// Leaves one of them out, or takes it in. One always stays.
    void toggleChannel(int channel);

    /// It covers channels(), not the area's own, and takes over from any analysis of the same area.
    /// While the recording is not whole, it is postponed. Needs an open session.
    void analyse(Area area);
    /// Does the chosen step again with these settings, or else analyses the whole recording.
    void redo();
    /// After a move of the cut to this count, for a method whose components depend on that.
    void recount(int count);
    /// The selected branches, within the selected area if there is one.
    void takeApart();
    /// Starts the analyses that were postponed. Returns false if there are none.
    bool resume();

    /// The source that a hint is for: the selected one if there is just one, or else a new one.
    SourceId hintTarget() const;
    /// These show at once. Their effect comes later, and is no undo step of its own.
    void addHints(const std::vector<Area>& areas, HintKind kind);
    void eraseHints(const std::vector<Area>& areas);
    /// Makes a new source of the sound in the selected area, or else of the selected branches, and
    /// looks for it everywhere.
    void findSelected();
    /// Works on the selected shape in channels(), and lets go of it. The sound goes to the source,
    /// or else to a muted one of what was removed.
    void repair(Repair what, std::optional<SourceId> target = {});
    /// Analyses the whole recording again, from the stems in a folder.
    void startFromStems(const QString& folder);
    void lookFor(const std::vector<SavedSound>& sounds, const Area& area);
    /// Whether hints have yet to take effect, and will.
    bool owesHints() const
    {
        return m_worker.isBusy() && unfollowedIn(m_session.document()) != nullptr;
    }

signals:
    void settingsChanged();
    void postponed();
    void analysed();

private:
    struct Job {
        Request request;
        QString undoName;
        /// The region whose components the request names, if it names any.
        RegionPtr takenFrom{};
    };
    /// What a job makes of one document.
    struct Outcome {
        Document before;
        Separation separation;
        RegionSummary summary;
        Document after;
    };

    void restart();
    void followStep();
    void enqueue(const Job& job);
    void startNext();
    /// `earlier` is what the job has found for a document that has been edited since.
    void start(const Job& job, const std::optional<Separation>& earlier = {});
    void take(const Job& job, const Outcome& outcome);
    void reportOn(const Outcome& outcome);
    void follow(const Step& step);
    void reportAbsent(std::span<const Following> followings);
    /// An edit that the effect of its hints may join.
    void edit(const QString& name, const Document& next);

    Session& m_session;
    Focus& m_focus;
    Settings m_settings;
    Settings m_chosenSettings;
    std::vector<int> m_channels;
    bool m_isFromProject = false;
    std::vector<std::function<void()>> m_postponed;
    std::deque<Job> m_waiting;
    std::optional<Request> m_running; ///< While the worker is busy with more than hints.
    /// The last whose hints were started on, so that a cancelled job is not started again.
    std::optional<Document> m_tried;
    /// Whether the worker is on a search, which a later hint need not wait for.
    bool m_isSearching = false;
    int m_gesture = History::noGesture;
    Worker m_worker;
};

} // namespace stemma
