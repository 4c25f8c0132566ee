#pragma once

#include "ui/window/Files.h"
#include "ui/window/Menus.h"

#include <QMainWindow>

class QSplitter;
class QStackedWidget;

namespace stemma {

class NoticeBar;

/// Lays out the panels round one workspace.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Workspace& workspace() { return m_workspace; }
    Files& files() { return m_files; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    Menus::Targets makeTargets();
    QWidget* makeEditor();
    void focusLowerPanel() const;
    void addDocks();
    void addStatusBar();
    void showEditor();
    void showTitle();
    void adviseOnResult();
    void saveLayout();

    Workspace m_workspace;
    Files m_files{m_workspace, *this};
    Commands m_commands{m_workspace, *this};
    Menus::Targets m_targets;
    Menus m_menus;
    NoticeBar* m_notices;
    QStackedWidget* m_pages;
    QList<QSplitter*> m_splitters;
    QDockWidget* m_referenceDock = nullptr;
    bool m_closing = false;
};

} // namespace stemma
