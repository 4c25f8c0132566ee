#include "ui/session/Analyser.h"

#include "core/document/BriefSounds.h"
#include "core/document/Edits.h"
#include "core/refine/Separate.h"
#include "ui/session/Words.h"

namespace stemma {
namespace {

/// Only NMF can look for saved sounds.
Settings settingsFor(const std::vector<SavedSound>& sounds, const Settings& chosen)
{
    return sounds.empty() || chosen.components.method == Method::Nmf ? chosen : Settings();
}

QStringList absentIn(const Search& search)
{
    QStringList names;
    for (const Search::Finding& finding : search.findings) {
        if (finding.components.empty()) {
            names << QString::fromStdString(finding.name);
        }
    }
    return names;
}

/// The pinned sources that had sound, and have none afterwards.
QStringList emptiedBy(const Document& after, const Document& before)
{
    QStringList names;
    for (const Source& source : before.sources()) {
        const Source* heir = after.source(source.id);
        if (source.pinned && !source.components.empty() &&
            (heir == nullptr || !heir->pinned || !heir->holdsSound())) {
            names << Words::name(source);
        }
    }
    return names;
}

/// Null if no region has just this area.
RegionPtr regionOver(const Document& document, const Area& area)
{
    const auto layer = std::ranges::find(document.layers(), area,
                                         [](const Layer& each) { return each.region->area; });
    return layer == document.layers().end() ? nullptr : layer->region;
}

} // namespace

Analyser::Analyser(Session& session, Focus& focus) : m_session(session), m_focus(focus)
{
    connect(&m_worker, &Worker::failed, &session, &Session::reportError);
    connect(&m_worker, &Worker::cancelled, this, [this] { m_waiting.clear(); });
    connect(&m_worker, &Worker::busyChanged, this, &Analyser::startNext);
    connect(&session, &Session::opened, this, &Analyser::restart);
    connect(&focus, &Focus::layerChanged, this, &Analyser::followLayer);
}

void Analyser::setSettings(const Settings& settings)
{
    m_settings = m_chosenSettings = settings;
    emit settingsChanged();
}

void Analyser::setChannels(const std::vector<int>& channels)
{
    m_channels = channels;
    setSettings(m_settings);
}

void Analyser::analyse(Area area, const std::vector<SavedSound>& sounds)
{
    if (!m_session.isWhole()) {
        // The recording's length is not sure yet.
        const bool isAll = area.samples == Area::wholeOf(m_session.recording()).samples;
        m_postponed.emplace_back([this, area, sounds, isAll]() mutable {
            area.samples = isAll ? Area::wholeOf(m_session.recording()).samples : area.samples;
            analyse(area, sounds);
        });
        emit postponed();
        return;
    }
    area.channels = m_channels;
    const QString stepName = regionOver(m_session.document(), area)
                                 ? tr("Analyse Again")
                                 : tr("Separate %1").arg(Words::area(area, m_session.recording()));
    std::erase_if(m_waiting, [&](const Request& request) { return request.area.overlaps(area); });
    m_waiting.push_back({area, settingsFor(sounds, m_settings), sounds,
                         sounds.empty() ? stepName : tr("Look for Saved Sounds")});
    if (m_running.overlaps(area)) {
        m_worker.makeWay();
    }
    startNext();
}

bool Analyser::resume()
{
    const auto postponed = std::exchange(m_postponed, {});
    std::ranges::for_each(postponed, [](const auto& request) { request(); });
    return !postponed.empty();
}

void Analyser::restart()
{
    m_postponed.clear();
    // A project's settings may hold what no control shows, such as a fixed number of sources.
    if (std::exchange(m_isFromProject, !m_session.projectPath().isEmpty())) {
        m_chosenSettings = {};
    }
    m_settings = m_chosenSettings;
    m_channels = Area::wholeOf(m_session.recording()).channels;
    m_worker.cancel();
    emit settingsChanged();
}

void Analyser::followLayer()
{
    if (const Layer* layer = m_focus.layer()) {
        m_settings = layer->region->analysis->settings;
        m_channels = layer->region->area.channels;
        emit settingsChanged();
    }
}

void Analyser::startNext()
{
    if (!m_worker.isBusy() && !m_waiting.empty()) {
        const Request request = m_waiting.front();
        m_waiting.pop_front();
        start(request);
    }
}

void Analyser::start(const Request& request, const std::optional<Search>& earlier)
{
    const auto work = [request, earlier, before = m_session.document()](const Progress& progress) {
        const std::vector<KeptSound> kept = pinnedBriefSounds(before, request.area);
        const Search search =
            earlier && earlier->kept == kept
                ? *earlier
                : separateRegion(
                      before.recording(), request.area, request.settings, request.sounds, progress,
                      earlier ? earlier->region : regionOver(before, request.area), kept);
        return Outcome{before, search, RegionSummary::of(*search.region),
                       withSearch(before, search)};
    };
    m_running = request.area;
    m_worker.run(tr("Finding the sounds"), work,
                 [this, request](const Outcome& outcome) { take(request, outcome); });
}

void Analyser::take(const Request& request, const Outcome& outcome)
{
    const auto& [before, search, summary, after] = outcome;
    const Area& area = search.region->area;
    if (search.region == regionOver(before, area)) {
        emit m_session.noticed({Notice::Kind::Hint, tr("These settings give the same sounds as "
                                                       "before. Change one for another result.")});
        return;
    }
    if (before != m_session.document()) {
        start(request, search);
        return;
    }
    m_session.addSummary(search.region, summary);
    const auto touches = [&](const Hint& hint) { return hint.touches(area); };
    // What opening a file does by itself is not the user's work, to be undone or saved.
    if (search.findings.empty() && m_session.history().count() == 0 && before.layers().empty() &&
        before.hints().empty() && area == Area::wholeOf(m_session.recording())) {
        m_session.setDocument(after);
    } else if (std::ranges::any_of(after.hints(), touches)) {
        m_session.edit(request.stepName, after, std::span(&area, 1));
    } else {
        m_session.edit(request.stepName, after);
    }
    emit analysed();
    reportOn(outcome);
}

void Analyser::reportOn(const Outcome& outcome)
{
    History& history = m_session.history();
    const auto warn = [&](const QString& text) {
        emit m_session.noticed(
            {Notice::Kind::Warning, text, tr("Undo"), [&history, index = history.index() - 1] {
                 history.setIndex(std::min(index, history.index()));
             }});
    };
    if (losesPins(outcome.before, outcome.search.region->area)) {
        warn(tr("This region replaced one that you had edited. Outside the new one, those edits no "
                "longer apply."));
    } else if (const QStringList absent = absentIn(outcome.search); !absent.isEmpty()) {
        emit m_session.noticed(
            {Notice::Kind::Hint, tr("Not found here: %1.").arg(absent.join(", "))});
    } else if (const QStringList emptied = emptiedBy(outcome.after, outcome.before);
               !emptied.isEmpty()) {
        warn(
            tr("Nothing in the new analysis sounds like %1, so that sound is now in other sources.")
                .arg(emptied.join(", ")));
    }
}

} // namespace stemma
