#include "ui/window/Menus.h"

#include "ui/dialogs/Choosers.h"
#include "ui/dialogs/Help.h"
#include "ui/session/Words.h"
#include "ui/spectrogram/SpectrogramPlot.h"
#include "ui/tree/TreePlot.h"
#include "ui/window/Files.h"

#include <QMainWindow>
#include <QMenuBar>

namespace stemma {

QList<Plot*> Menus::Targets::plots() const
{
    return {spectrogram, tree, overview, spectrum, activation, precision, hours};
}

Menus::Menus(QMainWindow& window, Workspace& workspace, Commands& commands, Files& files,
             const Targets& targets)
    : m_window(window), m_workspace(workspace), m_commands(commands), m_targets(targets)
{
    addFileMenu(files);
    addEditMenu();
    addRepairMenu();
    addTreeMenu();
    addSourceMenu();
    addHintMenu();
    addReviewMenu(files);
    addPlayMenu();
    addViewMenu();
    addHelpMenu();
}

QMenu* Menus::addMenu(const QString& title)
{
    return m_window.menuBar()->addMenu(title);
}

Command& Menus::addTool(QMenu* menu, const char* name, Tool tool, const QString& text,
                        const QString& key, const QString& tip)
{
    View& view = m_workspace.view;
    return m_commands.add(menu, name, text, [&view, tool] { view.set(&Look::tool, tool); })
        .keys({key})
        .icon(name)
        .tip(tip)
        .checkedWhen([&view, tool] { return view.look().tool == tool; });
}

void Menus::addFileMenu(Files& files)
{
    QMenu* menu = addMenu(tr("&File"));
    m_commands.add(menu, "open", tr("&Open…"), [&files] { files.chooseAndOpen(); })
        .keys({QKeySequence::Open})
        .icon("open")
        .tip(tr("Open a recording or a project"));
    QMenu* recent = menu->addMenu(tr("Open &Recent"));
    QObject::connect(menu, &QMenu::aboutToShow, recent, [recent, &files] {
        recent->clear();
        for (const QString& path : Choosers::recent()) {
            recent->addAction(Words::literal(path), &files, [&files, path] { files.open(path); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    m_commands.add(menu, "demo", tr("Open &Demo"), [&files] { files.openDemo(); });
    m_commands.add(menu, "tracks", tr("Choose Sound &Tracks…"), [&files] { files.chooseTracks(); })
        .tip(tr("Open this video again, with other sound tracks"))
        .enabledWhen(
            [this] { return m_isOpen() && m_workspace.session.recording().origin().video; });
    m_commands.add(menu, "stems", tr("Start from Ste&ms…"), [&files] { files.startFromStems(); })
        .tip(tr("Take the stems that another separator made of this recording as its sources"))
        .enabledWhen(m_isWhole);
    m_commands
        .add(menu, "lookFor", tr("&Look for Saved Sounds…"), [&files] { files.lookForSounds(); })
        .tip(tr("Separate sounds that you saved before, in the selection or the whole recording"))
        .enabledWhen(m_isAnalysed);
    m_commands.add(menu, "batch", tr("Separate Man&y…"), [&files] { files.separateMany(); })
        .keys({tr("Ctrl+B")})
        .tip(tr("Separate whole folders with the present settings"));
    m_commands
        .add(menu, "references", tr("Load Re&ferences…"), [&files] { files.loadReferences(); })
        .tip(tr("Measure the separation against the true sources, if you have them"))
        .enabledWhen(m_isWhole);

    menu->addSeparator();
    m_commands.add(menu, "save", tr("&Save Project"), [&files] { files.save(); })
        .keys({QKeySequence::Save})
        .enabledWhen(m_isWhole);
    m_commands.add(menu, "saveAs", tr("Save Project &As…"), [&files] { files.saveAs(); })
        .keys({tr("Ctrl+Shift+S")})
        .enabledWhen(m_isWhole);

    menu->addSeparator();
    m_commands.add(menu, "export", tr("&Export Sound…"), [&files] { files.exportSound(); })
        .keys({tr("Ctrl+E")})
        .icon("export")
        .shortText(tr("Export"))
        .tip(tr("Save the sources, the result or room tone as sound files"))
        .enabledWhen(m_isAnalysed);
    m_commands
        .add(menu, "cleaned", tr("Save &Cleaned Copy…"), [&files] { files.saveCleanedCopy(); })
        .keys({tr("Ctrl+Shift+E")})
        .tip(tr("Save the result in the recording's own format, with its time stamp and markers"))
        .enabledWhen(m_isAnalysed);
    m_commands
        .add(menu, "saveSound", tr("Save Source as a So&und…"), [&files] { files.saveSound(); })
        .tip(tr("Remember what the selected source is like, to look for it in other recordings"))
        .enabledWhen([&focus = m_workspace.focus] {
            return focus.sources().size() == 1 && !focus.components().empty();
        });
    m_commands
        .add(menu, "matrices", tr("Export Matr&ices and Tree…"),
             [&files] { files.exportMatrices(); })
        .tip(tr("Save each part's spectrum and its course over time, and the tree, for NumPy and "
                "SciPy"))
        .enabledWhen(m_isAnalysed);
    QMenu* pictures = menu->addMenu(tr("Save &Picture"));
    for (Plot* plot : m_targets.plots()) {
        m_commands
            .add(pictures, plot->objectName() + "Picture",
                 tr("Picture of the %1…").arg(plot->accessibleName()),
                 [&files, plot] { files.savePicture(*plot); })
            .enabledWhen(m_isOpen);
    }

    menu->addSeparator();
    m_commands.add(menu, "quit", tr("&Quit"), [this] { m_window.close(); }).keys({tr("Ctrl+Q")});
}

void Menus::addEditMenu()
{
    Session& session = m_workspace.session;
    Focus& focus = m_workspace.focus;
    Analyser& analyser = m_workspace.analyser;
    History& history = session.history();
    QMenu* menu = addMenu(tr("&Edit"));
    m_commands.add(menu, "undo", tr("&Undo"), [&history] { history.undo(); })
        .keys({QKeySequence::Undo})
        .icon("undo")
        .tip(tr("Undo"))
        .enabledWhen([&history] { return history.canUndo(); });
    m_commands.add(menu, "redo", tr("&Redo"), [&history] { history.redo(); })
        .keys({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")})
        .icon("redo")
        .tip(tr("Redo"))
        .enabledWhen([&history] { return history.canRedo(); });
    QObject::connect(&history, &History::changed, &m_commands, [this, &history] {
        m_commands["undo"]->setText(tr("&Undo %1").arg(history.undoText()).trimmed());
        m_commands["redo"]->setText(tr("&Redo %1").arg(history.redoText()).trimmed());
    });

    menu->addSeparator();
    addTool(menu, "range", Tool::TimeRange, tr("Select &Time Ranges"), tr("T"),
            tr("Drag to select a stretch of time"));
    addTool(menu, "box", Tool::Box, tr("Select &Boxes"), tr("B"),
            tr("Drag to select a stretch of time and a band of pitches"));
    addTool(menu, "lasso", Tool::Lasso, tr("Select with a &Lasso"), tr("C"),
            tr("Draw round a sound to select it. With Ctrl, add to the selection"));
    addTool(menu, "paint", Tool::Paint, tr("Select with a Br&ush"), tr("U"),
            tr("Paint over a sound to select it. With Ctrl, add to the selection"));
    addTool(menu, "pan", Tool::Pan, tr("&Pan"), tr("H"), tr("Drag to move the view"));
    m_commands
        .add(menu, "selectView", tr("Select What Is in &View"),
             [this] { m_workspace.focus.selectArea(m_workspace.view.area()); })
        .keys({QKeySequence::SelectAll})
        .enabledWhen(m_isOpen);
    m_commands
        .add(menu, "selectNone", tr("Select &Nothing"),
             [&focus] {
                 focus.selectArea(std::nullopt);
                 focus.selectSources({});
             })
        .keys({tr("Esc")})
        .enabledWhen(m_isOpen);

    menu->addSeparator();
    m_commands.add(menu, "analyse", tr("&Analyse Again"), [&] { analyser.redo(); })
        .icon("loop")
        .keys({tr("Ctrl+R")})
        .tip(tr("Do this step again with the present settings. Sources that you pinned carry over"))
        .enabledWhen(m_isOpen);
    m_commands
        .add(menu, "analyseWhole", tr("Separate &Whole Recording"),
             [&] { analyser.analyse(Area::wholeOf(session.recording())); })
        .enabledWhen([&session] {
            return session.isOpen() && session.document().source(restId) != nullptr;
        });
    menu->addSeparator();
    addStepCommands(menu);
}

void Menus::addStepCommands(QMenu* menu)
{
    Focus& focus = m_workspace.focus;
    const auto hasStep = [&focus] { return focus.chosenStep() != nullptr; };
    for (const auto& [name, text, key, way] :
         {std::tuple{"previousStep", tr("Previous St&ep"), tr("Ctrl+PgUp"), -1},
          {"nextStep", tr("Ne&xt Step"), tr("Ctrl+PgDown"), 1}}) {
        const auto move = [this, &focus, by = way] {
            const std::vector<Step>& steps = m_workspace.session.document().steps();
            focus.chooseStep(steps[std::clamp<Index>(focus.chosenStep() - steps.data() + by, 0,
                                                     std::ssize(steps) - 1)]
                                 .id);
        };
        m_commands.add(menu, name, text, move).keys({key}).enabledWhen(hasStep);
    }
    m_commands
        .add(menu, "switchStep", tr("Step Is &On"),
             [this, &focus] {
                 m_workspace.edits.switchStep(focus.chosenStep()->id, focus.isOnHints());
             })
        .keys({tr("Ctrl+K")})
        .enabledWhen(hasStep)
        .checkedWhen([&focus, hasStep] {
            return hasStep() && (focus.isOnHints() ? focus.chosenStep()->correction.isOn
                                                   : focus.chosenStep()->isOn);
        });
    m_commands
        .add(menu, "removeStep", tr("&Delete Step"), [this] { m_workspace.edits.removeStep(); })
        .icon("close")
        .shortText(tr("Delete"))
        .tip(tr("Leave its sound as the steps before it do"))
        .enabledWhen(hasStep);
}

void Menus::addHelpMenu()
{
    QMenu* menu = addMenu(tr("&Help"));
    m_commands.add(menu, "keys", tr("&Keys and Mouse"), [this] { Help::showKeys(m_window); })
        .keys({QKeySequence::HelpContents});
    m_commands.add(menu, "about", tr("&About Stemma"), [this] { Help::showAbout(m_window); });
}

} // namespace stemma
