#include "ui/spectrogram/ResultLevels.h"

#include <cmath>

namespace stemma {

LaneCaches laneCachesOf(const RecordingPtr& recording, float peak, int lanes)
{
    LaneCaches caches(lanes);
    for (int lane = 0; auto& cache : caches) {
        cache = std::make_shared<LevelCache>(recording, peak,
                                             lanes > 1 ? std::optional(lane++) : std::nullopt);
    }
    return caches;
}

ResultLevels::ResultLevels(Workspace& workspace) : m_workspace(workspace)
{
    // So that the rendering does not compete with a drag.
    m_pause.setSingleShot(true);
    m_pause.setInterval(120);
    connect(&m_pause, &QTimer::timeout, this, &ResultLevels::start);
    connect(&workspace.view, &View::lookChanged, this, &ResultLevels::follow);
    connect(&workspace.focus, &Focus::hearingChanged, this, &ResultLevels::follow);
    connect(&m_worker, &Worker::failed, &workspace.session, &Session::reportError,
            Qt::SingleShotConnection);
}

void ResultLevels::setViewport(const Viewport& viewport)
{
    m_viewport = viewport;
    m_worker.makeWay();
    if (m_mix) {
        m_pause.start();
    }
}

void ResultLevels::follow()
{
    const Picture picture = m_workspace.view.look().picture;
    std::optional<HeardMix> mix;
    if (m_workspace.session.isAnalysed() &&
        (picture == Picture::Result || picture == Picture::Removed)) {
        mix = m_workspace.focus.result(picture == Picture::Result ? HeardMix::Kind::Result
                                                                  : HeardMix::Kind::Removed);
    }
    if (mix == m_mix && m_laneCount == m_workspace.view.lanes()) {
        return;
    }
    m_mix = mix;
    m_laneCount = m_workspace.view.lanes();
    m_rendered = {};
    m_worker.makeWay();
    m_mix ? m_pause.start() : m_pause.stop();
    if (!std::exchange(m_lanes, {}).empty()) {
        emit changed();
    }
}

void ResultLevels::start()
{
    constexpr Index mostValues = 32 << 20;
    if (!m_viewport || !m_mix) {
        return;
    }
    const Recording& recording = *m_mix->document.recording();
    const SampleRange wanted =
        SampleRange{std::llround(m_viewport->firstSample), std::llround(m_viewport->endSample)}
            .widened(recording.rateHz() / 8)
            .intersection({0, recording.length()});
    if (wanted.empty() || wanted.size() * recording.channels() > mostValues) {
        return;
    }
    const auto work = [wanted, known = m_rendered, mix = *m_mix, viewport = *m_viewport,
                       lanes = m_laneCount](const Progress& progress) {
        std::pair<Rendered, std::vector<Levels>> result{known, {}};
        auto& [rendered, levels] = result;
        if (known.samples.intersection(wanted) != wanted) {
            Tracks tracks = mix.tracks();
            tracks.range = wanted;
            rendered = {wanted, laneCachesOf(tracks.record(progress).front(),
                                             mix.document.recording()->peak(), lanes)};
        }
        Viewport inside = viewport;
        inside.firstSample -= static_cast<double>(rendered.samples.begin);
        inside.endSample -= static_cast<double>(rendered.samples.begin);
        for (const auto& cache : rendered.caches) {
            progress.report(1);
            levels.push_back(cache->picture(inside, std::chrono::hours(1)));
            levels.back().viewport = viewport;
        }
        return result;
    };
    m_worker.run({}, work, [this](const auto& result) {
        std::tie(m_rendered, m_lanes) = result;
        emit changed();
    });
}

} // namespace stemma
