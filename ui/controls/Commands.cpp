#include "ui/controls/Commands.h"

#include "ui/style/Theme.h"

#include <QFrame>
#include <QMenu>
#include <QToolButton>
#include <QVBoxLayout>

namespace stemma {

Command& Command::keys(const QList<QKeySequence>& keys)
{
    m_action->setShortcuts(keys);
    return *this;
}

Command& Command::keysWithin(QWidget* widget, const QList<QKeySequence>& keys)
{
    m_action->setShortcutContext(Qt::WidgetShortcut);
    widget->addAction(m_action);
    return this->keys(keys);
}

Command& Command::tip(const QString& tip)
{
    const QString key = m_action->shortcut().toString(QKeySequence::NativeText);
    m_action->setToolTip(key.isEmpty() ? tip : QString("%1  (%2)").arg(tip, key));
    m_action->setStatusTip(tip);
    return *this;
}

Command& Command::icon(const QString& name)
{
    m_icon = name;
    m_action->setIconVisibleInMenu(false);
    loadIcon();
    return *this;
}

Command& Command::shortText(const QString& text)
{
    m_action->setIconText(text);
    return *this;
}

Command& Command::enabledWhen(const Condition& condition)
{
    m_enabled = condition;
    return *this;
}

Command& Command::checkedWhen(const Condition& condition)
{
    m_action->setCheckable(true);
    m_checked = condition;
    return *this;
}

void Command::refresh() const
{
    if (m_enabled) {
        m_action->setEnabled(m_enabled());
    }
    if (m_checked) {
        m_action->setChecked(m_checked());
    }
}

void Command::loadIcon() const
{
    if (!m_icon.isEmpty()) {
        m_action->setIcon(Theme::icon(m_icon));
    }
}

Commands::Commands(Workspace& workspace, QWidget& window) : m_window(window)
{
    connect(&workspace.focus, &Focus::hearingChanged, this, &Commands::refresh);
    connect(&workspace.focus, &Focus::stepChanged, this, &Commands::refresh);
    connect(&workspace.focus, &Focus::areaChanged, this, &Commands::refresh);
    connect(&workspace.session, &Session::recordingGrew, this, &Commands::refresh);
    connect(&workspace.player, &Player::stateChanged, this, &Commands::refresh);
    connect(&workspace.events, &EventTrack::changed, this, &Commands::refresh);
    connect(&workspace.review, &Review::changed, this, &Commands::refresh);
    connect(&workspace.view, &View::lookChanged, this, &Commands::refresh);
    connect(&workspace.references, &References::tracksChanged, this, &Commands::refresh);
    connect(&workspace.session.history(), &History::changed, this, &Commands::refresh);
    connect(&Theme::instance(), &Theme::changed, this, [this] {
        for (const auto& entry : m_commands) {
            entry.second.loadIcon();
        }
    });
}

Command& Commands::add(QMenu* into, const QString& name, const QString& text,
                       const std::function<void()>& run)
{
    auto* action = new QAction(text, &m_window);
    action->setObjectName(name);
    // For the list of keys: the text itself may come to name a source.
    action->setData(text);
    into->addAction(action);
    connect(action, &QAction::triggered, this, [this, run] {
        run();
        refresh();
    });
    return m_commands.emplace(name, action).first->second;
}

QMenu* Commands::menu(const QString& name) const
{
    return m_window.findChild<QMenu*>(name);
}

QToolButton* Commands::button(const QString& name, Qt::ToolButtonStyle style) const
{
    auto* button = new QToolButton;
    button->setDefaultAction((*this)[name]);
    button->setToolButtonStyle(style);
    button->setIconSize({16, 16});
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QWidget* Commands::overButtons(QWidget* list, const QStringList& names) const
{
    auto* panel = new QFrame;
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(8, 4, 8, 6);
    for (const QString& name : names) {
        buttons->addWidget(button(name, Qt::ToolButtonTextBesideIcon));
    }
    buttons->addStretch();
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(list, 1);
    column->addLayout(buttons);
    return panel;
}

void Commands::offerIn(QWidget* widget, const QStringList& names) const
{
    auto* menu = new QMenu(widget);
    for (const QString& name : names) {
        if (name.isEmpty()) {
            menu->addSeparator();
        } else if (const auto* submenu = this->menu(name)) {
            menu->addAction(submenu->menuAction());
        } else {
            menu->addAction((*this)[name]);
        }
    }
    widget->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(widget, &QWidget::customContextMenuRequested, menu,
            [menu, widget](QPoint point) { menu->popup(widget->mapToGlobal(point)); });
}

void Commands::refresh()
{
    for (const auto& entry : m_commands) {
        entry.second.refresh();
    }
}

} // namespace stemma
