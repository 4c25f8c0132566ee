#include "ui/session/Words.h"
#include "ui/style/Theme.h"
#include "ui/window/Menus.h"

#include <QGuiApplication>
#include <QInputDialog>
#include <QMainWindow>
#include <QMenu>
#include <numeric>

namespace stemma {
namespace {

bool isShiftHeld()
{
    return QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier);
}

void askLocalGain(Workspace& workspace, SourceId id, QWidget& window)
{
    const Source source = *workspace.session.document().source(id);
    const SampleRange samples = workspace.focus.area().value().samples;
    const auto known = std::ranges::find_if(source.style.localGains, [&](const LocalGain& gain) {
        return gain.samples.contains(std::midpoint(samples.begin, samples.end)) &&
               std::ranges::includes(gain.channels, workspace.analyser.channels());
    });
    bool isAccepted = false;
    const double gainDb = QInputDialog::getDouble(
        &window, Menus::tr("Gain in the Selection"),
        "<p>" + Menus::tr("Turn %1 up or down by so many dB, for the selected time:")
                    .arg(Words::name(source).toHtmlEscaped()),
        known != source.style.localGains.end() ? known->gainDb : 0, lowestGainDb, highestGainDb, 1,
        &isAccepted);
    if (isAccepted && workspace.focus.area() &&
        workspace.session.document().source(id) != nullptr) {
        workspace.edits.setLocalGain(id, static_cast<float>(gainDb));
    }
}

} // namespace

void Menus::addRepairMenu()
{
    Analyser& analyser = m_workspace.analyser;
    Focus& focus = m_workspace.focus;
    SourceEdits& edits = m_workspace.edits;
    const auto canRepair = [this] { return m_isAnalysed() && m_hasArea(); };
    QMenu* menu = addMenu(tr("&Repair"));
    for (const auto& [name, what, text, key, tip] :
         {std::tuple{"remove", Repair{Aim::Remove}, tr("&Remove"), tr("Backspace"),
                     tr("Take out what does not belong in the selection, and leave the voice and "
                        "the background")},
          {"removeExactly",
           {Aim::Remove, true},
           tr("Remove &Exactly"),
           tr("Shift+Backspace"),
           tr("Take out all that is in the selection, and fill it with room tone")},
          {"keep",
           {Aim::KeepOnly},
           tr("&Keep Only"),
           tr("K"),
           tr("Take out all but the selected sound, for as long as the selection lasts")},
          {"keepExactly",
           {Aim::KeepOnly, true},
           tr("Keep E&xactly"),
           tr("Shift+K"),
           tr("Take out all that is outside the selection, for as long as that lasts")}}) {
        m_commands
            .add(menu, name, text,
                 [&analyser, own = what] {
                     analyser.repair({own.aim, own.isExact || isShiftHeld()});
                 })
            .keys({key})
            .tip(tip)
            .enabledWhen(canRepair);
    }
    const auto move = [&analyser](SourceId id) { analyser.repair({Aim::Move, isShiftHeld()}, id); };
    QMenu* targets = addSourceList(menu, "moveTo", tr("&Move To"), move);
    QObject::connect(targets, &QMenu::aboutToShow, targets, [=, this] {
        targets->addSeparator();
        targets
            ->addAction(tr("A &New Source"), targets,
                        [=, this] { move(m_workspace.session.document().freeId()); })
            ->setEnabled(canRepair());
    });
    addSourceList(menu, "localGain", tr("&Gain in the Selection"),
                  [this](SourceId id) { askLocalGain(m_workspace, id, m_window); });

    menu->addSeparator();
    m_commands
        .add(menu, "separate", tr("&Separate Closer"), [&] { analyser.analyse(*focus.area()); })
        .keys({tr("Ctrl+Return")})
        .tip(tr("Separate what is not muted in this part, and leave all else as it is"))
        .enabledWhen(m_hasArea);
    m_commands.add(menu, "find", tr("&Find More Like This"), [this] { findSelected(); })
        .keys({tr("Ctrl+F")})
        .tip(tr("Make a source of the selected sound, wherever it occurs, and list its calls for "
                "review"))
        .enabledWhen(m_hasExample);
    menu->addSeparator();
    for (const auto& [name, text, key, change] :
         {std::tuple{"takeMore", tr("Take M&ore"), tr("}"), 0.5F},
          {"takeLess", tr("Take &Less"), tr("{"), -0.5F}}) {
        m_commands
            .add(menu, name, text,
                 [&edits, by = change] { edits.setAmount(edits.amount().value_or(0) + by); })
            .keys({key})
            .enabledWhen([&edits] { return edits.amount().has_value(); });
    }
}

QMenu* Menus::addSourceList(QMenu* parent, const char* name, const QString& title,
                            const std::function<void(SourceId)>& choose)
{
    QMenu* menu = parent->addMenu(title);
    menu->setObjectName(name);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [=, this] {
        menu->clear();
        for (const Source& source :
             m_isAnalysed() ? m_workspace.session.document().sources() : std::vector<Source>()) {
            // The document may change while the menu is open.
            const auto run = [=, this, id = source.id] {
                if (m_hasArea() && m_workspace.session.document().source(id) != nullptr) {
                    choose(id);
                }
            };
            if (source.id != restId) {
                menu->addAction(Theme::swatchOf(source), Words::literal(Words::name(source)), menu,
                                run)
                    ->setEnabled(m_hasArea());
            }
        }
    });
    return menu;
}

} // namespace stemma
