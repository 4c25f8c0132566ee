#include "ui/controls/Controls.h"

#include <QAbstractSpinBox>
#include <QFrame>
#include <QHBoxLayout>
#include <QLabel>

namespace stemma {

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    return label;
}

QLabel* quietLabel(const QString& text)
{
    return withRole(plainLabel(text), "quiet");
}

QWidget* dockTitle(const QString& title)
{
    auto* bar = withRole(new QFrame, "dockTitle");
    auto* line = new QHBoxLayout(bar);
    line->setContentsMargins(12, 10, 12, 6);
    line->addWidget(withRole(plainLabel(title), "title"));
    return bar;
}

void typeThenReturnFocus(QAbstractSpinBox* box)
{
    box->setKeyboardTracking(false);
    box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
    QObject::connect(box, &QAbstractSpinBox::editingFinished, box, [box] {
        if (auto* tree = box->window()->findChild<QWidget*>("tree");
            tree != nullptr && box->hasFocus()) {
            tree->setFocus();
        }
    });
}

} // namespace stemma
