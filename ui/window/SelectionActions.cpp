#include "ui/window/SelectionActions.h"

#include "ui/controls/Controls.h"

#include <QApplication>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QMenu>
#include <QPushButton>

namespace stemma {

SelectionActions::SelectionActions(const Commands& commands)
{
    withRole(this, "actions");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(3, 3, 3, 3);
    row->setSpacing(1);
    const auto add = [&](const char* name, const QString& text, const QString& exactText = {}) {
        auto* button = new QPushButton(text);
        button->setObjectName(QString(name) + "Selection");
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
        if (!exactText.isEmpty()) {
            connect(this, &SelectionActions::exactnessChanged, button, [=, this](bool isExact) {
                button->setText(isExact ? exactText : text);
                adjustSize();
            });
        }
        QAction* action = commands[commands.menu(name) != nullptr ? "remove" : name];
        connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
        if (commands.menu(name) != nullptr) {
            withRole(button, "menu")->setMenu(commands.menu(name));
        } else {
            button->setToolTip(action->toolTip() +
                               (exactText.isEmpty()
                                    ? ""
                                    : "\n" + tr("Hold Shift to take exactly what is selected.")));
            connect(button, &QPushButton::clicked, action, &QAction::trigger);
        }
        return button;
    };
    withRole(add("remove", tr("Remove"), tr("Remove exactly")), "primary");
    add("keep", tr("Keep only"), tr("Keep exactly"));
    add("moveTo", tr("Move to"), tr("Move exactly to"));
    add("localGain", tr("Gain"));
    add("separate", tr("Separate closer"));
    add("find", tr("Find more like this"));
    add("findInFolder", tr("In a folder…"));
    qApp->installEventFilter(this);
}

bool SelectionActions::eventFilter(QObject* watched, QEvent* event)
{
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
    if (isKey && watched->isWindowType() &&
        dynamic_cast<QKeyEvent&>(*event).key() == Qt::Key_Shift) {
        emit exactnessChanged(event->type() == QEvent::KeyPress);
    } else if (event->type() == QEvent::ApplicationDeactivate) {
        emit exactnessChanged(false);
    }
    return false;
}

} // namespace stemma
