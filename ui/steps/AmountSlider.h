#pragma once

#include "ui/session/Workspace.h"

#include <QWidget>

class QSlider;

namespace stemma {

/// Makes the chosen step's search take more or less, while it plays. It shows only for a search.
class AmountSlider : public QWidget {
    Q_OBJECT

public:
    explicit AmountSlider(Workspace& workspace);

private:
    void showAmount();

    Workspace& m_workspace;
    QSlider* m_slider;
    int m_gesture = History::noGesture;
};

} // namespace stemma
