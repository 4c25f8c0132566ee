#include "ui/window/Menus.h"

#include <QMenu>

namespace stemma {

void Menus::addHintMenu()
{
    Analyser& analyser = m_workspace.analyser;
    Focus& focus = m_workspace.focus;
    QMenu* menu = addMenu(tr("H&ints"));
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
          {"hintSilent", HintKind::Silent, tr("Source Is &Silent in the Selection")}}) {
        const auto add = [&analyser, &focus, said = kind] {
            analyser.addHints(focus.shape(), said);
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
