#include "ui/window/Menus.h"

#include <QMenu>

namespace stemma {

void Menus::addHintMenu()
{
    Analyser& analyser = m_workspace.analyser;
    Focus& focus = m_workspace.focus;
    SourceEdits& edits = m_workspace.edits;
    QMenu* menu = addMenu(tr("H&ints"));
    m_commands
        .add(menu, "find", tr("&Find More Like This"), [&analyser] { analyser.findSelected(); })
        .keys({tr("Ctrl+F")})
        .tip(tr("Make a source of the selected sound, wherever it occurs"))
        .enabledWhen([this, &focus] {
            return m_isAnalysed() && (m_hasArea() || !focus.components().empty());
        });
    for (const auto& [name, text, key, change] :
         {std::tuple{"takeMore", tr("Take M&ore"), tr("}"), 0.5F},
          {"takeLess", tr("Take &Less"), tr("{"), -0.5F}}) {
        m_commands
            .add(menu, name, text,
                 [&edits, by = change] { edits.setAmount(edits.amount().value_or(0) + by); })
            .keys({key})
            .enabledWhen([&edits] { return edits.amount().has_value(); });
    }

    menu->addSeparator();
    addTool(menu, "hintBox", Tool::HintBox, tr("Draw &Boxes"), tr("G"),
            tr("Box a sound to find it everywhere, or to give it to the selected source. With "
               "Shift: not this"))
        .enabledWhen(m_isAnalysed);
    addTool(menu, "brush", Tool::Brush, tr("B&rush"), tr("W"),
            tr("Paint a sound to find it everywhere, or to give it to the selected source. With "
               "Shift: not this"))
        .enabledWhen(m_isAnalysed);
    addTool(menu, "eraser", Tool::Eraser, tr("&Eraser"), tr("Q"), tr("Erase hints"))
        .enabledWhen(m_isAnalysed);

    menu->addSeparator();
    for (const auto& [name, kind, text] :
         {std::tuple{"hintMostly", HintKind::Mostly, tr("Source Is &Most of the Selection")},
          {"hintAlone", HintKind::Alone, tr("Source Is &Alone in the Selection")},
          {"hintSilent", HintKind::Silent, tr("Source Is &Silent in the Selection")},
          {"hintExact", HintKind::Exact, tr("Move E&xactly the Selection to the Source")}}) {
        const auto add = [&analyser, &focus, said = kind] {
            analyser.addHints({*focus.area()}, said);
            focus.selectArea(std::nullopt);
        };
        m_commands.add(menu, name, text, add).enabledWhen([this, &analyser, said = kind] {
            return m_isAnalysed() && m_hasArea() &&
                   (said != HintKind::Silent ||
                    m_workspace.session.document().source(analyser.hintTarget()) != nullptr);
        });
    }

    menu->addSeparator();
    m_commands
        .add(menu, "clearHints", tr("Erase All &Hints"),
             [this, &analyser] {
                 analyser.eraseHints({Area::wholeOf(m_workspace.session.recording())});
             })
        .enabledWhen(
            [this] { return m_isOpen() && !m_workspace.session.document().hints().empty(); });
}

} // namespace stemma
