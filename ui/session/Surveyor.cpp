#include "ui/session/Surveyor.h"

#include "core/dsp/Rows.h"
#include "core/dsp/VectorMath.h"
#include "core/io/files/AtomicFile.h"
#include "core/io/files/FileNames.h"
#include "core/output/batch/Lookout.h"
#include "core/output/survey/Results.h"
#include "core/output/survey/TableReader.h"
#include "core/output/survey/Teaching.h"
#include "core/output/survey/Verdicts.h"
#include "core/refine/calls/Isolation.h"
#include "core/refine/pointing/Learning.h"
#include "ui/session/Words.h"

#include <QCryptographicHash>
#include <QFileInfo>

#include <ranges>

namespace stemma {
namespace {

/// For finds that have no output folder. They go by what the finds are of.
std::filesystem::path ownVerdictsFor(const std::string& subject)
{
    const QByteArray hash = QCryptographicHash::hash(subject, QCryptographicHash::Sha256);
    return toPath(Session::dataFolder()) / "verdicts" /
           (hash.toHex().left(32).toStdString() + ".jsonl");
}

Review::Pile pileOf(const QString& title, const Catalogue& found, const std::string& subject)
{
    Review::Pile pile{title, {.sounds = found.sounds}, ownVerdictsFor(subject)};
    const Verdicts verdicts(pile.verdicts);
    for (const auto& [file, events] : std::views::zip(found.files, found.byFile())) {
        pile.catalogue.add(file, verdicts.appliedTo(file.name, events));
    }
    return pile;
}

/// With a little of what is around it, and loud enough to judge.
RecordingPtr clipOf(const ListedFile& file, const Event& event, bool isAlone,
                    const Progress& progress)
{
    constexpr float loudest = 0.5F;
    constexpr float mostGain = 300;
    const auto [recording, box] = readFinds(file, {event}, progress).front();
    const SampleRange samples =
        box.samples.widened(std::min<Index>(8 * box.samples.size(), recording->rateHz() / 4))
            .intersection({0, recording->length()});
    const AudioBlock sound = withZeroMean(
        isAlone ? callAlone(recording, box).render(samples).front() : recording->read(samples));
    auto clip = std::make_shared<Recording>(recording->rateHz(), recording->channels(),
                                            recording->origin());
    clip->append(
        scaled(sound, std::min(loudest / (largestMagnitude(sound.cells()) + 1e-20F), mostGain)));
    return clip;
}

} // namespace

Surveyor::Surveyor(Session& session, Focus& focus, View& view, Player& player, Review& review)
    : m_session(session), m_focus(focus), m_view(view), m_player(player), m_review(review)
{
    for (const Worker* worker : {&m_worker, &m_listener}) {
        connect(worker, &Worker::failed, &session, &Session::reportError);
    }
    const auto markOpenFile = [this] {
        m_openFiles.assign_range(m_review.catalogue().files |
                                 std::views::transform(std::bind_front(&Surveyor::isOpen, this)));
    };
    connect(&session, &Session::opened, this, markOpenFile);
    connect(&review, &Review::replaced, this, markOpenFile);
    connect(&session, &Session::opened, this, &Surveyor::showWanted, Qt::QueuedConnection);
    connect(&session, &Session::recordingGrew, this, &Surveyor::showWanted);
}

void Surveyor::withSelectedSound(const SoundTaker& take)
{
    const Document& document = m_session.document();
    if (const auto& area = m_focus.area()) {
        const QString name =
            tr("Call at %1").arg(Words::time(m_view.secondsOf(area->samples).low, 0));
        m_worker.run(tr("Listening to the selection"),
                     std::bind_front(learnSound, name.toStdString(),
                                     std::vector<Example>{{document.recording(), *area}}),
                     take);
        return;
    }
    const SourceId branch = document.freeId();
    const auto learn =
        [all = document.withAssigned(m_focus.components(), branch), branch,
         name = Words::name(document, *m_focus.sources().begin())](const Progress& progress) {
            SavedSound sound = soundOf(all, branch, progress);
            sound.name = name.toStdString();
            return sound;
        };
    m_worker.run(tr("Listening to the branch"), learn, take);
}

void Surveyor::withTaughtSound(const SoundTaker& take)
{
    const SavedSound* known = m_review.sound();
    const auto teach = [sound = known != nullptr ? *known : SavedSound{m_review.name()},
                        files = m_review.catalogue().files,
                        teachers = m_review.teachers()](const Progress& progress) {
        return taughtBy(sound, files, teachers, progress);
    };
    m_worker.run(tr("Learning from the verdicts"), teach, take);
}

void Surveyor::findInRecording(const std::vector<SavedSound>& sounds, const Area& area)
{
    const RecordingPtr recording = m_session.document().recording();
    const Lookout lookout(sounds);
    for (const std::string& obstacle : lookout.obstaclesIn(*recording)) {
        emit m_session.noticed({Notice::Kind::Warning, toText(recording->path().filename()) + ": " +
                                                           QString::fromStdString(obstacle)});
    }
    fill(tr("Finding calls"), [=](const Progress& progress) {
        Catalogue found{.sounds = joinedByName(sounds)};
        found.add(listingOf(*recording), lookout.find(*recording, area, progress));
        return pileOf(toText(recording->path().filename()), found, recording->fingerprint());
    });
}

void Surveyor::openResults(const QString& folder)
{
    fill(tr("Reading the finds"), [output = toPath(folder),
                                   title = QFileInfo(folder).fileName()](const Progress& progress) {
        return Review::Pile{title, readResults(output, progress), output / verdictsName, output};
    });
}

void Surveyor::openTable(const QString& path)
{
    const std::filesystem::path table = toPath(path);
    if (isTableOfBatch(table)) {
        openResults(QFileInfo(path).absolutePath());
        return;
    }
    const std::filesystem::path open = m_session.isOpen() ? m_session.recording().path() : "";
    fill(tr("Reading the table"), [=](const Progress& progress) {
        return pileOf(toText(table.filename()), readTable(table, {}, progress, open),
                      absolute(table).string());
    });
}

void Surveyor::fill(const QString& title, const std::function<Review::Pile(const Progress&)>& make)
{
    m_worker.run(title, make, [this](const Review::Pile& pile) {
        m_review.take(pile);
        // The review lies under a spectrogram, so that needs something to show.
        if (!m_session.isOpen() && m_review.count() > 0) {
            showInContext();
        } else if (!m_session.isOpen()) {
            emit m_session.noticed({Notice::Kind::Hint, tr("%1 has no finds.").arg(pile.title)});
        }
    });
}

void Surveyor::saveSound(const QString& path)
{
    withTaughtSound([this, path](SavedSound sound) {
        sound.name.clear();
        const auto save = [sound, path](const Progress&) {
            stemma::saveSound(sound, toPath(path));
            return tr("Saved %1. Examples: %2. Counter-examples: %3.")
                .arg(QFileInfo(path).fileName(), QString::number(sound.takes.size()),
                     QString::number(sound.counterExamples.size()));
        };
        m_worker.run(tr("Saving"), save, [this](const QString& text) {
            emit m_session.noticed({Notice::Kind::Hint, text});
        });
    });
}

void Surveyor::saveTable(const QString& path, std::optional<double> songGapSeconds)
{
    Catalogue kept{m_review.catalogue().files};
    std::ranges::copy_if(m_review.catalogue().finds, std::back_inserter(kept.finds),
                         [this](const Find& find) {
                             return find.verdict != Verdict::None || m_review.counts(find);
                         });
    const auto save = [kept, songGapSeconds, target = toPath(path)](const Progress&) {
        const bool isCsv = hasExtension(target, ".csv");
        RavenSequence sequence;
        std::string text = isCsv ? csvHeader() : RavenSequence::header();
        for (auto&& [file, events] : std::views::zip(kept.files, kept.byFile())) {
            events = joinedIntoSongs(events, songGapSeconds);
            text += isCsv ? csvRows(file, events) : sequence.rowsOf(file, events);
        }
        writeWhole(target, text);
        return tr("Saved %1.").arg(toText(target.filename()));
    };
    m_worker.run(tr("Saving"), save, [this](const QString& text) {
        emit m_session.noticed({Notice::Kind::Hint, text});
    });
}

void Surveyor::hear(bool isAlone)
{
    const Find& find = m_review.current();
    m_listener.cancel();
    m_listener.run({}, std::bind_front(clipOf, m_review.fileOf(find), find.event, isAlone),
                   [this, lowHz = find.event.lowHz](const RecordingPtr& clip) {
                       m_player.playClip(clip, lowHz);
                   });
}

bool Surveyor::isOpen(const ListedFile& file) const
{
    std::error_code error;
    return m_session.isOpen() && file.path.filename() == m_session.recording().path().filename() &&
           equivalent(file.path, m_session.recording().path(), error);
}

void Surveyor::showInContext()
{
    const ListedFile file = m_review.fileOf(m_review.current());
    m_wanted = {file, m_review.current().event};
    if (isOpen(file)) {
        showWanted();
    } else if (file.path.empty()) {
        m_session.reportError(
            tr("It is not known where %1 is. Open that recording, and then the table.")
                .arg(file.name.empty() ? tr("the table's recording")
                                       : QString::fromStdString(file.name)));
    } else {
        emit recordingWanted(toText(file.path));
    }
}

void Surveyor::showWanted()
{
    if (!m_wanted || !isOpen(m_wanted->first)) {
        return;
    }
    constexpr double lengthsInView = 12;
    const Event event = m_wanted->second;
    m_view.show(
        Span{event.startSeconds, event.endSeconds}.zoomed(lengthsInView, event.middleSeconds(), 0),
        {});
    m_focus.selectArea(std::nullopt);
    m_player.seek(event.areaIn(m_session.recording()).samples.begin);
    if (m_session.recording().seconds() >= event.endSeconds || m_session.isWhole()) {
        m_wanted.reset();
    }
}

} // namespace stemma
