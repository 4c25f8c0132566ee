#include "ui/controls/LevelMeter.h"

#include "ui/style/Theme.h"

#include <QPainter>

namespace stemma {

LevelMeter::LevelMeter(const Player& player)
{
    setAccessibleName(tr("Level"));
    setToolTip(tr("The level of what you hear. Red means that it is over full scale."));
    setFixedSize(84, 20);
    connect(&player, &Player::moved, this, [this, &player] {
        constexpr double rangeDb = 60;
        constexpr double fallPerBlock = 0.015;
        const double fill =
            std::clamp(1 + 20 * std::log10(player.level() + 1e-9) / rangeDb, 0.0, 1.0);
        m_fill = player.isPlaying() ? std::max(fill, m_fill - fallPerBlock) : 0;
        if (player.level() > 1) {
            m_overload.setRemainingTime(1500);
        }
        update();
    });
}

void LevelMeter::paintEvent(QPaintEvent* /*event*/)
{
    const Colours& colours = Theme::colours();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    QRectF bar(4, height() / 2.0 - 3, width() - 8, 6);
    painter.setBrush(colours.border);
    painter.drawRoundedRect(bar, 3, 3);
    bar.setWidth(bar.width() * m_fill);
    painter.setBrush(m_overload.hasExpired() ? colours.accent : colours.error);
    painter.drawRoundedRect(bar, 3, 3);
}

} // namespace stemma
