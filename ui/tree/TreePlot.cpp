#include "ui/tree/TreePlot.h"

#include "ui/controls/Ticks.h"
#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace stemma {
namespace {

constexpr int handleWidth = 40;

} // namespace

TreePlot::TreePlot(Workspace& workspace)
    : Plot(tr("Tree"), {labelWidth, 0, handleWidth + 14, 6}), m_workspace(workspace),
      m_drawing(*this, workspace)
{
    setObjectName("tree");
    setAccessibleDescription(tr("The parts of the sound, joined by how much they belong together. "
                                "The arrow keys walk its branches."));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(320, 130);
    connect(&workspace.focus, &Focus::stepChanged, this, [this] {
        m_grip = Grip::None;
        showAll();
    });
    connect(&workspace.view, &View::lookChanged, this, &TreePlot::rearrange);
    connect(&workspace.focus, &Focus::selectionChanged, this, [this] { redraw(); });
    connect(&workspace.analyser.worker(), &Worker::busyChanged, this, [this] { redraw(); });
    connect(&workspace.focus, &Focus::pointedChanged, this, [this] { redrawOverlay(); });
}

Span TreePlot::allColumns() const
{
    return {0, std::max(1.0, static_cast<double>(treeLayout().columns().size()))};
}

void TreePlot::rearrange()
{
    const bool zoomed = m_columns != allColumns();
    m_arrangedHeight = height();
    if (m_workspace.focus.step() != nullptr) {
        m_drawing.arrange(m_folded);
    }
    showColumns(zoomed ? m_columns : allColumns());
}

void TreePlot::showColumns(Span columns)
{
    m_columns = columns.inside(allColumns());
    layOut();
    redraw();
}

void TreePlot::showAll()
{
    m_folded.clear();
    m_columns = allColumns();
    rearrange();
}

void TreePlot::zoom(double factor)
{
    constexpr double fewestColumns = 6;
    showColumns(m_columns.zoomed(
        factor, m_pointerColumn.value_or(m_columns.low + m_columns.size() / 2), fewestColumns));
}

void TreePlot::toggleFold()
{
    const NodeId node = m_workspace.focus.branch();
    if (m_folded.erase(node) == 0) {
        m_folded.insert(node);
    }
    rearrange();
}

NodeId TreePlot::neighbour(NodeId node, Move move) const
{
    const Tree& tree = m_workspace.focus.step()->tree();
    const TreeLayout::Place& place = treeLayout().place(node);
    if (move == Move::Up) {
        return node == tree.root() ? node : tree.node(node).parent;
    }
    if (move == Move::Down) {
        return place.columns.size() == 1 ? node : tree.node(node).left;
    }
    const Index column = move == Move::Left ? place.columns.begin - 1 : place.columns.end;
    if (!Range{0, std::ssize(treeLayout().columns())}.contains(column)) {
        return node;
    }
    // Sideways, a single column leads to the next one, and a branch to the largest beside it.
    NodeId next = treeLayout().columns()[column];
    while (place.columns.size() > 1 &&
           treeLayout().place(tree.node(next).parent).columns.intersection(place.columns).empty()) {
        next = tree.node(next).parent;
    }
    return next;
}

void TreePlot::walk(Move move)
{
    Focus& focus = m_workspace.focus;
    const NodeId next = focus.branch() == noNode
                            ? focus.step()->tree().root()
                            : neighbour(treeLayout().place(focus.branch()).shownAs, move);
    focus.selectBranch(next);
    const double x = treeLayout().place(next).x;
    if (x < m_columns.low || x > m_columns.high) {
        showColumns(m_columns.shifted(x - m_columns.low - m_columns.size() / 2));
    }
}

void TreePlot::layOut()
{
    Ticks ticks;
    if (m_workspace.focus.step() != nullptr) {
        if (std::exchange(m_arrangedHeight, height()) != height()) {
            m_drawing.arrange(m_folded);
        }
        for (const double height : {0.0, 0.1, 0.5, 1.0}) {
            ticks.insert(TreeDrawing::levelOf(height), QLocale().toString(height));
        }
        const Span bases = TreeDrawing::basisHeights;
        const Ticks frequencies = frequencyTicks(
            m_workspace.view, {}, area().height() * bases.size() / TreeDrawing::heights.size(), 20);
        for (auto tick = frequencies.begin(); tick != frequencies.end(); ++tick) {
            ticks.insert(bases.low + tick.key() * bases.size(), tick.value());
        }
    }
    setAxes(m_columns, {}, TreeDrawing::heights, ticks);
}

void TreePlot::paintContent(QPainter& painter)
{
    if (m_workspace.focus.step() == nullptr) {
        QString text =
            tr("Nothing is separated yet. Select a part of the spectrogram, or choose Analyse.");
        if (m_workspace.analyser.worker().isBusy()) {
            text = tr("Finding the sounds… You can play the recording meanwhile.");
        } else if (!m_workspace.session.isWhole()) {
            text = tr("The sounds are found once all of the recording is read. You can play it "
                      "meanwhile.");
        }
        paintPlaceholder(painter, text);
        return;
    }
    painter.setClipRect(area());
    m_drawing.paintColumns(painter);
    m_drawing.paintHighlight(painter, m_workspace.focus.components(),
                             withAlpha(Theme::colours().accent, 42));
    m_drawing.paintBranches(painter);
    painter.setClipping(false);
    paintCut(painter);
    painter.setClipRect(area());
    m_drawing.paintBadges(painter);
}

void TreePlot::paintOverlay(QPainter& painter)
{
    if (m_workspace.focus.step() != nullptr) {
        painter.setClipRect(area());
        m_drawing.paintHighlight(painter, m_workspace.focus.pointed(),
                                 withAlpha(Theme::colours().text, 24));
    }
}

void TreePlot::paintCut(QPainter& painter) const
{
    const QColor colour = Theme::colours().text;
    const double y = std::round(m_drawing.cutPixel()) + 0.5;
    const QRectF handle(area().right() + 5, y - 9, handleWidth, 18);
    painter.setRenderHint(QPainter::Antialiasing);
    QPen dashes(colour, 1);
    dashes.setDashPattern({5, 4});
    painter.setPen(dashes);
    painter.drawLine(QPointF(area().left(), y), QPointF(handle.left(), y));
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(handle, 9, 9);
    painter.setPen(Theme::textOn(colour));
    painter.drawText(handle, Qt::AlignCenter, tr("Cut"));
}

bool TreePlot::isOnCut(QPointF point) const
{
    const double distance = std::abs(point.y() - m_drawing.cutPixel());
    return distance <= (point.x() > area().right() ? 12 : 4) && m_drawing.badgeAt(point) == noNode;
}

void TreePlot::hover(QPointF point)
{
    const Step& step = *m_workspace.focus.step();
    const bool onCut = isOnCut(point);
    const NodeId node = onCut ? noNode : m_drawing.nodeAt(point);
    m_workspace.focus.point(node == noNode ? std::vector<int>() : step.componentsUnder(node));
    if (node == noNode) {
        setCursor(onCut ? Qt::SizeVerCursor : Qt::ArrowCursor);
        emit pointedAt(onCut ? tr("Drag the cut down for more sources, or up for fewer.")
                             : QString());
        return;
    }
    setCursor(Qt::PointingHandCursor);
    const Index parts = step.tree().node(node).positions.size();
    emit pointedAt(
        tr("%1 with %2 of the energy. Double-click to hear it, or drag it onto a source.")
            .arg(parts == 1 ? tr("One part") : tr("A branch of %1 parts").arg(parts),
                 Words::share(m_drawing.energyOf(node))));
}

void TreePlot::mousePressEvent(QMouseEvent* event)
{
    Focus& focus = m_workspace.focus;
    if (focus.step() == nullptr) {
        return;
    }
    m_pressedAt = event->position();
    m_columnsWhenPressed = m_columns;
    m_moved = false;
    const bool left = event->button() == Qt::LeftButton;
    if (left && isOnCut(m_pressedAt)) {
        m_grip = Grip::CutLine;
        m_gesture = m_workspace.session.newGesture();
        return;
    }
    m_pressedNode = event->button() == Qt::MiddleButton ? noNode : m_drawing.nodeAt(m_pressedAt);
    m_grip = m_pressedNode == noNode ? Grip::Background : Grip::Branch;
    if (m_pressedNode != noNode) {
        const bool toggle =
            left && event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
        // A press inside the selection may be the start of dragging all of it, so the release
        // decides.
        if (toggle || !std::ranges::includes(focus.components(),
                                             focus.step()->componentsUnder(m_pressedNode))) {
            focus.selectBranch(std::exchange(m_pressedNode, noNode), toggle);
        }
    }
    if (event->button() == Qt::RightButton) {
        m_grip = Grip::None;
    }
}

void TreePlot::mouseMoveEvent(QMouseEvent* event)
{
    if (m_workspace.focus.step() == nullptr) {
        return;
    }
    const QPointF way = event->position() - m_pressedAt;
    m_pointerColumn = xAt(event->position().x());
    m_moved = m_moved || way.manhattanLength() >= QApplication::startDragDistance();
    if (m_grip == Grip::None) {
        hover(event->position());
    } else if (m_grip == Grip::CutLine) {
        m_workspace.edits.moveCut(TreeDrawing::heightAt(yAt(event->position().y())), m_gesture);
    } else if (m_moved && m_grip == Grip::Branch) {
        emit dragged(event->globalPosition().toPoint());
    } else if (m_moved) {
        showColumns(m_columnsWhenPressed.shifted(-way.x() / area().width() * m_columns.size()));
    }
}

void TreePlot::mouseReleaseEvent(QMouseEvent* event)
{
    const Grip grip = std::exchange(m_grip, Grip::None);
    if (grip == Grip::Branch && m_moved) {
        m_workspace.focus.point({});
        emit dropped(event->globalPosition().toPoint());
    } else if (grip == Grip::Branch && m_pressedNode != noNode) {
        m_workspace.focus.selectBranch(m_pressedNode);
    } else if (grip == Grip::Background && !m_moved && event->button() == Qt::LeftButton) {
        m_workspace.focus.selectSources({});
    } else if (grip == Grip::CutLine && m_workspace.focus.step()->freeClusters(1).empty()) {
        emit m_workspace.session.noticed(
            {Notice::Kind::Hint, tr("Every source is pinned, so the cut changes nothing. Select a "
                                    "source, and split it (X) or give it back to the cut (Del).")});
    }
}

void TreePlot::mouseDoubleClickEvent(QMouseEvent* event)
{
    Focus& focus = m_workspace.focus;
    const NodeId node = focus.step() == nullptr ? noNode : m_drawing.nodeAt(event->position());
    if (node == noNode || event->button() != Qt::LeftButton ||
        event->modifiers() != Qt::NoModifier) {
        mousePressEvent(event);
        return;
    }
    focus.selectBranch(node);
    focus.listenTo(Listening::Selection);
    m_workspace.player.play();
}

void TreePlot::wheelEvent(QWheelEvent* event)
{
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    m_pointerColumn = xAt(event->position().x());
    m_columns = m_columns.shifted(-notches.x() * m_columns.size() / 8);
    zoom(std::pow(0.8, notches.y()));
}

void TreePlot::leaveEvent(QEvent* event)
{
    m_pointerColumn.reset();
    m_workspace.focus.point({});
    Plot::leaveEvent(event);
}

} // namespace stemma
