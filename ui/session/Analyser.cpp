#include "ui/session/Analyser.h"

#include "core/io/audio/Stems.h"
#include "core/methods/pointing/PointedDecomposition.h"
#include "core/refine/pointing/Learning.h"
#include "core/refine/pointing/Pointing.h"
#include "ui/session/Words.h"

namespace stemma {
namespace {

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

} // namespace

Analyser::Analyser(Session& session, Focus& focus) : m_session(session), m_focus(focus)
{
    connect(&m_worker, &Worker::failed, &session, &Session::reportError);
    connect(&m_worker, &Worker::cancelled, this, [this] { m_waiting.clear(); });
    connect(&m_worker, &Worker::busyChanged, this, &Analyser::startNext);
    connect(&session, &Session::opened, this, &Analyser::restart);
    connect(&session.history(), &History::changed, this, &Analyser::startNext);
    connect(&focus, &Focus::stepChanged, this, &Analyser::followStep);
}

void Analyser::setSettings(const Settings& settings)
{
    m_settings = m_chosenSettings = settings;
    m_chosenSettings.components.stems.clear();
    emit settingsChanged();
}

void Analyser::setChannels(const std::vector<int>& channels)
{
    m_channels = channels;
    setSettings(m_settings);
}

void Analyser::toggleChannel(int channel)
{
    std::vector<int> others;
    std::ranges::set_symmetric_difference(m_channels, std::array{channel},
                                          std::back_inserter(others));
    setChannels(others.empty() ? m_channels : others);
}

void Analyser::analyse(Area area)
{
    if (!m_session.isWhole()) {
        // The recording's length is not sure yet.
        const bool isAll = area.samples == Area::wholeOf(m_session.recording()).samples;
        m_postponed.emplace_back([this, area, isAll]() mutable {
            area.samples = isAll ? Area::wholeOf(m_session.recording()).samples : area.samples;
            analyse(area);
        });
        emit postponed();
        return;
    }
    area.channels = m_channels;
    enqueue({{area, m_settings}, tr("Separate %1").arg(Words::area(area, m_session.recording()))});
}

void Analyser::redo()
{
    if (m_focus.chosenStep() == nullptr) {
        analyse(Area::wholeOf(m_session.recording()));
        return;
    }
    if (m_focus.chosenStep()->search) {
        edit(tr("Search Again"),
             m_session.document().withChanged(m_focus.chosenStep()->id, &Step::askAgain));
        return;
    }
    Request request = Request::toRedo(*m_focus.chosenStep());
    request.area.channels = m_channels;
    request.settings = m_settings;
    enqueue({request, tr("Analyse Again")});
}

void Analyser::recount(int count)
{
    const Step& step = *m_focus.step();
    if (!step.search && methodOf(step.settings()).takesSourceCount) {
        Request request = Request::toRedo(step);
        request.settings.cut = {count, std::nullopt};
        enqueue({request, tr("Analyse Again")});
    }
}

void Analyser::takeApart()
{
    const Step& step = *m_focus.step();
    Request request = Request::toTakeApart(step, m_focus.components());
    if (const auto& selection = m_focus.area(); selection && selection->overlaps(step.area())) {
        request.area = {selection->samples, selection->lowHz, selection->highHz,
                        step.area().channels};
    }
    enqueue({request, tr("Take Apart Further"), step.analysed});
}

SourceId Analyser::hintTarget() const
{
    const std::set<SourceId>& ids = m_focus.sources();
    return ids.size() == 1 && !ids.contains(restId) ? *ids.begin() : m_session.document().freeId();
}

void Analyser::addHints(const std::vector<Area>& areas, HintKind kind)
{
    const SourceId id = hintTarget();
    Document next = m_session.document();
    if (kind == HintKind::Silent && next.source(id) == nullptr) {
        emit m_session.noticed(
            {Notice::Kind::Hint, tr("First select the source that this sound is not part of.")});
        return;
    }
    for (const Area& area : areas) {
        next = withHint(next, {id, area.samples, area.lowHz, area.highHz, kind});
    }
    if (next == m_session.document()) {
        emit m_session.noticed(
            {Notice::Kind::Hint, tr("A hint has to lie in a separated region.")});
        return;
    }
    const bool isNew = next.steps().size() > m_session.document().steps().size();
    edit(isNew ? tr("Find a Sound") : tr("Hint for %1").arg(Words::name(*next.source(id))), next);
    m_focus.selectSources({id});
}

void Analyser::eraseHints(const std::vector<Area>& areas)
{
    edit(tr("Erase Hints"), withoutHints(m_session.document(), [&](const Hint& hint) {
             return std::ranges::any_of(areas, std::bind_front(&Hint::touches, hint));
         }));
}

void Analyser::findSelected()
{
    if (m_focus.area()) {
        m_focus.selectSources({});
        addHints(m_focus.shape(), HintKind::Mostly);
        m_focus.selectArea(std::nullopt);
        return;
    }
    const Area& own = m_session.document().stepOf(m_focus.components().front()).area();
    const Step* host = hostOf(m_session.document().stack(), own);
    const Area area = host != nullptr ? host->area() : own;
    const SourceId branch = m_session.document().freeId();
    m_isSearching = false;
    m_worker.run(tr("Listening to the branch"),
                 std::bind_front(soundOf,
                                 m_session.document().withAssigned(m_focus.components(), branch),
                                 branch),
                 [this, area](const SavedSound& sound) {
                     const SourceId id = m_session.document().freeId();
                     edit(tr("Find a Sound"), withSearch(m_session.document(), id, area, {sound}));
                     m_focus.selectSources({id});
                 });
}

void Analyser::repair(Repair what, std::optional<SourceId> target)
{
    Shape shape = m_focus.shape();
    std::ranges::for_each(shape, [this](Area& box) { box.channels = m_channels; });
    const Document& document = m_session.document();
    const Document next = target ? withRepair(document, shape, what, *target)
                                 : withRemoval(document, shape, what, tr("Removed").toStdString());
    if (next == document) {
        emit m_session.noticed(
            {Notice::Kind::Hint, tr("Separate that part of the recording first.")});
        return;
    }
    const StepId id = document.freeStepId();
    edit(Words::step(*next.step(id), next), next);
    m_focus.chooseStep(id);
    m_focus.selectArea(std::nullopt);
    m_focus.listenTo(Listening::Result);
}

void Analyser::startFromStems(const QString& folder)
{
    const auto read = [path = toPath(folder),
                       recording = m_session.document().recording()](const Progress& progress) {
        return readStems(path, *recording, progress);
    };
    m_worker.cancel();
    m_running.reset();
    m_isSearching = false;
    m_worker.run(tr("Reading the stems"), read, [this](const std::vector<RecordingPtr>& stems) {
        Request request{Area::wholeOf(m_session.recording())};
        request.settings.components.stems = stems;
        enqueue({request, tr("Start from Stems")});
    });
}

void Analyser::lookFor(const std::vector<SavedSound>& sounds, const Area& area)
{
    if (hostOf(m_session.document().stack(), area) == nullptr) {
        emit m_session.noticed(
            {Notice::Kind::Hint, tr("Separate that part of the recording first.")});
        return;
    }
    edit(tr("Look for Saved Sounds"), withSounds(m_session.document(), sounds, area));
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
    m_tried = m_session.document();
    m_worker.cancel();
    m_tried.reset();
    emit settingsChanged();
}

void Analyser::followStep()
{
    if (const Step* step = m_focus.chosenStep()) {
        m_settings = step->settings();
        m_channels =
            step->isRepair() ? step->search.value().within.channels : step->area().channels;
        emit settingsChanged();
    }
}

void Analyser::enqueue(const Job& job)
{
    // Nor does a selection wait for the first analysis of a long recording.
    const auto givesWay = [&](const Request& other) {
        const bool isFirst = m_session.document().steps().empty() &&
                             other.area == Area::wholeOf(m_session.recording());
        return isFirst ||
               (other.area == job.request.area && other.components == job.request.components);
    };
    std::erase_if(m_waiting, [&](const Job& other) { return givesWay(other.request); });
    m_waiting.push_back(job);
    if (m_running && givesWay(*m_running)) {
        m_worker.makeWay();
    }
    startNext();
}

void Analyser::startNext()
{
    if (m_worker.isBusy() || !m_session.isOpen()) {
        return;
    }
    const Step* unfollowed = unfollowedIn(m_session.document());
    if (unfollowed != nullptr && m_tried != m_session.document()) {
        follow(*unfollowed);
    }
    while (!m_worker.isBusy() && !m_waiting.empty()) {
        const Job job = m_waiting.front();
        m_waiting.pop_front();
        start(job);
    }
}

void Analyser::start(const Job& job, const std::optional<Separation>& earlier)
{
    // Doing it again would bring back a step that has been removed meanwhile.
    if (job.request.redone && m_session.document().step(*job.request.redone) == nullptr) {
        return;
    }
    if (job.takenFrom &&
        !std::ranges::contains(m_session.document().stack(), job.takenFrom, &Step::analysed)) {
        emit m_session.noticed(
            {Notice::Kind::Warning,
             tr("The branch was not taken apart, since its tree has been replaced meanwhile.")});
        return;
    }
    const auto work = [request = job.request, earlier,
                       before = m_session.document()](const Progress& progress) {
        const Separation separation = separationOf(before, request, progress, earlier);
        return Outcome{before, separation, RegionSummary::of(*separation.region),
                       withSeparation(before, separation)};
    };
    m_running = job.request;
    m_isSearching = false;
    m_worker.run(tr("Finding the sounds"), work,
                 [this, job](const Outcome& outcome) { take(job, outcome); });
}

void Analyser::take(const Job& job, const Outcome& outcome)
{
    const auto& [before, separation, summary, after] = outcome;
    if (before != m_session.document()) {
        start(job, separation);
        return;
    }
    if (after == before) {
        emit m_session.noticed({Notice::Kind::Hint, tr("These settings give the same sounds as "
                                                       "before. Change one for another result.")});
        return;
    }
    m_session.addSummary(separation.region, summary);
    // What opening a file does by itself is not the user's work, to be undone or saved.
    if (m_session.history().count() == 0 && before.steps().empty() &&
        after.takesEverything(after.steps().front())) {
        m_session.setDocument(after);
    } else {
        edit(separation.request.redone ? tr("Analyse Again") : job.undoName, after);
    }
    m_focus.chooseStep(separation.request.redone.value_or(before.freeStepId()));
    emit analysed();
    reportOn(outcome);
}

void Analyser::reportOn(const Outcome& outcome)
{
    History& history = m_session.history();
    if (const QStringList emptied = emptiedBy(outcome.after, outcome.before); !emptied.isEmpty()) {
        emit m_session.noticed({Notice::Kind::Warning,
                                tr("Nothing in the new analysis sounds like %1, so that sound is "
                                   "now in other sources.")
                                    .arg(emptied.join(", ")),
                                tr("Undo"),
                                [&history, index = history.index() - 1] {
                                    history.setIndex(std::min(index, history.index()));
                                },
                                m_session.untilUndone()});
    }
}

void Analyser::follow(const Step& step)
{
    using Result = std::pair<std::vector<Following>, std::optional<RegionSummary>>;
    const auto work = [id = step.id, document = m_session.document()](const Progress& progress) {
        Result result{followingsOf(document, *document.step(id), Pace::NearFirst, progress), {}};
        if (const RegionPtr& region = result.first.front().region) {
            result.second = RegionSummary::of(*region);
        }
        return result;
    };
    m_tried = m_session.document();
    m_running.reset();
    m_isSearching = step.search.has_value();
    m_worker.run(m_isSearching ? tr("Looking for the sound") : tr("Following the hints"), work,
                 [this](const Result& result) {
                     const auto& [followings, summary] = result;
                     m_tried.reset();
                     m_isSearching = false;
                     // Redo may have led to a state that has its effect already.
                     if (unfollowedIn(m_session.document()) == nullptr) {
                         return;
                     }
                     if (summary) {
                         m_session.addSummary(followings.front().region, *summary);
                     }
                     m_session.complete(
                         std::ranges::fold_left(followings, m_session.document(), withFollowing),
                         m_gesture);
                     reportAbsent(followings);
                 });
}

void Analyser::reportAbsent(std::span<const Following> followings)
{
    QStringList names;
    for (const Following& following : followings) {
        const Step* step = m_session.document().step(following.before.id);
        if (step == nullptr || !step->search || !step->correction.isFollowed ||
            step->found().soundsIn({0, m_session.recording().length()})) {
            continue;
        }
        if (step->isRepair()) {
            emit m_session.noticed(
                {Notice::Kind::Hint,
                 tr("Nothing stands out from the voice and the background there. "
                    "Hold Shift to take exactly what is selected."),
                 {},
                 {},
                 m_session.untilEdited()});
        } else {
            names << Words::name(m_session.document(), step->ownerOf(0));
        }
    }
    if (!names.isEmpty()) {
        emit m_session.noticed(
            {Notice::Kind::Hint, tr("Not found here: %1.").arg(names.join(", "))});
    }
}

void Analyser::edit(const QString& name, const Document& next)
{
    m_gesture = m_session.newGesture();
    m_session.edit(name, next, m_gesture);
    // The search starts again with the others that wait, once the latest has its first result.
    if (m_isSearching && m_worker.isBusy() && m_tried != m_session.document()) {
        m_worker.makeWay();
        startNext();
    }
}

} // namespace stemma
