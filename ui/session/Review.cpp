#include "ui/session/Review.h"

#include "core/output/survey/Results.h"
#include "core/output/survey/Verdicts.h"

#include <ranges>

namespace stemma {

Review::Review(Session& session, const EventTrack& events) : m_session(session), m_events(events)
{
    // A season's tables take a while to write, so they wait for a pause in the verdicts.
    constexpr int pauseMilliseconds = 3000;
    m_tablesDue.setSingleShot(true);
    m_tablesDue.setInterval(pauseMilliseconds);
    connect(&m_tablesDue, &QTimer::timeout, this, &Review::updateTables);
    connect(&events, &EventTrack::changed, this, &Review::changed);
    for (const Worker* worker : {&m_tableWriter, &m_ranker}) {
        connect(worker, &Worker::failed, &session, &Session::reportError);
    }
}

Review::~Review()
{
    try {
        if ((m_tablesDue.isActive() || m_tableWriter.isBusy()) && !m_pile.results.empty() &&
            hasOwnTables(m_pile.results)) {
            gatherTables(m_pile.results);
        }
    } catch (const std::exception& error) {
        // The verdicts themselves are safe, and the next run or review writes the tables.
        qWarning("%s", error.what());
    }
}

void Review::take(Pile pile)
{
    if (m_tablesDue.isActive()) {
        updateTables();
    }
    m_pile = std::move(pile);
    std::map<std::string, Index> counts;
    for (const Find& find : catalogue().finds) {
        ++counts[find.name];
    }
    for (const SavedSound& sound : catalogue().sounds) {
        counts[sound.name] += std::ssize(catalogue().finds);
    }
    m_names.assign_range(counts | std::views::keys);
    std::ranges::stable_sort(m_names, std::greater(),
                             [&](const std::string& name) { return counts[name]; });
    chooseName(m_names.empty() ? "" : m_names.front());
}

void Review::chooseName(const std::string& name)
{
    m_ranker.cancel();
    m_ranking = std::make_shared<std::optional<Ranking>>();
    m_name = name;
    m_order.clear();
    m_judged.clear();
    for (const auto& [id, find] : std::views::enumerate(catalogue().finds)) {
        if (find.name == m_name) {
            m_order.push_back(id);
            if (find.verdict != Verdict::None) {
                m_judged.push_back(id);
            }
        }
    }
    m_row = 0;
    emit replaced();
    arrange();
    if (!m_judged.empty()) {
        rank();
    }
}

void Review::setDoubtfulFirst(bool isOn)
{
    m_putsDoubtfulFirst = isOn;
    arrange();
}

void Review::arrange()
{
    std::ranges::stable_partition(
        m_order, [this](std::size_t id) { return catalogue().finds[id].verdict != Verdict::None; });
    sortAfter(-1);
    setCurrentRow(std::ssize(m_judged));
    emit changed();
}

const SavedSound* Review::sound() const
{
    const auto found = std::ranges::find(catalogue().sounds, m_name, &SavedSound::name);
    return found != catalogue().sounds.end() ? &*found : nullptr;
}

std::vector<Find> Review::teachers() const
{
    return teachersAmong(judged(), sound() != nullptr ? *sound() : SavedSound());
}

std::vector<Find> Review::judged() const
{
    return {std::from_range, m_judged | std::views::transform([this](std::size_t id) {
                                 return catalogue().finds[id];
                             })};
}

void Review::setCurrentRow(Index row)
{
    m_row = std::clamp<Index>(row, 0, std::max<Index>(count() - 1, 0));
    emit currentChanged();
}

bool Review::counts(const Find& find) const
{
    return find.verdict == Verdict::None ? scoreAsShown(find.event.score) >= m_events.threshold()
                                         : !find.isCounterExample();
}

void Review::judge(Verdict verdict, const std::string& label)
{
    if (record(idAt(m_row), verdict, label == m_name ? "" : label)) {
        Index next = m_row;
        while (next < count() && at(next).verdict != Verdict::None) {
            ++next;
        }
        setCurrentRow(next < count() ? next : m_row);
    }
}

void Review::takeBackVerdict()
{
    if (!m_judged.empty()) {
        const std::size_t id = current().verdict != Verdict::None ? idAt(m_row) : m_judged.back();
        record(id, Verdict::None, {});
        setCurrentRow(std::ranges::find(m_order, id) - m_order.begin());
    }
}

bool Review::record(std::size_t id, Verdict verdict, const std::string& label)
{
    Find find = catalogue().finds[id];
    find.verdict = verdict;
    find.label = label;
    try {
        Verdicts::append(m_pile.verdicts, fileOf(find).name,
                         {static_cast<const NamedEvent&>(find)});
    } catch (const FileError& error) {
        m_session.reportError(
            tr("The verdict was not saved. %1").arg(QString::fromUtf8(error.what())));
        return false;
    }
    m_pile.catalogue.finds[id] = find;
    std::erase(m_judged, id);
    if (verdict != Verdict::None) {
        m_judged.push_back(id);
    }
    if (!m_pile.results.empty()) {
        m_tablesDue.start();
    }
    emit changed();
    rank();
    return true;
}

void Review::rank()
{
    if (sound() == nullptr || m_ranker.isBusy()) {
        return;
    }
    std::vector<std::size_t> ids = m_order;
    std::ranges::sort(ids);
    Events finds;
    std::optional<SavedSound> examples;
    if (!*m_ranking) {
        finds.assign_range(ids | std::views::transform([this](std::size_t id) {
                               return catalogue().finds[id].event;
                           }));
        examples = *sound();
    }
    const auto rescore = [ranking = m_ranking, examples, finds = std::move(finds),
                          teachers = teachers()](const Progress& progress) {
        return (examples ? ranking->emplace(*examples, finds) : ranking->value())
            .scoresAfter(teachers, progress);
    };
    // It is left to finish, or a steady stream of verdicts would never get a new order.
    m_ranker.run({}, rescore, [this, ids, heard = judged()](const std::vector<double>& scores) {
        takeScores(ids, scores);
        const auto isSame = [](const Find& a, const Find& b) {
            return a.event == b.event && a.isCounterExample() == b.isCounterExample();
        };
        if (!std::ranges::equal(heard, judged(), isSame)) {
            rank();
        }
    });
}

void Review::takeScores(const std::vector<std::size_t>& ids, const std::vector<double>& scores)
{
    for (const auto& [id, score] : std::views::zip(ids, scores)) {
        // One that was judged keeps the score that it had then, by which precision is measured.
        if (Find& find = m_pile.catalogue.finds[id]; find.verdict == Verdict::None) {
            find.event.score = score;
        }
    }
    // The current one stays, since the user may be about to judge it.
    sortAfter(m_row);
    emit changed();
}

void Review::sortAfter(Index row)
{
    std::vector<Index> rows;
    std::vector<std::pair<double, std::size_t>> open;
    for (Index later = row + 1; later < count(); ++later) {
        if (at(later).verdict == Verdict::None) {
            rows.push_back(later);
            const double aim = m_putsDoubtfulFirst ? m_events.threshold() : 1;
            open.emplace_back(std::abs(at(later).event.score - aim), idAt(later));
        }
    }
    std::ranges::sort(open);
    for (const auto& [place, ranked] : std::views::zip(rows, open)) {
        m_order[place] = ranked.second;
    }
}

void Review::updateTables()
{
    m_tablesDue.stop();
    m_tableWriter.run([results = m_pile.results](const Progress&) {
        // One that a spreadsheet has saved is the user's now.
        if (hasOwnTables(results)) {
            gatherTables(results);
        }
    });
}

} // namespace stemma
