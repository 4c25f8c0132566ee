#include "core/refine/calls/Isolation.h"
#include "ui/review/FindGrid.h"
#include "ui/window/Files.h"
#include "ui/window/Menus.h"

#include <QInputDialog>
#include <QMainWindow>
#include <QMenu>

namespace stemma {
namespace {

void askForLabel(Review& review, QWidget& window)
{
    QStringList known;
    for (const Find& find : review.judged()) {
        known.prepend(QString::fromStdString(find.label));
    }
    known.removeAll(QString());
    known.removeDuplicates();
    const Event asked = review.current().event;
    bool isAccepted = false;
    const QString label =
        QInputDialog::getItem(&window, Menus::tr("Relabel"), Menus::tr("What is this call really?"),
                              known.isEmpty() ? QStringList("") : known, 0, true, &isAccepted)
            .simplified();
    if (isAccepted && !label.isEmpty() && review.count() > 0 &&
        review.current().event.print == asked.print) {
        review.judge(Verdict::Accepted, label.toStdString());
    }
}

} // namespace

void Menus::findSelected()
{
    const std::optional<Area> box = m_workspace.focus.area();
    const RecordingPtr recording = m_workspace.session.document().recording();
    m_workspace.surveyor.withSelectedSound([this, recording](const SavedSound& sound) {
        if (m_workspace.session.document().recording() == recording) {
            m_workspace.surveyor.findInRecording({sound}, Area::wholeOf(*recording));
        }
    });
    // A source is made by the network, which cannot hear a bat's pulse.
    if (m_isAnalysed() && (!box || networkHears(*recording, *box))) {
        m_workspace.analyser.findSelected();
    } else {
        m_workspace.focus.selectArea(std::nullopt);
        m_workspace.view.set(&Look::showsReview, true);
    }
}

void Menus::addReviewMenu(Files& files)
{
    Review& review = m_workspace.review;
    Surveyor& surveyor = m_workspace.surveyor;
    View& view = m_workspace.view;
    const auto canTeach = [&review] {
        return review.sound() != nullptr ||
               !std::ranges::all_of(review.judged(), &Find::isCounterExample);
    };
    const auto findInFolder = std::bind_front(&Files::findInFolder, &files);
    QMenu* menu = addMenu(tr("Revie&w"));
    m_commands
        .add(menu, "showReview", tr("Show the Re&view"),
             [&view] { view.set(&Look::showsReview, !view.look().showsReview); })
        .keys({tr("Ctrl+Tab")})
        .enabledWhen(m_isOpen)
        .checkedWhen([&view] { return view.look().showsReview; });
    m_commands
        .add(menu, "findInFolder", tr("Find This in a &Folder…"),
             [=, &surveyor] { surveyor.withSelectedSound(findInFolder); })
        .keys({tr("Ctrl+Shift+F")})
        .tip(tr("Search all recordings in a folder for calls like the selected one"))
        .enabledWhen(m_hasExample);
    m_commands
        .add(menu, "openResults", tr("&Open a Batch's Finds…"), [&files] { files.openResults(); })
        .tip(tr("Review the results of a search through many recordings"));
    m_commands.add(menu, "openTable", tr("Open a &Table…"), [&files] { files.openTable(); })
        .tip(tr("Show and review a Raven table, Audacity labels or an events.csv"));
    menu->addSeparator();
    addVerdictCommands(menu);
    m_commands
        .add(menu, "doubtfulFirst", tr("&Doubtful First"),
             [&review] { review.setDoubtfulFirst(!review.putsDoubtfulFirst()); })
        .shortText(tr("Doubtful first"))
        .tip(tr("Start with the finds nearest to the threshold. Verdicts on those teach most"))
        .enabledWhen([&review] { return review.count() > 0; })
        .checkedWhen([&review] { return review.putsDoubtfulFirst(); });
    menu->addSeparator();
    m_commands
        .add(menu, "searchAgain", tr("Search a Folder with What Was &Learned…"),
             [=, &surveyor] { surveyor.withTaughtSound(findInFolder); })
        .shortText(tr("Search a folder…"))
        .tip(
            tr("Search all recordings in a folder for this sound, as your verdicts have taught it"))
        .enabledWhen(canTeach);
    m_commands
        .add(menu, "saveTaught", tr("Save the &Sound…"), [&files] { files.saveTaughtSound(); })
        .shortText(tr("Save sound…"))
        .tip(tr("Save this sound with what your verdicts have taught it, for other searches"))
        .enabledWhen(canTeach);
    m_commands.add(menu, "saveTable", tr("&Export a Table…"), [&files] { files.saveTable(); })
        .shortText(tr("Export table…"))
        .tip(tr("Save the finds that reach the threshold, and all verdicts, for a spreadsheet or "
                "for Raven"))
        .enabledWhen([&review] { return review.count() > 0; });
}

void Menus::addVerdictCommands(QMenu* menu)
{
    Review& review = m_workspace.review;
    Surveyor& surveyor = m_workspace.surveyor;
    const auto add = [&](const char* name, const QString& text, const QString& shortText,
                         const QList<QKeySequence>& keys, const QString& tip,
                         const std::function<void()>& run) {
        m_commands.add(menu, name, text, run)
            .keysWithin(m_targets.finds, keys)
            .shortText(shortText)
            .tip(tip)
            .enabledWhen([this, &review] { return m_isOpen() && review.count() > 0; });
    };
    add("hearFind", tr("&Hear the Find"), tr("Hear"), {Qt::Key_Space},
        tr("Play this find, with what sounds around it"), [&] { surveyor.hear(false); });
    add("hearFindAlone", tr("Hear It Alo&ne"), tr("Alone"), {Qt::Key_A},
        tr("Play this find without the other sounds"), [&] { surveyor.hear(true); });
    add("acceptFind", tr("&Accept"), tr("Accept"), {Qt::Key_Y}, tr("Yes, this is the call"),
        [&] { review.judge(Verdict::Accepted); });
    add("rejectFind", tr("&Reject"), tr("Reject"), {Qt::Key_N}, tr("No, this is not the call"),
        [&] { review.judge(Verdict::Rejected); });
    add("relabelFind", tr("Rela&bel…"), tr("Relabel"), {Qt::Key_R},
        tr("It is another call, which you name"),
        [this, &review] { askForLabel(review, m_window); });
    add("takeBackVerdict", tr("Take a Verdict Bac&k"), tr("Take back"), {Qt::Key_Backspace},
        tr("That of this find, or else the latest"), [&] { review.takeBackVerdict(); });
    add("showFind", tr("Open in &Context"), tr("Open"), {Qt::Key_Return, Qt::Key_Enter},
        tr("Show this find in its recording"), [&] { surveyor.showInContext(); });
}

} // namespace stemma
