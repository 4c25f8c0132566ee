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
      m_picture(workspace), m_marks(*this, workspace), m_laneLabels(workspace, *this)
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
    connect(&workspace.review, &Review::changed, this, changed);
    connect(&workspace.review, &Review::currentChanged, this, changed);
    connect(&workspace.events, &EventTrack::changed, this, changed);
    connect(&workspace.focus, &Focus::stepChanged, this, changed);
    connect(&workspace.focus, &Focus::areaChanged, this, changed);
    connect(&workspace.analyser, &Analyser::settingsChanged, this, changed);
    connect(&workspace.player, &Player::moved, this, &SpectrogramPlot::followPlayhead);
}

void SpectrogramPlot::zoom(double factor, Qt::Orientation orientation)
{
    const QPointF anchor = m_pointer.value_or(area().center());
    if (orientation == Qt::Horizontal) {
        m_workspace.view.zoomTime(factor, xAt(anchor.x()));
    } else {
        m_workspace.view.zoomHeights(factor, yAt(inTopLane(anchor).y()));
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
    const QRect lane = m_marks.lane();
    // The axis is the top lane's, and runs on under that.
    const double perPixel = view.heights().size() / lane.height();
    const Ticks own = frequencyTicks(view, view.heights(), lane.height(), 22);
    Ticks all;
    for (int number = 0; number < view.lanes(); ++number) {
        for (const auto& [height, text] : own.asKeyValueRange()) {
            all.insert(height - number * m_marks.lanePitch() * perPixel, text);
        }
    }
    setAxes(view.time(), timeTicks(view.time(), area().width(), view.clock()),
            {view.heights().high - perPixel * std::max(area().height(), 1), view.heights().high},
            all);
    setCursor(view.look().tool == Tool::Pan ? Qt::OpenHandCursor : Qt::CrossCursor);
    if (m_workspace.session.isOpen() && !area().isEmpty()) {
        const QSize pixels = lane.size() * devicePixelRatioF();
        const double rateHz = m_workspace.session.recording().rateHz();
        m_picture.setViewport({view.time().low * rateHz, view.time().high * rateHz, view.axis(),
                               view.heights().low, view.heights().high, pixels.width(),
                               pixels.height()});
        m_laneLabels.place(lane.topLeft(), m_marks.lanePitch());
        placeSelectionWidget();
    }
}

void SpectrogramPlot::paintContent(QPainter& painter)
{
    if (!m_workspace.session.isOpen()) {
        painter.fillRect(area(), Qt::black);
        return;
    }
    const QImage& image = m_picture.image();
    m_marks.paintLegend(painter, m_picture.ramp(), m_picture.exposure());
    m_marks.inEachLane(painter, [&](std::optional<int> channel) {
        painter.fillRect(m_marks.lane(), Qt::black);
        if (!image.isNull()) {
            // Until the worker catches up with a zoom, the last image is stretched to stand in.
            const Viewport& shown = m_picture.levels().viewport;
            const double rateHz = m_workspace.session.recording().rateHz();
            const QRectF box(QPointF(xPixel(shown.firstSample / rateHz), yPixel(shown.top)),
                             QPointF(xPixel(shown.endSample / rateHz), yPixel(shown.bottom)));
            const int rows = image.height() / m_picture.lanes();
            painter.drawImage(
                box.toRect() == m_marks.lane() ? QRectF(m_marks.lane()) : box, image,
                QRectF(0, channel.value_or(0) % m_picture.lanes() * rows, image.width(), rows));
        }
        m_marks.paintHints(painter, channel);
        m_marks.paintEvents(painter, channel);
        m_marks.paintRegions(painter, channel);
        m_marks.paintLocalGains(painter, channel);
    });
}

void SpectrogramPlot::paintOverlay(QPainter& painter)
{
    if (!m_workspace.session.isOpen()) {
        return;
    }
    m_marks.inEachLane(painter, [&](std::optional<int> channel) {
        if (channel && !std::ranges::contains(m_workspace.analyser.channels(), *channel)) {
            return;
        }
        m_marks.paintSelection(painter, m_dragged ? Shape{*m_dragged} : m_workspace.focus.shape());
        if (m_stroke) {
            SpectrogramMarks::paintStroke(painter, *m_stroke);
        }
    });
    painter.setClipRect(area());
    m_marks.paintPlayhead(painter, m_playheadSeconds);
}

void SpectrogramPlot::placeSelectionWidget()
{
    if (m_selectionWidget == nullptr) {
        return;
    }
    const auto& selection = m_workspace.focus.area();
    const QRect box =
        selection
            ? m_marks.boxOf(*selection).toAlignedRect().translated(0, m_selectionOffset) & area()
            : QRect();
    m_selectionWidget->adjustSize();
    const QSize size = m_selectionWidget->size();
    // Under the selection or over it, and on it only if it leaves no room.
    const int lowest = area().bottom() - size.height() - 6;
    const int above = box.top() - size.height() - 6;
    m_selectionWidget->move(
        std::max(area().left() + 4,
                 std::min(box.center().x() - size.width() / 2, area().right() - size.width() - 4)),
        box.bottom() + 6 > lowest && above > area().top() ? above
                                                          : std::min(box.bottom() + 6, lowest));
    m_selectionWidget->raise();
    m_selectionWidget->setVisible(!box.isEmpty());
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

int SpectrogramPlot::laneAt(QPointF point) const
{
    return std::clamp((point.toPoint().y() - area().top()) / m_marks.lanePitch(), 0,
                      m_workspace.view.lanes() - 1);
}

QPointF SpectrogramPlot::inTopLane(QPointF point) const
{
    return point - QPointF(0, laneAt(point) * m_marks.lanePitch());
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
        const QPointF point = inTopLane(event->position());
        const Tool tool = event->button() == Qt::LeftButton ? view.look().tool : Tool::Pan;
        m_drag = {point, tool, view.time(), view.heights(),
                  laneAt(event->position()) * m_marks.lanePitch()};
        m_stroke.reset();
        if (std::ranges::contains(std::array{Tool::Lasso, Tool::Paint, Tool::Brush, Tool::Eraser},
                                  tool)) {
            m_stroke.emplace(point, tool == Tool::Lasso);
            redrawOverlay();
        }
    }
}

void SpectrogramPlot::mouseMoveEvent(QMouseEvent* event)
{
    m_pointer = area().contains(event->pos()) ? std::optional(event->position()) : std::nullopt;
    emit pointedAt(m_pointer ? describe(*m_pointer) : QString());
    if (!m_drag) {
        return;
    }
    const QPointF point = event->position() - QPointF(0, m_drag->laneOffset);
    const QPointF way = point - m_drag->from;
    m_drag->moved =
        m_drag->moved || way.manhattanLength() >= QApplication::startDragDistance() / 2.0;
    if (m_stroke) {
        m_stroke->extendTo(point);
        redrawOverlay();
    } else if (m_drag->moved && m_drag->tool == Tool::Pan) {
        m_workspace.view.show(
            m_drag->time.shifted(-way.x() / area().width() * m_drag->time.size()),
            m_drag->heights.shifted(way.y() / m_marks.lane().height() * m_drag->heights.size()));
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
    m_selectionOffset = drag ? drag->laneOffset : 0;
    if (drag && drag->tool == Tool::Lasso && !drag->moved) {
        m_stroke.reset();
    }
    if (drag && m_stroke) {
        finishStroke(std::exchange(m_stroke, std::nullopt).value(), drag->tool, said);
        redrawOverlay();
    } else if (drag && m_dragged && drag->tool == Tool::HintBox) {
        m_workspace.analyser.addHints({std::exchange(m_dragged, std::nullopt).value()}, said);
        redrawOverlay();
    } else if (m_dragged) {
        m_workspace.focus.selectArea(std::exchange(m_dragged, std::nullopt));
    } else if (drag && !drag->moved && event->button() == Qt::LeftButton) {
        click(inTopLane(event->position()), event->modifiers());
    }
}

void SpectrogramPlot::finishStroke(const Stroke& stroke, Tool tool, HintKind said)
{
    std::vector<Area> areas;
    for (const QRectF& box : stroke.boxes()) {
        const QRectF seen = box & QRectF(m_marks.lane());
        if (const std::optional<Area> covered =
                areaBetween(seen.topLeft(), seen.bottomRight(), tool)) {
            areas.push_back(*covered);
        }
    }
    if (tool == Tool::Eraser) {
        m_workspace.analyser.eraseHints(areas);
    } else if (tool != Tool::Brush) {
        // Further strokes with Ctrl add to the selection.
        if (QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier)) {
            areas.append_range(m_workspace.focus.shape());
        }
        m_workspace.focus.selectShape(areas);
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

QString SpectrogramPlot::describe(QPointF pointer) const
{
    const QPointF point = inTopLane(pointer);
    QStringList parts{Words::time(m_workspace.view.clock(), xAt(point.x()), 3),
                      Words::frequency(hzAt(point.y()) * m_workspace.view.expansion())};
    const Table<Level>& cells = m_picture.levels(laneAt(pointer) % m_picture.lanes()).cells;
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
