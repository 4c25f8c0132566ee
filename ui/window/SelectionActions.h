#pragma once

#include "ui/controls/Commands.h"

#include <QFrame>

namespace stemma {

/// The few things to do with a selection, in a bar beside it. While Shift is held, its buttons say
/// that they are exact.
class SelectionActions : public QFrame {
    Q_OBJECT

public:
    explicit SelectionActions(const Commands& commands);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

signals:
    void exactnessChanged(bool isExact);
};

} // namespace stemma
