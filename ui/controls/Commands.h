#pragma once

#include "ui/session/Workspace.h"

#include <QAction>

#include <map>

class QMenu;
class QToolButton;

namespace stemma {

/// One action, and the conditions that keep it up to date.
class Command {
public:
    using Condition = std::function<bool()>;

    explicit Command(QAction* action) : m_action(action) {}

    QAction* action() const { return m_action; }

    Command& keys(const QList<QKeySequence>& keys);
    /// The keys work only while the focus is in this widget, since others need them too.
    Command& keysWithin(QWidget* widget, const QList<QKeySequence>& keys);
    Command& tip(const QString& tip);
    Command& icon(const QString& name);
    /// For buttons.
    Command& shortText(const QString& text);
    Command& enabledWhen(const Condition& condition);
    Command& checkedWhen(const Condition& condition);

    void refresh() const;
    void loadIcon() const;

private:
    QAction* m_action;
    QString m_icon;
    Condition m_enabled;
    Condition m_checked;
};

/// Every action of a window, by name. Menus, buttons and keys share them.
class Commands : public QObject {
    Q_OBJECT

public:
    Commands(Workspace& workspace, QWidget& window);

    Command& add(QMenu* into, const QString& name, const QString& text,
                 const std::function<void()>& run);
    QAction* operator[](const QString& name) const { return m_commands.at(name).action(); }
    /// Null if no menu has that object name.
    QMenu* menu(const QString& name) const;
    QToolButton* button(const QString& name,
                        Qt::ToolButtonStyle style = Qt::ToolButtonIconOnly) const;
    /// A list, with buttons for these commands under it.
    QWidget* overButtons(QWidget* list, const QStringList& names) const;
    /// Opens a menu of these commands on a right click. An empty name is a separator, and a
    /// menu's object name gives that menu.
    void offerIn(QWidget* widget, const QStringList& names) const;

    void refresh();

private:
    QWidget& m_window;
    std::map<QString, Command> m_commands;
};

} // namespace stemma
