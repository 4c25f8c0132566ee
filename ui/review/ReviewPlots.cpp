#include "ui/review/ReviewPlots.h"

#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <ranges>

namespace stemma {
namespace {

using std::chrono::days;
using std::chrono::hours;

constexpr Index thresholdSteps = 20;
constexpr QMargins plotMargins(54, 22, 20, 22);

/// Since 1970. The plot has the first at the top.
double dayOf(HourlyCounts::key_type hour)
{
    return static_cast<double>(floor<days>(hour).time_since_epoch().count());
}

void paintHeading(QPainter& painter, const QRect& area, const QString& text)
{
    painter.setClipping(false);
    painter.setPen(Theme::colours().text);
    const QRect line(12, 0, area.right() - 12, area.top() - 4);
    painter.drawText(line, Qt::AlignBottom,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, line.width()));
}

} // namespace

PrecisionPlot::PrecisionPlot(Workspace& workspace)
    : Plot(tr("Precision"), plotMargins), m_workspace(workspace),
      m_precisions(precisionsOf({}, thresholdSteps))
{
    setObjectName("precision");
    setToolTip(tr("Of the finds that you judged and that reach a score, the share that were "
                  "right.\nClick to set the threshold."));
    connect(&workspace.review, &Review::changed, this, &PrecisionPlot::redraw);
}

const Precision& PrecisionPlot::precisionAt(double threshold) const
{
    return m_precisions[std::clamp<Index>(std::lround(threshold * thresholdSteps), 0,
                                          thresholdSteps)];
}

QString PrecisionPlot::describe(const Precision& precision) const
{
    return tr("From %1: %L2 of %L3 judged were right")
        .arg(Words::score(precision.threshold))
        .arg(precision.right)
        .arg(precision.judged);
}

void PrecisionPlot::layOut()
{
    m_precisions = precisionsOf(m_workspace.review.judged(), thresholdSteps);
    Ticks scores;
    Ticks shares;
    for (const double place :
         m_precisions.front().judged > 0 ? std::vector{0.0, 0.5, 1.0} : std::vector<double>()) {
        scores.insert(place, QLocale().toString(place));
        shares.insert(place, tr("%L1%").arg(100 * place));
    }
    setAxes({}, scores, {-0.04, 1.04}, shares);
}

void PrecisionPlot::paintContent(QPainter& painter)
{
    if (m_precisions.front().judged == 0) {
        paintPlaceholder(painter, tr("Your verdicts will show how precise each threshold is."));
        return;
    }
    const Colours& colours = Theme::colours();
    QPolygonF curve;
    for (const auto& [threshold, right, judged] : m_precisions) {
        if (judged > 0) {
            curve << QPointF(xPixel(threshold),
                             yPixel(static_cast<double>(right) / static_cast<double>(judged)));
        }
    }
    painter.fillRect(area(), colours.control);
    const double threshold = m_workspace.events.threshold();
    painter.setPen(QPen(colours.quietText, 1, Qt::DashLine));
    painter.drawLine(QLineF(xPixel(threshold), area().top(), xPixel(threshold), area().bottom()));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colours.accent, 2));
    painter.drawPolyline(curve);
    paintHeading(painter, area(), describe(precisionAt(threshold)));
}

void PrecisionPlot::mouseMoveEvent(QMouseEvent* event)
{
    const Precision& precision = precisionAt(xAt(event->position().x()));
    if (m_precisions.front().judged > 0) {
        emit pointedAt(describe(precision));
        if (event->buttons().testFlag(Qt::LeftButton)) {
            m_workspace.events.setThreshold(precision.threshold);
        }
    }
}

HoursPlot::HoursPlot(const Review& review)
    : Plot(tr("Finds by Hour"), plotMargins), m_review(review)
{
    setObjectName("hours");
    connect(&review, &Review::changed, this, &HoursPlot::redraw);
}

void HoursPlot::layOut()
{
    m_counts = hourlyCountsOf(m_review.catalogue(), [this](const Find& find) {
        return m_review.counts(find) && find.name == m_review.name();
    });
    if (m_counts.empty()) {
        setAxes({}, {}, {}, {});
        return;
    }
    Ticks clock;
    for (const int hour : {0, 6, 12, 18, 24}) {
        clock.insert(hour, tr("%1 h").arg(hour));
    }
    const Span rows{-dayOf(m_counts.rbegin()->first) - 1, -dayOf(m_counts.begin()->first)};
    const auto stride =
        static_cast<Index>(std::ceil(rows.size() * 18 / std::max(area().height(), 18)));
    Ticks dates;
    for (Index day = std::lround(-rows.high); day < std::lround(-rows.low); day += stride) {
        dates.insert(-static_cast<double>(day) - 0.5,
                     QLocale().toString(Words::dateTimeOf(LocalTime(days(day))), "d MMM"));
    }
    setAxes({0, 24}, clock, rows, dates);
}

void HoursPlot::paintContent(QPainter& painter)
{
    if (m_counts.empty()) {
        paintPlaceholder(painter, m_review.count() == 0
                                      ? QString()
                                      : tr("These recordings do not say when they were made, so "
                                           "there is no plot by hour."));
        return;
    }
    const Colours& colours = Theme::colours();
    const Index most = std::ranges::max(m_counts | std::views::values);
    for (const auto& [hour, count] : m_counts) {
        const auto ofDay = static_cast<double>((hour - floor<days>(hour)).count());
        QRect cell(QPointF(xPixel(ofDay), yPixel(-dayOf(hour))).toPoint(),
                   QPointF(xPixel(ofDay + 1), yPixel(-dayOf(hour) - 1)).toPoint());
        cell.adjust(0, 0, -2, cell.height() > 6 ? -2 : 0);
        // An hour with no find differs from one that was not recorded.
        painter.fillRect(cell, colours.control);
        if (count > 0) {
            painter.fillRect(cell,
                             withAlpha(colours.accent, static_cast<int>(40 + 215 * count / most)));
        }
    }
    paintHeading(painter, area(), tr("Finds by hour, up to %L1").arg(most));
}

void HoursPlot::mouseMoveEvent(QMouseEvent* event)
{
    const HourlyCounts::key_type hour(days(std::lround(std::floor(-yAt(event->position().y())))) +
                                      hours(std::lround(std::floor(xAt(event->position().x())))));
    const auto found = m_counts.find(hour);
    emit pointedAt(found == m_counts.end() || !area().contains(event->pos())
                       ? QString()
                       : tr("%1: %L2 found")
                             .arg(QLocale().toString(Words::dateTimeOf(hour), "d MMM yyyy, HH:mm"))
                             .arg(found->second));
}

} // namespace stemma
