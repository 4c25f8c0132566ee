#pragma once

#include "ui/session/Player.h"

#include <QDeadlineTimer>
#include <QWidget>

namespace stemma {

/// The peak of what is being played, over the top 60 dB. It turns red for a while past full scale.
class LevelMeter : public QWidget {
    Q_OBJECT

public:
    explicit LevelMeter(const Player& player);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    double m_fill = 0;
    QDeadlineTimer m_overload;
};

} // namespace stemma
