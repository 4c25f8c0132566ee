#pragma once

#include <QCoreApplication>

class QMainWindow;

namespace stemma {

class Help {
    Q_DECLARE_TR_FUNCTIONS(Help)

public:
    /// Lists what the mouse does, and every key in the window's menus.
    static void showKeys(QMainWindow& window);
    static void showAbout(QMainWindow& window);
};

} // namespace stemma
