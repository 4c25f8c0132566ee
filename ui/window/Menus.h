#pragma once

#include "ui/controls/Commands.h"

class QMainWindow;

namespace stemma {

class Files;
class FindGrid;
class Plot;
class SourceList;
class SpectrogramPlot;
class TreePlot;

/// Fills a window's menu bar, and with it the window's commands. The longer menus have source files
/// of their own.
class Menus {
    Q_DECLARE_TR_FUNCTIONS(Menus)

public:
    /// The widgets that commands act on.
    struct Targets {
        SpectrogramPlot* spectrogram;
        TreePlot* tree;
        Plot* overview;
        Plot* spectrum;
        Plot* activation;
        SourceList* sources;
        FindGrid* finds;
        Plot* precision;
        Plot* hours;

        QList<Plot*> plots() const;
    };

    Menus(QMainWindow& window, Workspace& workspace, Commands& commands, Files& files,
          const Targets& targets);

private:
    QMenu* addMenu(const QString& title);
    Command& addTool(QMenu* menu, const char* name, Tool tool, const QString& text,
                     const QString& key, const QString& tip);
    void addFileMenu(Files& files);
    void addEditMenu();
    void addStepCommands(QMenu* menu);
    void addSourceMenu();
    void addAssignMenu(QMenu* parent);
    void addSoundCommands(QMenu* menu);
    void addRepairMenu();
    /// It lists the sources when it opens.
    QMenu* addSourceList(QMenu* parent, const char* name, const QString& title,
                         const std::function<void(SourceId)>& choose);
    void addReviewMenu(Files& files);
    void addVerdictCommands(QMenu* menu);
    void findSelected();
    void addHintMenu();
    void addTreeMenu();
    void addPlayMenu();
    void addEventCommands(QMenu* menu);
    void addChannelMenu(QMenu* parent);
    void addDeviceMenu(QMenu* parent);
    void addViewMenu();
    void addLookCommands(QMenu* menu);
    void addHelpMenu();

    QMainWindow& m_window;
    Workspace& m_workspace;
    Commands& m_commands;
    Targets m_targets;
    const Command::Condition m_isOpen = [this] { return m_workspace.session.isOpen(); };
    const Command::Condition m_isWhole = [this] { return m_workspace.session.isWhole(); };
    const Command::Condition m_isAnalysed = [this] { return m_workspace.session.isAnalysed(); };
    const Command::Condition m_hasArea = [this] { return m_workspace.focus.area().has_value(); };
    const Command::Condition m_hasExample = [this] {
        return m_isWhole() && (m_hasArea() || !m_workspace.focus.components().empty());
    };
    const Command::Condition m_hasSources = [this] {
        return m_isAnalysed() && !m_workspace.focus.sources().empty();
    };
};

} // namespace stemma
