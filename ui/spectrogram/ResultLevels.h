#pragma once

#include "ui/session/Workspace.h"

#include <QTimer>

namespace stemma {

using LaneCaches = std::vector<std::shared_ptr<LevelCache>>;

/// One for each channel, or one for all.
LaneCaches laneCachesOf(const RecordingPtr& recording, float peak, int lanes);

/// While the view shows the result or what was removed, this renders the part in view as it will
/// sound, and takes its levels. It leaves out a view of many minutes.
class ResultLevels : public QObject {
    Q_OBJECT

public:
    explicit ResultLevels(Workspace& workspace);

    void setViewport(const Viewport& viewport);
    /// Empty unless they are of the present result.
    const std::vector<Levels>& lanes() const { return m_lanes; }
    bool isBusy() const { return m_pause.isActive() || m_worker.isBusy(); }

signals:
    void changed();

private:
    /// Some of a result, which further views may lie in.
    struct Rendered {
        SampleRange samples;
        LaneCaches caches;
    };

    void follow();
    void start();

    Workspace& m_workspace;
    std::optional<Viewport> m_viewport;
    std::optional<HeardMix> m_mix;
    int m_laneCount = 1;
    Rendered m_rendered;
    std::vector<Levels> m_lanes;
    QTimer m_pause;
    Worker m_worker;
};

} // namespace stemma
