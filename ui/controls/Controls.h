#pragma once

#include <QString>
#include <QVariant>

class QAbstractSpinBox;
class QLabel;
class QWidget;

// Small controls that several panels share. The roles are those of resources/theme/style.qss.
namespace stemma {

template <typename Widget>
Widget* withRole(Widget* widget, const char* role)
{
    widget->setProperty("role", role);
    return widget;
}

/// Labels show plain text, since they may hold the user's.
QLabel* plainLabel(const QString& text);
QLabel* quietLabel(const QString& text);
QWidget* dockTitle(const QString& title);

/// The box takes a number when it is complete, and Return then gives the keys back to the tree.
void typeThenReturnFocus(QAbstractSpinBox* box);

} // namespace stemma
