#include "ui/spectrogram/SpectrogramMarks.h"

#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QLocale>
#include <QPainter>
#include <QPainterPath>

namespace stemma {
namespace {

constexpr int laneGap = 4;

bool isShownIn(std::optional<int> channel, const std::vector<int>& channels)
{
    return !channel || std::ranges::contains(channels, *channel);
}

void paintHint(QPainter& painter, const QRectF& box, const QColor& colour, HintKind kind)
{
    const QRect pixels(box.topLeft().toPoint(), box.bottomRight().toPoint() - QPoint(1, 1));
    const QRect shown(pixels.topLeft(), pixels.size().expandedTo({1, 1}));
    const bool silent = kind == HintKind::Silent;
    painter.fillRect(shown, withAlpha(colour, silent ? 20 : 60));
    painter.fillRect(shown, QBrush(withAlpha(colour, silent ? 110 : 200),
                                   silent ? Qt::DiagCrossPattern : Qt::BDiagPattern));
}

} // namespace

QRect SpectrogramMarks::lane() const
{
    QRect top = m_plot.area();
    top.setHeight(std::max(lanePitch() - laneGap, 1));
    return top;
}

int SpectrogramMarks::lanePitch() const
{
    return std::max((m_plot.area().height() + laneGap) / m_workspace.view.lanes(), 1);
}

void SpectrogramMarks::inEachLane(QPainter& painter,
                                  const std::function<void(std::optional<int>)>& paint) const
{
    const int lanes = m_workspace.view.lanes();
    for (int number = 0; number < lanes; ++number) {
        painter.save();
        painter.translate(0, number * lanePitch());
        painter.setClipRect(lane());
        paint(lanes > 1 ? std::optional(number) : std::nullopt);
        painter.restore();
    }
}

QPainterPath SpectrogramMarks::outlineOf(const Shape& shape) const
{
    QRegion region;
    for (const Area& part : shape) {
        const QRectF box = boxOf(part);
        const QRect pixels(box.topLeft().toPoint(), box.bottomRight().toPoint() - QPoint(1, 1));
        region +=
            box.isEmpty() ? QRect() : QRect(pixels.topLeft(), pixels.size().expandedTo({1, 1}));
    }
    QPainterPath path;
    path.addRegion(region);
    return path.simplified();
}

QRectF SpectrogramMarks::boxOf(const Area& area) const
{
    const FrequencyAxis axis = m_workspace.view.axis();
    const Span seconds = m_workspace.view.secondsOf(area.samples);
    return QRectF(QPointF(m_plot.xPixel(seconds.low), m_plot.yPixel(axis.heightOf(area.highHz))),
                  QPointF(m_plot.xPixel(seconds.high), m_plot.yPixel(axis.heightOf(area.lowHz)))) &
           QRectF(lane()).adjusted(-2, -2, 2, 2);
}

void SpectrogramMarks::paintLegend(QPainter& painter, const Ramp& ramp, Exposure exposure) const
{
    const QRect area = m_plot.area();
    const QImage colours(reinterpret_cast<const uchar*>(ramp.data()), 1,
                         static_cast<int>(ramp.size()), QImage::Format_RGB32);
    const QRect bar(area.right() + 8, area.top(), 7, area.height());
    painter.drawImage(bar, colours.mirrored());

    const auto [rangeDb, topDb] = exposure;
    const int stepDb = 20 * bar.height() / rangeDb > 26 ? 20 : 40;
    const int lineHeight = painter.fontMetrics().height();
    painter.setPen(Theme::colours().quietText);
    for (int db = 0; db <= rangeDb; db += stepDb) {
        const int top = bar.top() + db * (bar.height() - lineHeight) / rangeDb;
        painter.drawText(QRect(bar.right() + 5, top, m_plot.width() - bar.right(), lineHeight),
                         Qt::AlignVCenter,
                         db == topDb ? Words::decibels(0, 0) : QString("−%1").arg(db - topDb));
    }
}

void SpectrogramMarks::paintHints(QPainter& painter, std::optional<int> channel) const
{
    const Document& document = m_workspace.session.document();
    for (const Step* step : document.stack()) {
        if (!step->correction.isOn || (channel && !step->changes(*channel))) {
            continue;
        }
        Shape shape;
        for (const Hint& hint : step->correction.hints) {
            shape.push_back({hint.samples, hint.lowHz, hint.highHz, {}});
            if (const QRectF box = boxOf(shape.back()); !box.isEmpty() && !step->isRepair()) {
                paintHint(painter, box, Theme::colourOf(*document.source(hint.source)), hint.kind);
            }
        }
        if (step->isRepair()) {
            painter.strokePath(
                outlineOf(shape),
                QPen(withAlpha(Qt::white, step == m_workspace.focus.chosenStep() ? 200 : 90), 1,
                     Qt::DotLine));
        }
    }
}

void SpectrogramMarks::paintLocalGains(QPainter& painter, std::optional<int> channel) const
{
    const int height = painter.fontMetrics().height() + 2;
    // From the foot of the lane upward, with a row for each source that has any.
    int bottom = lane().bottom() - 2;
    for (const Source& source : m_workspace.session.document().sources()) {
        for (const auto& [samples, channels, gainDb] : source.style.localGains) {
            const QRectF time = boxOf({samples, 0, m_workspace.view.axis().topHz, {}});
            if (!time.isEmpty() && isShownIn(channel, channels)) {
                const QRectF bar(time.left(), bottom - height, std::max(time.width(), 2.0), height);
                const QString gain = Words::decibels(gainDb, gainDb == std::round(gainDb) ? 0 : 1);
                const QString both = Words::name(source) + " " + gain;
                painter.fillRect(bar, withAlpha(Theme::colourOf(source), 215));
                painter.setPen(Theme::textOn(Theme::colourOf(source)));
                for (const QString& text : {both, gain}) {
                    if (painter.fontMetrics().horizontalAdvance(text) + 6 < bar.width()) {
                        painter.drawText(bar, Qt::AlignCenter, text);
                        break;
                    }
                }
            }
        }
        bottom -= source.style.localGains.empty() ? 0 : height + 1;
    }
}

void SpectrogramMarks::paintEvent(QPainter& painter, const Event& event, const QColor& colour,
                                  const QString& text, double& labelled) const
{
    const FrequencyAxis axis = m_workspace.view.axis();
    const QRectF area = lane();
    const QRectF whole(
        QPointF(m_plot.xPixel(event.startSeconds), m_plot.yPixel(axis.heightOf(event.highHz))),
        QPointF(m_plot.xPixel(event.endSeconds), m_plot.yPixel(axis.heightOf(event.lowHz))));
    const QRectF box = whole.adjusted(0, -3, 0, 3) & area.adjusted(-3, -3, 3, 3);
    if (box.isEmpty()) {
        return;
    }
    const bool isCurrent = colour == Qt::white;
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(colour, isCurrent ? 2 : 1));
    painter.drawRect(box.toRect());
    const QSizeF size = painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(4, 0);
    const QRectF label(QPointF(box.left(), std::max(area.top(), box.top() - size.height())), size);
    if (isCurrent || (box.width() >= 6 && label.left() > labelled)) {
        labelled = label.right();
        painter.fillRect(label.toRect(), colour);
        painter.setPen(Theme::textOn(colour));
        painter.drawText(label, Qt::AlignCenter | Qt::TextSingleLine, text);
    }
}

void SpectrogramMarks::paintEvents(QPainter& painter, std::optional<int> channel) const
{
    std::map<SourceId, double> labelled;
    for (const Event& event : m_workspace.events.events()) {
        if (channel.value_or(event.channel) == event.channel) {
            const QColor colour =
                event == m_workspace.events.current()
                    ? Qt::white
                    : Theme::colourOf(*m_workspace.session.document().source(event.source));
            paintEvent(painter, event, colour, Words::score(event.score), labelled[event.source]);
        }
    }
    const Review& review = m_workspace.review;
    if (!m_workspace.view.look().showsReview) {
        return;
    }
    const std::vector<char>& isOpen = m_workspace.surveyor.openFiles();
    for (const Find& find : review.catalogue().finds) {
        const bool isCurrent = review.count() > 0 && &find == &review.current();
        if (isOpen[find.file] != 0 && channel.value_or(find.event.channel) == find.event.channel &&
            (isCurrent || find.verdict == Verdict::Accepted || review.counts(find))) {
            const bool needsName =
                review.names().size() > 1 || !find.label.empty() || !find.event.print;
            paintEvent(painter, find.event,
                       isCurrent ? Qt::white : Theme::colourOfVerdict(find.verdict),
                       needsName ? QString::fromStdString(find.shownName()).left(30)
                                 : Words::score(find.event.score),
                       labelled[0]);
        }
    }
}

void SpectrogramMarks::paintRegions(QPainter& painter, std::optional<int> channel) const
{
    const Document& document = m_workspace.session.document();
    for (const Step* step : document.stack()) {
        if (step->area() != Area::wholeOf(*document.recording()) &&
            isShownIn(channel, step->area().channels)) {
            painter.setPen(QPen(withAlpha(Qt::white, step == m_workspace.focus.step() ? 210 : 110),
                                1, Qt::DashLine));
            painter.drawRect(boxOf(step->area()).adjusted(0, 0, -1, -1));
        }
    }
}

void SpectrogramMarks::paintSelection(QPainter& painter, const Shape& selection) const
{
    const QPainterPath outline = outlineOf(selection);
    painter.fillPath(outline, withAlpha(Qt::white, 26));
    painter.strokePath(outline, QPen(Qt::white));
}

void SpectrogramMarks::paintStroke(QPainter& painter, const Stroke& stroke)
{
    if (stroke.isLasso()) {
        painter.setPen(Qt::white);
        painter.setBrush(withAlpha(Qt::white, 26));
        painter.drawPolygon(stroke.path());
        return;
    }
    for (const QRectF& box : stroke.boxes()) {
        painter.fillRect(box, withAlpha(Qt::white, 90));
    }
}

void SpectrogramMarks::paintPlayhead(QPainter& painter, double seconds) const
{
    const QRect area = m_plot.area();
    // Zoomed far in, its pixel would not fit an int.
    const auto x = static_cast<int>(std::clamp(m_plot.xPixel(seconds), -9.0, m_plot.width() + 9.0));
    painter.fillRect(x - 1, area.top(), 3, area.height(), withAlpha(Qt::black, 110));
    painter.fillRect(x, area.top(), 1, area.height(), Qt::white);
}

} // namespace stemma
