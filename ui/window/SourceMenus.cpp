#include "core/document/Edits.h"
#include "ui/session/Words.h"
#include "ui/sources/SourceList.h"
#include "ui/style/Theme.h"
#include "ui/tree/TreePlot.h"
#include "ui/window/Menus.h"

#include <QColorDialog>
#include <QMainWindow>
#include <QMenu>

namespace stemma {
namespace {

constexpr int numberKeys = 9;

template <typename Test>
bool anySelected(const Workspace& workspace, Test test)
{
    return std::ranges::any_of(workspace.focus.sources(), [&](SourceId id) {
        return test(*workspace.session.document().source(id));
    });
}

} // namespace

void Menus::addTreeMenu()
{
    SourceEdits& edits = m_workspace.edits;
    TreePlot* tree = m_targets.tree;
    QMenu* menu = addMenu(tr("&Tree"));
    m_commands
        .add(menu, "more", tr("&More Sources"),
             [&edits] { edits.setSourceCount(edits.sourceCount() + 1); })
        .keys({tr("+"), tr("=")})
        .icon("plus")
        .tip(tr("Lower the cut, for one more source"))
        .enabledWhen([this, &edits] {
            return m_isAnalysed() && edits.sourceCount() < edits.sourceCountLimits().highest;
        });
    m_commands
        .add(menu, "fewer", tr("&Fewer Sources"),
             [&edits] { edits.setSourceCount(edits.sourceCount() - 1); })
        .keys({tr("-")})
        .icon("minus")
        .tip(tr("Raise the cut, for one source fewer"))
        .enabledWhen([this, &edits] {
            return m_isAnalysed() && edits.sourceCount() > edits.sourceCountLimits().lowest;
        });

    menu->addSeparator();
    using Move = TreePlot::Move;
    for (const auto& [name, move, text, key] :
         {std::tuple{"up", Move::Up, tr("Select &Parent"), Qt::Key_Up},
          {"down", Move::Down, tr("Select &Child"), Qt::Key_Down},
          {"left", Move::Left, tr("Select Branch to the &Left"), Qt::Key_Left},
          {"right", Move::Right, tr("Select Branch to the &Right"), Qt::Key_Right}}) {
        Command& command =
            m_commands.add(menu, name, text, [tree, way = move] { tree->walk(way); });
        for (Plot* plot : m_targets.plots()) {
            command.keysWithin(plot, {key}).enabledWhen(m_isAnalysed);
        }
    }

    menu->addSeparator();
    m_commands
        .add(menu, "takeApart", tr("&Take Apart Further"),
             [this] { m_workspace.analyser.takeApart(); })
        .keys({tr("Shift+X")})
        .tip(tr("Take the selected branch's own sound into more and finer parts, as a new step"))
        .enabledWhen([this] { return m_workspace.focus.branch() != noNode; });
    m_commands.add(menu, "fold", tr("Fol&d or Unfold Branch"), [tree] { tree->toggleFold(); })
        .keys({tr("F")})
        .enabledWhen([this] { return m_workspace.focus.branch() != noNode; });
    m_commands.add(menu, "treeIn", tr("Zoom &In"), [tree] { tree->zoom(0.5); })
        .keys({tr("Alt+=")})
        .enabledWhen(m_isAnalysed);
    m_commands.add(menu, "treeOut", tr("Zoom &Out"), [tree] { tree->zoom(2); })
        .keys({tr("Alt+-")})
        .enabledWhen(m_isAnalysed);
    m_commands.add(menu, "wholeTree", tr("Show &Whole Tree"), [tree] { tree->showAll(); })
        .keys({tr("Shift+F")})
        .icon("fit")
        .tip(tr("Unfold every branch, and zoom out"))
        .enabledWhen(m_isAnalysed);
}

void Menus::addSourceMenu()
{
    SourceEdits& edits = m_workspace.edits;
    Focus& focus = m_workspace.focus;
    SourceList* list = m_targets.sources;
    const auto hasPins = [this] {
        return anySelected(
            m_workspace, [](const Source& source) { return source.pinned && source.id != restId; });
    };
    const auto hasOne = [&focus] { return focus.sources().size() == 1; };
    QMenu* menu = addMenu(tr("&Source"));
    m_commands
        .add(menu, "new", tr("&New Source"), [&edits, list] { list->rename(edits.createSource()); })
        .keys({tr("N")})
        .icon("plus")
        .shortText(tr("New"))
        .tip(tr("Make a source of the selected branches, or an empty one"))
        .enabledWhen(m_isAnalysed);
    addAssignMenu(menu);
    m_commands.add(menu, "split", tr("S&plit"), [&edits] { edits.split(); })
        .keys({tr("X")})
        .icon("split")
        .tip(tr("Split the selected source in two, without moving the cut"))
        .enabledWhen([this] {
            return anySelected(m_workspace, [this](const Source& source) {
                return plainComponentsOf(m_workspace.session.document(), source).size() > 1;
            });
        });
    m_commands.add(menu, "merge", tr("Mer&ge"), [&edits] { edits.merge(); })
        .keys({tr("J")})
        .icon("merge")
        .tip(tr("Join the selected sources into one. Ctrl-click selects several"))
        .enabledWhen(
            [&focus] { return focus.sources().size() - focus.sources().count(restId) > 1; });
    m_commands.add(menu, "release", tr("Re&lease Pins"), [&edits] { edits.release(); })
        .keys({tr("0")})
        .tip(tr("Let the cut decide again where the selected branches belong"))
        .enabledWhen(hasPins);
    m_commands.add(menu, "dissolve", tr("&Dissolve"), [&edits] { edits.dissolve(); })
        .keys({QKeySequence::Delete})
        .tip(tr("Give the source's sound back to the cut. No sound is lost"))
        .enabledWhen(hasPins);

    menu->addSeparator();
    m_commands
        .add(menu, "rename", tr("&Rename"),
             [&focus, list] { list->rename(*focus.sources().begin()); })
        .keys({tr("F2")})
        .enabledWhen(hasOne);
    m_commands
        .add(menu, "recolour", tr("Change &Colour…"),
             [this] {
                 const Source source =
                     *m_workspace.session.document().source(*m_workspace.focus.sources().begin());
                 const QColor colour = QColorDialog::getColor(Theme::colourOf(source), &m_window,
                                                              Words::name(source));
                 if (colour.isValid() &&
                     m_workspace.session.document().source(source.id) != nullptr) {
                     m_workspace.edits.recolour(source.id, colour.rgb());
                 }
             })
        .enabledWhen(hasOne);
    menu->addSeparator();
    addSoundCommands(menu);
}

void Menus::addAssignMenu(QMenu* parent)
{
    QMenu* menu = parent->addMenu(tr("&Assign To"));
    menu->setObjectName("assign");
    const auto canAssign = [this] { return !m_workspace.focus.components().empty(); };
    for (SourceId id = 1; id <= numberKeys; ++id) {
        m_commands
            .add(menu, QString("assign%1").arg(id), tr("Source %1").arg(id),
                 [this, id] { m_workspace.edits.assignTo(id); })
            .keys({QString::number(id)})
            .enabledWhen(canAssign);
    }
    QObject::connect(menu, &QMenu::aboutToShow, menu, [this, menu, canAssign] {
        qDeleteAll(menu->actions().mid(numberKeys));
        if (!m_isOpen()) {
            return;
        }
        const Document& document = m_workspace.session.document();
        const auto textOf = [](const Source& source) {
            return Words::literal(Words::name(source));
        };
        for (SourceId id = 1; id <= numberKeys; ++id) {
            const Source* source = document.source(id);
            menu->actions().at(id - 1)->setText(source != nullptr ? textOf(*source)
                                                                  : tr("New Source %1").arg(id));
        }
        for (const Source& source : document.sources()) {
            if (source.id > numberKeys) {
                menu->addAction(textOf(source), menu,
                                [this, id = source.id] { m_workspace.edits.assignTo(id); })
                    ->setEnabled(canAssign());
            }
        }
    });
}

void Menus::addSoundCommands(QMenu* menu)
{
    Focus& focus = m_workspace.focus;
    const auto isSoloed = [this, &focus] {
        return anySelected(
            m_workspace, [&](const Source& source) { return focus.soloed().contains(source.id); });
    };
    const auto isMuted = [this] {
        return anySelected(m_workspace, [](const Source& source) { return source.style.muted; });
    };
    m_commands
        .add(menu, "solo", tr("&Solo"),
             [&focus, isSoloed] { focus.setSoloed(focus.sources(), !isSoloed()); })
        .keys({tr("S")})
        .enabledWhen(m_hasSources)
        .checkedWhen(isSoloed);
    m_commands
        .add(menu, "mute", tr("&Mute"),
             [this, &focus, isMuted] { m_workspace.edits.setMuted(focus.sources(), !isMuted()); })
        .keys({tr("M")})
        .enabledWhen(m_hasSources)
        .checkedWhen(isMuted);

    m_commands
        .add(menu, "typeGain", tr("&Type Gain"),
             [this, &focus] { m_targets.sources->typeGain(*focus.sources().begin()); })
        .keys({tr("Ctrl+G")})
        .enabledWhen([&focus] { return focus.sources().size() == 1; });
    for (const auto& [name, text, key, stepDb] :
         {std::tuple{"louder", tr("L&ouder"), tr("]"), 1.0F},
          {"quieter", tr("&Quieter"), tr("["), -1.0F},
          {"unity", tr("R&eset Gain"), tr("\\"), 0.0F}}) {
        const auto change = [this, &focus, step = stepDb] {
            const int gesture = m_workspace.session.newGesture();
            for (const SourceId id : std::set(focus.sources())) {
                const float gainDb = m_workspace.session.document().source(id)->style.gainDb;
                m_workspace.edits.setGain(id, step == 0 ? 0 : gainDb + step, gesture);
            }
        };
        m_commands.add(menu, name, text, change).keys({key}).enabledWhen(m_hasSources);
    }
}

} // namespace stemma
