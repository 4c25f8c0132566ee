#include "ui/window/TransportBar.h"

#include "ui/controls/Controls.h"
#include "ui/controls/LevelMeter.h"
#include "ui/session/Words.h"

#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

namespace stemma {

TransportBar::TransportBar(Workspace& workspace, const Commands& commands, QMenu* speeds)
    : QToolBar(tr("Toolbar")), m_workspace(workspace), m_commands(commands)
{
    setObjectName("toolbar");
    setMovable(false);
    setIconSize({20, 20});
    toggleViewAction()->setVisible(false);
    for (const char* name : {"open", "export"}) {
        addAction(commands[name]);
        qobject_cast<QToolButton*>(widgetForAction(commands[name]))
            ->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    }
    addSeparator();
    addActions({commands["undo"], commands["redo"]});
    addSeparator();
    addActions({commands["start"], commands["play"], commands["loop"]});
    addClock();

    auto* speed = new QToolButton;
    speed->setAccessibleName(tr("Speed"));
    speed->setToolTip(tr("Slower playback is lower too, which brings birds and bats into hearing"));
    speed->setMenu(speeds);
    withRole(speed, "menu");
    speed->setPopupMode(QToolButton::InstantPopup);
    const auto showSpeed = [this, speed] {
        speed->setText(m_workspace.player.isShiftedDown()
                           ? tr("Bats")
                           : tr("%L1×").arg(m_workspace.player.speed()));
    };
    connect(&workspace.player, &Player::stateChanged, this, showSpeed);
    showSpeed();
    addWidget(speed);
    addSeparator();

    addWidget(quietLabel(tr("Hear") + " "));
    for (const char* name : {"original", "result", "removed", "alone"}) {
        addWidget(withRole(commands.button(name, Qt::ToolButtonTextOnly), "segment"));
    }
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(gap);
    addSourceCount();
}

void TransportBar::addClock()
{
    auto* clock = new QLabel;
    clock->setObjectName("clock");
    clock->setAccessibleName(tr("Position"));
    clock->setAlignment(Qt::AlignCenter);
    const auto show = [this, clock] {
        if (m_workspace.session.isOpen()) {
            const std::optional<Clock> own = m_workspace.view.clock();
            const QString now = Words::time(own, m_workspace.player.positionSeconds());
            const QString length = Words::time(m_workspace.session.recording().seconds());
            clock->setText(own ? now : tr("%1 / %2").arg(now, length));
            // A fixed width, so that the toolbar holds still while the digits change.
            clock->setFixedWidth(clock->fontMetrics().horizontalAdvance('0') *
                                 static_cast<int>((own ? now.size() - 1 : 2 * length.size()) + 2));
        }
    };
    connect(&m_workspace.player, &Player::moved, this, show);
    connect(&m_workspace.view, &View::lookChanged, this, show);
    addWidget(clock);
    addWidget(new LevelMeter(m_workspace.player));
}

void TransportBar::addSourceCount()
{
    auto* count = new QSpinBox;
    count->setObjectName("sourceCount");
    count->setAccessibleName(tr("Number of sources"));
    count->setToolTip(tr("How many sources the cut gives, with those that you pinned"));
    count->setButtonSymbols(QAbstractSpinBox::NoButtons);
    count->setAlignment(Qt::AlignCenter);
    count->setFixedWidth(52);
    typeThenReturnFocus(count);
    const auto show = [this, count] {
        const QSignalBlocker quiet(count);
        count->setEnabled(m_workspace.session.isAnalysed());
        count->setRange(count->isEnabled() ? componentLimits.lowest : 0, componentLimits.highest);
        count->setSpecialValueText(count->isEnabled() ? "" : "–");
        count->setValue(count->isEnabled() ? m_workspace.edits.sourceCount() : 0);
    };
    show();
    connect(count, &QSpinBox::valueChanged, this, [this, show](int value) {
        m_workspace.edits.setSourceCount(value);
        show();
    });
    connect(&m_workspace.session, &Session::documentChanged, this, show);
    connect(&m_workspace.focus, &Focus::stepChanged, this, show);

    QLabel* label = quietLabel(tr("Sources") + " ");
    connect(&m_workspace.session, &Session::regionsChanged, label, [this, label] {
        const auto trees = std::ranges::count_if(m_workspace.session.document().stack(),
                                                 [](const Step* step) { return !step->search; });
        label->setText((trees > 1 ? tr("In this step") : tr("Sources")) + " ");
    });
    addWidget(label);
    addAction(m_commands["fewer"]);
    addWidget(count);
    addAction(m_commands["more"]);
}

} // namespace stemma
