#pragma once

#include "core/refine/sounds/FindSounds.h"
#include "ui/session/Focus.h"
#include "ui/session/Worker.h"

namespace stemma {

/// The settings of the next analysis, and the job that makes a region with them. They follow the
/// region in focus, but only those that the user chose carry on to the next recording.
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

    /// Takes over from the analyses that it overlaps, and follows the others. It covers channels(),
    /// not the area's own.
    /// While the recording is not whole, it is postponed. Needs an open session.
    void analyse(Area area, const std::vector<SavedSound>& sounds = {});
    /// Starts the analyses that were postponed. Returns false if there are none.
    bool resume();

signals:
    void settingsChanged();
    void postponed();
    void analysed();

private:
    struct Request {
        Area area;
        Settings settings;
        std::vector<SavedSound> sounds;
        QString stepName;
    };
    /// What a request makes of one document.
    struct Outcome {
        Document before;
        Search search;
        RegionSummary summary;
        Document after;
    };

    void restart();
    void followLayer();
    void startNext();
    /// `earlier` is what the request has found for a document that has been edited since.
    void start(const Request& request, const std::optional<Search>& earlier = {});
    void take(const Request& request, const Outcome& outcome);
    void reportOn(const Outcome& outcome);

    Session& m_session;
    Focus& m_focus;
    Settings m_settings;
    Settings m_chosenSettings;
    std::vector<int> m_channels;
    bool m_isFromProject = false;
    std::vector<std::function<void()>> m_postponed;
    std::deque<Request> m_waiting;
    Area m_running; ///< While the worker is busy.
    Worker m_worker;
};

} // namespace stemma
