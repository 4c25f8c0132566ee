#include "ui/controls/LevelMeter.h"

#include "ui/style/Theme.h"

#include <QPainter>

namespace stemma {
namespace {

constexpr double rangeDb = 60;

} // namespace

LevelMeter::LevelMeter(const Player& player)
{
    setAccessibleName(tr("Level"));
    setToolTip(tr("The peak of what you hear, in dB of full scale. Red means that it is over."));
    setFixedSize(124, 28);
    connect(&player, &Player::moved, this, [this, &player] {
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
    QRectF bar(8, 5, width() - 16, 6);
    QFont small = font();
    small.setPixelSize(9);
    painter.setFont(small);
    painter.setPen(colours.quietText);
    for (const int db : {48, 36, 24, 12, 0}) {
        const double x = std::round(bar.right() - db / rangeDb * bar.width());
        painter.fillRect(QRectF(x - 1, bar.bottom() + 1, 1, 3), colours.quietText);
        painter.drawText(QRectF(x - 15, bar.bottom() + 4, 29, 12), Qt::AlignCenter,
                         QString::number(db));
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.border);
    painter.drawRoundedRect(bar, 3, 3);
    bar.setWidth(bar.width() * m_fill);
    painter.setBrush(m_overload.hasExpired() ? colours.accent : colours.error);
    painter.drawRoundedRect(bar, 3, 3);
}

} // namespace stemma
