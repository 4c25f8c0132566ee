#include "ui/spectrogram/SpectrogramPlot.h"

#include "core/document/Edits.h"
#include "ui/controls/Ticks.h"
#include "ui/session/Words.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace stemma {

SpectrogramPlot::SpectrogramPlot(Workspace& workspace)
    : Plot(tr("Spectrogram"), {labelWidth, 2, legendWidth, 24}), m_workspace(workspace),
      m_picture(workspace), m_marks(*this, workspace)
{
    setObjectName("spectrogram");
    setAccessibleDescription(
        tr("Time runs to the right and pitch upward. Each source has its colour."));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(110);
    const auto changed = [this] { redraw(); };
    connect(&m_picture, &SpectrogramPicture::changed, this, changed);
    connect(&workspace.view, &View::moved, this, changed);
    connect(&workspace.view, &View::lookChanged, this, changed);
    connect(&workspace.session, &Session::documentChanged, this, changed);
    connect(&workspace.events, &EventTrack::changed, this, changed);
    connect(&workspace.focus, &Focus::stepChanged, this, changed);
    connect(&workspace.focus, &Focus::areaChanged, this, changed);
    connect(&workspace.player, &Player::moved, this, &SpectrogramPlot::followPlayhead);
}

void SpectrogramPlot::zoom(double factor, Qt::Orientation orientation)
{
    const QPointF anchor = m_pointer.value_or(area().center());
    if (orientation == Qt::Horizontal) {
        m_workspace.view.zoomTime(factor, xAt(anchor.x()));
    } else {
        m_workspace.view.zoomHeights(factor, yAt(anchor.y()));
    }
    layOut();
}

void SpectrogramPlot::attachToSelection(QWidget* widget)
{
    m_selectionWidget = widget;
    widget->setParent(this);
    widget->setCursor(Qt::ArrowCursor);
    widget->hide();
}

void SpectrogramPlot::layOut()
{
    const View& view = m_workspace.view;
    setAxes(view.time(), timeTicks(view.time(), area().width()), view.heights(),
            frequencyTicks(view.axis(), view.heights(), area().height(), 22));
    setCursor(view.look().tool == Tool::Pan ? Qt::OpenHandCursor : Qt::CrossCursor);
    if (m_workspace.session.isOpen() && !area().isEmpty()) {
        const QSize pixels = area().size() * devicePixelRatioF();
        const double rateHz = m_workspace.session.recording().rateHz();
        m_picture.setViewport({view.time().low * rateHz, view.time().high * rateHz, view.axis(),
                               view.heights().low, view.heights().high, pixels.width(),
                               pixels.height()});
        placeSelectionWidget();
    }
}

void SpectrogramPlot::paintContent(QPainter& painter)
{
    painter.fillRect(area(), Qt::black);
    if (!m_workspace.session.isOpen()) {
        return;
    }
    const QImage& image = m_picture.image();
    m_marks.paintLegend(painter, m_picture.ramp());
    painter.setClipRect(area());
    if (!image.isNull()) {
        // Until the worker catches up with a zoom, the last image is stretched to stand in.
        const Viewport& shown = m_picture.levels().viewport;
        const double rateHz = m_workspace.session.recording().rateHz();
        const QRectF box(QPointF(xPixel(shown.firstSample / rateHz), yPixel(shown.top)),
                         QPointF(xPixel(shown.endSample / rateHz), yPixel(shown.bottom)));
        const bool exact = box.toRect() == area();
        painter.drawImage(exact ? QRectF(area()) : box, image);
    }
    m_marks.paintHints(painter);
    m_marks.paintEvents(painter);
    m_marks.paintRegions(painter);
}

void SpectrogramPlot::paintOverlay(QPainter& painter)
{
    if (!m_workspace.session.isOpen()) {
        return;
    }
    painter.setClipRect(area());
    if (const auto& selection = m_dragged ? m_dragged : m_workspace.focus.area()) {
        m_marks.paintSelection(painter, *selection);
    }
    if (m_stroke) {
        SpectrogramMarks::paintStroke(painter, *m_stroke);
    }
    m_marks.paintPlayhead(painter, m_playheadSeconds);
}

void SpectrogramPlot::placeSelectionWidget()
{
    const auto& selection = m_workspace.focus.area();
    const QRect box = selection ? m_marks.boxOf(*selection).toRect() & area() : QRect();
    if (m_selectionWidget != nullptr) {
        m_selectionWidget->adjustSize();
        const QSize size = m_selectionWidget->size();
        const int right = area().right() - size.width() - 4;
        m_selectionWidget->move(
            std::max(area().left() + 4, std::min(box.center().x() - size.width() / 2, right)),
            std::min(box.bottom() + 6, area().bottom() - size.height() - 6));
        const auto isSelection = [&](const Step* step) {
            Area covered = step->area();
            covered.channels = selection->channels;
            return covered == selection;
        };
        m_selectionWidget->setVisible(
            !box.isEmpty() &&
            std::ranges::none_of(m_workspace.session.document().stack(), isSelection));
    }
}

void SpectrogramPlot::followPlayhead()
{
    View& view = m_workspace.view;
    const double seconds = m_workspace.player.positionSeconds();
    const double before = std::exchange(m_playheadSeconds, seconds);
    // The page turns only as the playhead leaves it, so the user may look elsewhere meanwhile.
    if (m_workspace.player.isPlaying() && !m_workspace.focus.area() && !m_drag &&
        before >= view.time().low && before <= view.time().high && seconds > view.time().high) {
        view.show(view.time().shifted(seconds - view.time().low), view.heights());
    }
    redrawOverlay();
}

double SpectrogramPlot::sampleAt(double pixel) const
{
    const Recording& recording = m_workspace.session.recording();
    return std::clamp(xAt(pixel), 0.0, recording.seconds()) * recording.rateHz();
}

double SpectrogramPlot::hzAt(double pixel) const
{
    const FrequencyAxis axis = m_workspace.view.axis();
    return std::clamp(axis.hzAt(std::min(yAt(pixel), 1.1)), 0.0, axis.topHz);
}

std::optional<Area> SpectrogramPlot::areaBetween(QPointF from, QPointF to, Tool tool) const
{
    const QRectF box = QRectF(from, to).normalized();
    Area between = Area::wholeOf(m_workspace.session.recording());
    between.samples = {std::llround(sampleAt(box.left())), std::llround(sampleAt(box.right()))};
    if (tool != Tool::TimeRange) {
        between.lowHz = hzAt(box.bottom());
        between.highHz = hzAt(box.top());
    }
    return between.samples.empty() || between.lowHz >= between.highHz ? std::nullopt
                                                                      : std::optional(between);
}

void SpectrogramPlot::mousePressEvent(QMouseEvent* event)
{
    const View& view = m_workspace.view;
    if (event->button() == Qt::LeftButton || event->button() == Qt::MiddleButton) {
        m_drag = {event->position(),
                  event->button() == Qt::LeftButton ? view.look().tool : Tool::Pan, view.time(),
                  view.heights()};
        m_stroke.reset();
        if (m_drag->tool == Tool::Brush || m_drag->tool == Tool::Eraser) {
            m_stroke.emplace(event->position());
            redrawOverlay();
        }
    }
}

void SpectrogramPlot::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF point = event->position();
    m_pointer = area().contains(point.toPoint()) ? std::optional(point) : std::nullopt;
    emit pointedAt(m_pointer ? describe(point) : QString());
    if (!m_drag) {
        return;
    }
    const QPointF way = point - m_drag->from;
    m_drag->moved =
        m_drag->moved || way.manhattanLength() >= QApplication::startDragDistance() / 2.0;
    if (m_stroke) {
        m_stroke->extendTo(point);
        redrawOverlay();
    } else if (m_drag->moved && m_drag->tool == Tool::Pan) {
        m_workspace.view.show(
            m_drag->time.shifted(-way.x() / area().width() * m_drag->time.size()),
            m_drag->heights.shifted(way.y() / area().height() * m_drag->heights.size()));
    } else if (m_drag->moved) {
        m_dragged = areaBetween(m_drag->from, point, m_drag->tool);
        emit pointedAt(m_dragged ? Words::area(*m_dragged, m_workspace.session.recording())
                                 : QString());
        redrawOverlay();
    }
}

void SpectrogramPlot::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    const HintKind said =
        event->modifiers().testFlag(Qt::ShiftModifier) ? HintKind::Silent : HintKind::Mostly;
    if (drag && m_stroke) {
        finishStroke(std::exchange(m_stroke, std::nullopt).value(), drag->tool, said);
        redrawOverlay();
    } else if (drag && m_dragged && drag->tool == Tool::HintBox) {
        m_workspace.analyser.addHints({std::exchange(m_dragged, std::nullopt).value()}, said);
        redrawOverlay();
    } else if (m_dragged) {
        m_workspace.focus.selectArea(std::exchange(m_dragged, std::nullopt));
    } else if (drag && !drag->moved && event->button() == Qt::LeftButton) {
        click(event->position(), event->modifiers());
    }
}

void SpectrogramPlot::finishStroke(const Stroke& stroke, Tool tool, HintKind said)
{
    std::vector<Area> areas;
    for (const QRectF& box : stroke.boxes()) {
        const QRectF seen = box & QRectF(area());
        if (const std::optional<Area> covered =
                areaBetween(seen.topLeft(), seen.bottomRight(), tool)) {
            areas.push_back(*covered);
        }
    }
    if (tool == Tool::Eraser) {
        m_workspace.analyser.eraseHints(areas);
    } else {
        m_workspace.analyser.addHints(areas, said);
    }
}

void SpectrogramPlot::click(QPointF point, Qt::KeyboardModifiers modifiers)
{
    Focus& focus = m_workspace.focus;
    const Document& document = m_workspace.session.document();
    const double sample = sampleAt(point.x());
    if (focus.area() && !focus.area()->samples.contains(std::llround(sample))) {
        focus.selectArea(std::nullopt);
    }
    m_workspace.player.seek(std::llround(sample));
    if (!area().contains(point.toPoint()) || !m_workspace.session.isAnalysed()) {
        return;
    }
    const std::optional<int> component = componentAt(document, sample, hzAt(point.y()));
    if (!component) {
        focus.selectSources(document.source(restId) != nullptr ? std::set{restId}
                                                               : std::set<SourceId>());
        return;
    }
    if (document.stepOf(*component).search) {
        std::set ids =
            modifiers.testFlag(Qt::ControlModifier) ? focus.sources() : std::set<SourceId>();
        ids.insert(document.ownerOf(*component));
        focus.selectSources(ids);
        return;
    }
    focus.chooseStep(document.stepOf(*component).id);
    focus.selectBranch(modifiers.testFlag(Qt::AltModifier)
                           ? *component - focus.step()->firstComponent()
                           : branchOwning(document, *component),
                       modifiers.testFlag(Qt::ControlModifier));
}

void SpectrogramPlot::wheelEvent(QWheelEvent* event)
{
    View& view = m_workspace.view;
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    m_pointer = event->position();
    if (event->modifiers().testFlag(Qt::ShiftModifier) ||
        std::abs(notches.x()) > std::abs(notches.y())) {
        view.show(view.time().shifted(-(notches.x() + notches.y()) * view.time().size() / 8),
                  view.heights());
        return;
    }
    const bool vertical =
        event->modifiers().testFlag(Qt::ControlModifier) || event->position().x() < area().left();
    zoom(std::pow(0.8, notches.y()), vertical ? Qt::Vertical : Qt::Horizontal);
}

void SpectrogramPlot::leaveEvent(QEvent* event)
{
    m_pointer.reset();
    Plot::leaveEvent(event);
}

QString SpectrogramPlot::describe(QPointF point) const
{
    QStringList parts{Words::time(xAt(point.x()), 3), Words::frequency(hzAt(point.y()))};
    const Table<Level>& cells = m_picture.levels().cells;
    const QPoint cell = ((point - area().topLeft()) * devicePixelRatioF()).toPoint();
    if (Range{0, cells.rows()}.contains(cell.x()) && Range{0, cells.columns()}.contains(cell.y())) {
        parts << Words::decibels(double{1} * (cells(cell.x(), cell.y()) - topLevel) / levelsPerDb,
                                 0);
    }
    const Document& document = m_workspace.session.document();
    if (const auto component = componentAt(document, sampleAt(point.x()), hzAt(point.y()))) {
        parts << Words::name(document, document.ownerOf(*component));
    }
    return parts.join("   ·   ");
}

} // namespace stemma
