#include "ui/spectrogram/SpectrogramPlot.h"
#include "ui/style/Theme.h"
#include "ui/window/Menus.h"

#include <QMenu>

namespace stemma {

void Menus::addViewMenu()
{
    View& view = m_workspace.view;
    SpectrogramPlot* plot = m_targets.spectrogram;
    QMenu* menu = addMenu(tr("&View"));
    menu->setObjectName("view");
    m_commands.add(menu, "zoomIn", tr("Zoom &In"), [plot] { plot->zoom(0.5, Qt::Horizontal); })
        .keys({tr("Ctrl++"), tr("Ctrl+=")})
        .enabledWhen(m_isOpen);
    m_commands.add(menu, "zoomOut", tr("Zoom &Out"), [plot] { plot->zoom(2, Qt::Horizontal); })
        .keys({tr("Ctrl+-")})
        .enabledWhen(m_isOpen);
    m_commands
        .add(menu, "bandIn", tr("Zoom In on &Frequency"), [plot] { plot->zoom(0.5, Qt::Vertical); })
        .keys({tr("Ctrl+Up")})
        .enabledWhen(m_isOpen);
    m_commands
        .add(menu, "bandOut", tr("Zoom Out on Fre&quency"), [plot] { plot->zoom(2, Qt::Vertical); })
        .keys({tr("Ctrl+Down")})
        .enabledWhen(m_isOpen);
    m_commands
        .add(menu, "zoomSelection", tr("Zoom to &Selection"),
             [this, &view] { view.show(*m_workspace.focus.area()); })
        .keys({tr("Z")})
        .enabledWhen(m_hasArea);
    m_commands
        .add(menu, "zoomWhole", tr("Show &Whole Recording"),
             [&view] { view.show(view.wholeTime(), {}); })
        .keys({tr("Ctrl+0")})
        .icon("fit")
        .tip(tr("Show the whole recording"))
        .enabledWhen(m_isOpen);
    QMenu* scroll = menu->addMenu(tr("Sc&roll"));
    for (const auto& [name, text, key, way] :
         {std::tuple{"earlier", tr("&Earlier"), tr("Alt+Left"), QPointF(-0.25, 0)},
          {"later", tr("&Later"), tr("Alt+Right"), QPointF(0.25, 0)},
          {"higher", tr("&Higher"), tr("Alt+Up"), QPointF(0, 0.25)},
          {"lower", tr("L&ower"), tr("Alt+Down"), QPointF(0, -0.25)}}) {
        const auto move = [&view, by = way] {
            view.show(view.time().shifted(by.x() * view.time().size()),
                      view.heights().shifted(by.y() * view.heights().size()));
        };
        m_commands.add(scroll, name, text, move).keys({key}).enabledWhen(m_isOpen);
    }
    menu->addSeparator();
    addLookCommands(menu);

    QMenu* themes = menu->addMenu(tr("&Theme"));
    using Choice = Theme::Choice;
    for (const auto& [name, choice, text] :
         {std::tuple{"system", Choice::System, tr("As the &System")},
          {"light", Choice::Light, tr("&Light")},
          {"dark", Choice::Dark, tr("&Dark")}}) {
        m_commands.add(themes, name, text, [chosen = choice] { Theme::instance().choose(chosen); })
            .checkedWhen([chosen = choice] { return Theme::instance().choice() == chosen; });
    }
    menu->addSeparator();
}

void Menus::addLookCommands(QMenu* menu)
{
    View& view = m_workspace.view;
    const auto addChoice = [&](QMenu* into, const char* name, const QString& text, auto member,
                               auto value) -> Command& {
        return m_commands.add(into, name, text, [&view, member, value] { view.set(member, value); })
            .checkedWhen([&view, member, value] { return view.look().*member == value; });
    };
    const auto hasReferences = [this] { return !m_workspace.references.tracks().empty(); };
    addChoice(menu, "bySource", tr("&By Source"), &Look::picture, Picture::BySource)
        .keys({tr("Ctrl+2")})
        .shortText(tr("By source"))
        .tip(tr("Give each sound the colour of its source"));
    addChoice(menu, "showOriginal", tr("&Original"), &Look::picture, Picture::Original)
        .keys({tr("Ctrl+1")})
        .tip(tr("Show the recording as it is, coloured by its level"));
    addChoice(menu, "showResult", tr("Resu&lt"), &Look::picture, Picture::Result)
        .keys({tr("Ctrl+4")})
        .tip(tr("Show the result as it will sound"));
    addChoice(menu, "showRemoved", tr("Re&moved"), &Look::picture, Picture::Removed)
        .keys({tr("Ctrl+5")})
        .tip(tr("Show what the original has and the result lacks"));
    addChoice(menu, "oneSource", tr("O&ne Source"), &Look::picture, Picture::Selection)
        .keys({tr("Ctrl+3")})
        .shortText(tr("One source"))
        .tip(tr("Show only the selected source or branch"));
    addChoice(menu, "idealBinary", tr("Ideal Binar&y Mask"), &Look::picture, Picture::IdealBinary)
        .shortText(tr("Binary"))
        .tip(tr("Colour each point by the reference that is strongest there"))
        .enabledWhen(hasReferences);
    addChoice(menu, "idealRatio", tr("Ideal R&atio Mask"), &Look::picture, Picture::IdealRatio)
        .shortText(tr("Ratio"))
        .tip(tr("Colour each point by the references' shares of it"))
        .enabledWhen(hasReferences);
    addChoice(menu, "overlay", tr("Selection o&ver Its Ideal Mask"), &Look::picture,
              Picture::Overlay)
        .shortText(tr("Compare"))
        .tip(tr("Lay the selected source or branch over its true source's ideal binary mask"))
        .enabledWhen(hasReferences);

    menu->addSeparator();
    const auto addSwitch = [&](const char* name, const QString& text,
                               bool Look::* member) -> Command& {
        return m_commands
            .add(menu, name, text, [&view, member] { view.set(member, !(view.look().*member)); })
            .checkedWhen([&view, member] { return view.look().*member; });
    };
    addSwitch("lanes", tr("One Lane for Eac&h Channel"), &Look::hasLanes).enabledWhen([&view] {
        return view.offersLanes();
    });
    addSwitch("timeOfDay", tr("Timeco&de or Time of Day"), &Look::showsClock).enabledWhen([&view] {
        return view.offersClock();
    });
    Command& tree = addSwitch("showTree", tr("Tree of So&unds"), &Look::showsTree)
                        .keys({tr("Ctrl+T")})
                        .tip(tr("Fold the tree away, or bring it back"));
    const auto showFold = [&tree, &view] {
        tree.icon(view.look().showsTree ? "foldDown" : "foldUp");
    };
    QObject::connect(&view, &View::lookChanged, &m_commands, showFold);
    showFold();
    addSwitch("logarithmic", tr("Lo&garithmic Frequency"), &Look::logarithmic)
        .keys({tr("Ctrl+L")})
        .shortText(tr("Log"))
        .tip(tr("Give each octave about the same height, rather than each hertz"));
    QMenu* maps = menu->addMenu(tr("&Colour Map"));
    maps->setObjectName("maps");
    addChoice(maps, "ember", tr("&Ember"), &Look::map, ColourMap::Ember);
    addChoice(maps, "ocean", tr("&Ocean"), &Look::map, ColourMap::Ocean);
    addChoice(maps, "grey", tr("&Grey"), &Look::map, ColourMap::Grey);
}

} // namespace stemma
