#include "ui/sources/SourceDelegate.h"

#include "ui/session/Words.h"
#include "ui/style/Painting.h"
#include "ui/style/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace stemma {
namespace {

constexpr int rowHeight = 60;
constexpr int scoreHeight = 16;
constexpr int knobRadius = 7;
/// A lower gain can be typed.
constexpr float lowestOnFaderDb = -36;

void paintSwitch(QPainter& painter, const QRect& box, const QString& letter, bool on,
                 const QColor& colour)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(on ? colour : withAlpha(Theme::colours().quietText, 45));
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(on ? Theme::textOn(colour) : Theme::colours().quietText);
    painter.drawText(box, Qt::AlignCenter, letter);
}

void paintGain(QPainter& painter, const SourceRow& row, float gainDb)
{
    const Colours& colours = Theme::colours();
    const double y = QRectF(row.slider).center().y();
    painter.fillRect(QRectF(std::round(row.xOfGain(0)), y - 6, 1, 12), colours.border);
    painter.setPen(QPen(colours.border, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(row.xOfGain(lowestOnFaderDb), y),
                     QPointF(row.xOfGain(highestGainDb), y));
    painter.setPen(QPen(colours.accent, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(row.xOfGain(0), y), QPointF(row.xOfGain(gainDb), y));
    painter.setPen(Qt::NoPen);
    painter.setBrush(gainDb == 0 ? colours.quietText : colours.accent);
    painter.drawEllipse(QPointF(row.xOfGain(gainDb), y), knobRadius, knobRadius);
    painter.setBrush(withAlpha(colours.quietText, 28));
    painter.drawRoundedRect(row.gain, 4, 4);
    painter.setPen(gainDb == 0 ? colours.quietText : colours.text);
    painter.drawText(row.gain, Qt::AlignCenter,
                     Words::decibels(gainDb, gainDb == std::round(gainDb) ? 0 : 1));
}

} // namespace

SourceRow::SourceRow(const QRect& row)
{
    const QRect upper(row.left() + 12, row.top() + 7, row.width() - 24, 21);
    const QRect lower = upper.translated(0, 25);
    const auto part = [](const QRect& line, int left, int right) {
        return QRect(QPoint(left, line.top()), QPoint(right, line.bottom()));
    };
    badge = part(upper, upper.left(), upper.left() + 20);
    mute = part(upper, upper.right() - 21, upper.right());
    solo = mute.translated(-25, 0);
    share = part(upper, solo.left() - 46, solo.left() - 8);
    name = part(upper, badge.right() + 9, share.left());
    gain = part(lower, lower.right() - 57, lower.right());
    waveform = part(lower, lower.left(), lower.left() + lower.width() / 4);
    slider = part(lower, waveform.right() + 6, gain.left() - 5).adjusted(0, -2, 0, 2);
    score = QRect(lower.left(), lower.bottom() + 3, lower.width(), scoreHeight);
}

float SourceRow::gainDbAt(int x) const
{
    const double way =
        (x - xOfGain(lowestOnFaderDb)) / (xOfGain(highestGainDb) - xOfGain(lowestOnFaderDb));
    return std::round(
        std::lerp(lowestOnFaderDb, highestGainDb, std::clamp(static_cast<float>(way), 0.0F, 1.0F)));
}

double SourceRow::xOfGain(float gainDb) const
{
    const double way = std::max(gainDb - lowestOnFaderDb, 0.0F) / (highestGainDb - lowestOnFaderDb);
    return slider.left() + knobRadius + way * (slider.width() - 2 * knobRadius);
}

SourceDelegate::SourceDelegate(const SourceModel& model, const Workspace& workspace)
    : m_model(model), m_workspace(workspace), m_pin(Theme::icon("pin"))
{
    connect(&Theme::instance(), &Theme::changed, this, [this] { m_pin = Theme::icon("pin"); });
}

void SourceDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                           const QModelIndex& index) const
{
    const Colours& colours = Theme::colours();
    const Source& source = m_model.sourceAt(index);
    const SourceRow row(option.rect);
    const std::set<SourceId>& soloed = m_workspace.focus.soloed();
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setFont(option.font);

    const bool selected = m_workspace.focus.sources().contains(source.id);
    if (selected || index == m_dropTarget || option.state.testFlag(QStyle::State_MouseOver)) {
        painter->setPen(index == m_dropTarget ? QPen(colours.accent, 1.5) : Qt::NoPen);
        painter->setBrush(selected ? withAlpha(colours.accent, 36)
                                   : withAlpha(colours.quietText, 20));
        painter->drawRoundedRect(option.rect.adjusted(4, 1, -4, -1), 6, 6);
    }
    drawBadge(*painter, row.badge, source);
    paintName(*painter, row, source);

    painter->setFont(smallFont(option.font));
    painter->setPen(colours.quietText);
    painter->drawText(row.share, Qt::AlignRight | Qt::AlignVCenter,
                      Words::share(m_model.share(source)));
    painter->drawText(row.score, Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(m_model.score(source), Qt::ElideRight,
                                                        row.score.width()));
    if (source.holdsSound()) {
        const bool heard = soloed.empty() ? !source.style.muted : soloed.contains(source.id);
        drawEnvelope(
            *painter, row.waveform,
            m_model.waveform(source, std::clamp(row.waveform.width(), 1, RegionSummary::moments)),
            heard ? Theme::onPanel(Theme::colourOf(source)) : colours.border, true);
    } else {
        painter->drawText(row.waveform, Qt::AlignVCenter, tr("Empty"));
    }
    paintSwitch(*painter, row.solo, tr("S", "solo"), soloed.contains(source.id), colours.accent);
    paintSwitch(*painter, row.mute, tr("M", "mute"), source.style.muted, colours.error);
    paintGain(*painter, row, source.style.gainDb);
    painter->restore();
}

void SourceDelegate::paintName(QPainter& painter, const SourceRow& row, const Source& source) const
{
    constexpr int pinSize = 14;
    const QString name = painter.fontMetrics().elidedText(Words::name(source), Qt::ElideRight,
                                                          row.name.width() - pinSize - 4);
    painter.setPen(Theme::colours().text);
    painter.drawText(row.name, Qt::AlignVCenter | Qt::TextSingleLine, name);
    QRect room = row.name.adjusted(painter.fontMetrics().horizontalAdvance(name) + 4, 0, 0, 0);
    if (source.pinned && source.id != restId) {
        painter.setOpacity(0.6);
        m_pin.paint(&painter, room.left(), room.top(), pinSize, room.height());
        painter.setOpacity(1);
        room.adjust(pinSize, 0, 0, 0);
    }
    const Document& document = m_workspace.session.document();
    if (!source.components.empty() &&
        document.stepOf(source.components.front()).area().samples.size() <
            document.recording()->length()) {
        const Span seconds =
            m_workspace.view.secondsOf(document.stepOf(source.components.front()).area().samples);
        painter.setFont(smallFont(painter.font()));
        painter.setPen(Theme::colours().quietText);
        painter.drawText(
            room.adjusted(3, 0, 0, 0), Qt::AlignVCenter,
            painter.fontMetrics().elidedText(tr("at %1").arg(Words::time(seconds.low, 0)),
                                             Qt::ElideRight, room.width() - 3));
    }
}

QSize SourceDelegate::sizeHint(const QStyleOptionViewItem& /*option*/,
                               const QModelIndex& /*index*/) const
{
    return {220, rowHeight + (m_workspace.references.tracks().empty() ? 0 : scoreHeight)};
}

void SourceDelegate::updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                                          const QModelIndex& /*index*/) const
{
    const SourceRow row(option.rect);
    editor->setGeometry((row.name | row.share).adjusted(-6, -3, 2, 3));
}

bool SourceDelegate::helpEvent(QHelpEvent* event, QAbstractItemView* /*view*/,
                               const QStyleOptionViewItem& option, const QModelIndex& index)
{
    if (!index.isValid()) {
        return false;
    }
    const Source& source = m_model.sourceAt(index);
    const SourceRow row(option.rect);
    QString about =
        source.pinned
            ? tr("Pinned: the cut leaves it alone, until you dissolve it. Double-click to rename.")
            : tr("Made by the cut. Double-click to name it, which also pins it.");
    if (source.id == restId) {
        about = tr("Everything outside the separated regions, untouched.");
    }
    for (const auto& [box, tip] :
         {std::pair{row.solo, tr("Solo: hear only this source")},
          {row.mute, tr("Mute: leave this source out of the result")},
          {row.share, tr("Its share of the recording's energy")},
          {row.slider, tr("Its level in the result. Double-click for 0 dB.")},
          {row.gain, tr("Click to type its gain")},
          {row.waveform, tr("When it sounds. Double-click to hear it alone, or drag it into "
                            "another program.")}}) {
        about = box.contains(event->pos()) ? tip : about;
    }
    QToolTip::showText(event->globalPos(), about);
    return true;
}

} // namespace stemma
