#include "ui/session/References.h"

#include "core/io/audio/AudioReader.h"
#include "core/output/scores/Ceilings.h"
#include "ui/session/Words.h"

namespace stemma {

using ScoreList = std::vector<SourceScore>;

References::References(Session& session) : m_session(session)
{
    for (const Worker* worker : {&m_reader, &m_sourceScorer, &m_ceilingScorer}) {
        connect(worker, &Worker::failed, &session, &Session::reportError);
    }
    connect(&session, &Session::opened, this, &References::clear);
    connect(&session, &Session::regionsChanged, this, &References::measureCeilings);
    connect(&session, &Session::documentChanged, this, &References::measureSources);
}

std::optional<int> References::trackOf(SourceId id) const
{
    const auto estimate = std::ranges::find(m_scores.ids, id) - m_scores.ids.begin();
    for (int track = 0; track < std::ssize(m_scores.ofSources); ++track) {
        if (std::ranges::contains(m_scores.ofSources[track].estimates, estimate)) {
            return track;
        }
    }
    return std::nullopt;
}

Source References::sourceOf(int track) const
{
    const Document& document = m_session.document();
    const auto found =
        std::ranges::find(document.sources(), std::optional(track),
                          [this](const Source& source) { return trackOf(source.id); });
    return found != document.sources().end() ? *found
                                             : Source{document.sources().back().id + 1 + track};
}

References::Comparison References::comparisonFor(const std::vector<int>& selected) const
{
    const Document& document = m_session.document();
    // Just after an edit, the selection may still be that of the document before.
    if (selected.empty() || !std::ranges::contains(document.components(), selected.front())) {
        return {sourceOf(0).components, 0};
    }
    return {selected, trackOf(document.ownerOf(selected.front())).value_or(0)};
}

FrameGrid References::grid() const
{
    return m_session.isAnalysed() ? m_session.document().stack().back()->region()->analysis->grid()
                                  : Settings().components.grid(m_session.recording().rateHz());
}

void References::load(const QStringList& paths)
{
    const auto read = [paths,
                       mixture = m_session.document().recording()](const Progress& progress) {
        std::vector<RecordingPtr> tracks;
        for (const QString& path : paths) {
            tracks.push_back(
                readRecording(toPath(path), progress.step(std::ssize(tracks), paths.size())));
        }
        requireComparable(*mixture, tracks, static_cast<int>(tracks.size()));
        return tracks;
    };
    m_reader.cancel();
    m_reader.run(tr("Reading references"), read, [this](const auto& tracks) { setTracks(tracks); });
}

void References::clear()
{
    m_reader.cancel();
    setTracks({});
}

void References::renderIdeal(IdealMask kind, int track,
                             const std::function<void(const RecordingPtr&)>& take)
{
    const auto render = [track, stems = idealTracks(m_session.document().recording(), m_tracks,
                                                    grid(), kind)](const Progress& progress) {
        return stems.record(progress).at(track);
    };
    m_reader.run(tr("Applying the ideal mask"), render, take);
}

void References::setTracks(const std::vector<RecordingPtr>& tracks)
{
    m_tracks = tracks;
    m_scores = {};
    measureSources();
    measureCeilings();
    emit tracksChanged();
    emit scoresChanged();
}

void References::measureSources()
{
    m_sourceScorer.cancel();
    if (m_tracks.empty()) {
        return;
    }
    const Document& document = m_session.document();
    std::vector<SourceId> ids;
    std::ranges::transform(document.sources(), std::back_inserter(ids), &Source::id);
    const auto measure = [document, tracks = m_tracks](const Progress& progress) {
        return scoreSources(document, tracks, progress);
    };
    m_sourceScorer.run({}, measure, [this, ids](const ScoreList& scores) {
        m_scores.ofSources = scores;
        m_scores.ids = ids;
        emit scoresChanged();
    });
}

void References::measureCeilings()
{
    m_ceilingScorer.cancel();
    m_scores.ofBestGrouping.clear();
    m_scores.ofIdealBinaryMask.clear();
    if (m_tracks.empty()) {
        return;
    }
    const auto measure = [document = m_session.document(), tracks = m_tracks,
                          grid = grid()](const Progress& progress) {
        const auto ideal =
            idealTracks(document.recording(), tracks, grid, IdealMask::Binary).record(progress);
        return std::pair(
            scoreSources(bestGrouping(document, tracks, progress), tracks, progress),
            evaluate(document.recording(), tracks, ideal, Matching::OneToOne, progress));
    };
    m_ceilingScorer.run({}, measure, [this](const std::pair<ScoreList, ScoreList>& ceilings) {
        std::tie(m_scores.ofBestGrouping, m_scores.ofIdealBinaryMask) = ceilings;
        emit scoresChanged();
    });
}

} // namespace stemma
