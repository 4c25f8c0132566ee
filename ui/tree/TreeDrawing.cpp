#include "ui/tree/TreeDrawing.h"

#include "core/dsp/RowSampler.h"
#include "core/dsp/VectorMath.h"
#include "ui/style/Painting.h"
#include "ui/style/Theme.h"

#include <QPainter>

namespace stemma {
namespace {

constexpr int mixed = -1;
constexpr double basisRangeDb = 45;

} // namespace

void TreeDrawing::arrange(const std::set<NodeId>& folded)
{
    const Tree& tree = step().tree();
    const RegionSummary& summary = m_workspace.session.summary(step());
    m_layout = TreeLayout(tree, summary.leafOrder, folded);

    m_energy = summary.energy;
    for (NodeId node = tree.leafCount(); node <= tree.root(); ++node) {
        m_energy.push_back(m_energy[tree.node(node).left] + m_energy[tree.node(node).right]);
    }
    const double total = std::max(m_energy.back(), 1e-300);
    std::ranges::for_each(m_energy, [total](double& energy) { energy /= total; });

    const Analysis& analysis = *step().region()->analysis;
    const Components& components = analysis.components();
    const double pixels = m_plot.area().height() * basisHeights.size() / heights.size();
    const int rows = std::max(2, static_cast<int>(pixels * m_plot.devicePixelRatioF()));
    const RowSampler sampler({.axis = m_workspace.view.axis(), .rows = rows}, components.bins());
    const double perDecade = 20.0 / basisRangeDb;
    m_bases = Table<std::uint8_t>(std::ssize(m_layout.columns()), rows);
    std::vector<float> sampled(rows);
    for (Index column = 0; column < m_bases.rows(); ++column) {
        const std::vector<float> spectrum =
            components.spectrumOf(tree.leaves(m_layout.columns()[column]));
        sampler.sample(std::span(spectrum), std::span(sampled));
        const double peak = largestMagnitude(sampled) + 1e-40;
        std::ranges::transform(sampled, m_bases.row(column).begin(), [&](float value) {
            return static_cast<std::uint8_t>(
                240 * std::max(0.0, 1 + perDecade * std::log10(value / peak + 1e-12)));
        });
    }
}

QPointF TreeDrawing::pointOf(NodeId node) const
{
    return {m_plot.xPixel(m_layout.place(node).x),
            m_plot.yPixel(levelOf(step().tree().relativeHeight(node)))};
}

double TreeDrawing::stemTop(NodeId node) const
{
    const NodeId parent = step().tree().node(node).parent;
    return parent == noNode ? m_plot.yPixel(heights.high - 0.03) : pointOf(parent).y();
}

std::vector<int> TreeDrawing::sourceOfNodes() const
{
    const Tree& tree = step().tree();
    std::vector<int> sources;
    for (NodeId leaf = 0; leaf < tree.leafCount(); ++leaf) {
        sources.push_back(step().ownerOf(leaf));
    }
    for (NodeId node = tree.leafCount(); node <= tree.root(); ++node) {
        const int left = sources[tree.node(node).left];
        sources.push_back(left == sources[tree.node(node).right] ? left : mixed);
    }
    return sources;
}

QColor TreeDrawing::colourOf(int source) const
{
    return source == mixed
               ? Theme::colours().quietText
               : Theme::colourOf(m_workspace.session.document().knownSources().at(source));
}

void TreeDrawing::paintBranches(QPainter& painter) const
{
    const Tree& tree = step().tree();
    const std::vector<int> sources = sourceOfNodes();
    const double columnWidth = m_plot.xPixel(1) - m_plot.xPixel(0);
    const double thickest = std::clamp(columnWidth * 0.9, 3.0, 5.0);
    const double floor = m_plot.yPixel(0);
    // Whole pixels keep the lines crisp, and rectangles are far quicker than antialiased strokes.
    const double pixel = 1 / m_plot.devicePixelRatioF();
    const auto snap = [pixel](double value) { return std::round(value / pixel) * pixel; };
    for (NodeId node = 0; node <= tree.root(); ++node) {
        if (!m_layout.isShown(node)) {
            continue;
        }
        const QColor colour = Theme::onPanel(colourOf(sources[node]));
        const double width = snap(std::max(1.0, thickest * std::sqrt(m_energy[node])));
        const QPointF point = pointOf(node);
        const double left = snap(point.x() - width / 2);
        const double top = snap(stemTop(node) - width / 2);
        painter.fillRect(QRectF(left, top, width, snap(point.y()) - top), colour);
        if (const NodeId parent = tree.node(node).parent; parent != noNode) {
            // Thinner where merges crowd, or a chain of them would be one blot.
            const double depth = snap(std::min(std::max((point.y() - top) / 2, 1.0), width));
            painter.fillRect(
                QRectF(QPointF(left, top), QPointF(snap(pointOf(parent).x()), top + depth))
                    .normalized(),
                colour);
        }
        if (!tree.node(node).isLeaf() && m_layout.place(node).columns.size() == 1) {
            const double half = std::max(columnWidth / 2, 3.0);
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(Qt::NoPen);
            painter.setBrush(colour);
            painter.drawPolygon(
                QPolygonF{point, {point.x() - half, floor}, {point.x() + half, floor}});
            painter.setRenderHint(QPainter::Antialiasing, false);
        }
    }
}

void TreeDrawing::paintColumns(QPainter& painter) const
{
    const std::vector<int> sources = sourceOfNodes();
    const std::vector<NodeId>& nodes = m_layout.columns();
    const double strongest = std::ranges::max(std::span(m_energy).first(step().tree().leafCount()));
    const double gap = m_plot.xPixel(1) - m_plot.xPixel(0) > 5 ? 1 : 0;
    const auto boxOf = [&](double left, double right, Span span) {
        return QRectF(
            QPointF(std::round(m_plot.xPixel(left)), std::round(m_plot.yPixel(span.high))),
            QPointF(std::round(m_plot.xPixel(right)), std::round(m_plot.yPixel(span.low))));
    };

    QImage image(static_cast<int>(m_bases.rows()), static_cast<int>(m_bases.columns()),
                 QImage::Format_RGB32);
    std::map<QRgb, Ramp> ramps;
    for (int column = 0; column < image.width(); ++column) {
        const QColor colour = colourOf(sources[nodes[column]]);
        if (!ramps.contains(colour.rgb())) {
            ramps[colour.rgb()] = rampThrough(colour.rgb());
        }
        const Ramp& ramp = ramps[colour.rgb()];
        for (int row = 0; row < image.height(); ++row) {
            reinterpret_cast<QRgb*>(image.scanLine(row))[column] = ramp[m_bases(column, row)];
        }
        const double height =
            barHeights.size() *
            std::sqrt(std::min(1.0, m_energy[nodes[column]] / (strongest + 1e-300)));
        painter.fillRect(boxOf(column, column + 1, {barHeights.low, barHeights.low + height})
                             .adjusted(0, -1, -gap, 0),
                         Theme::onPanel(colour));
    }
    painter.drawImage(boxOf(0, image.width(), basisHeights), image);
}

void TreeDrawing::paintHighlight(QPainter& painter, const std::vector<int>& components,
                                 const QColor& colour) const
{
    const Tree& tree = step().tree();
    std::vector<bool> within;
    for (NodeId node = 0; node <= tree.root(); ++node) {
        const Tree::Node& branch = tree.node(node);
        within.push_back(
            branch.isLeaf() ? std::ranges::binary_search(components, step().firstComponent() + node)
                            : within[branch.left] && within[branch.right]);
    }
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(withAlpha(colour, std::min(255, 4 * colour.alpha())));
    painter.setBrush(colour);
    for (NodeId node = 0; node <= tree.root(); ++node) {
        const NodeId parent = tree.node(node).parent;
        if (within[node] && m_layout.isShown(node) && (parent == noNode || !within[parent])) {
            const Range columns = m_layout.place(node).columns;
            const QRectF box(
                QPointF(m_plot.xPixel(static_cast<double>(columns.begin)), pointOf(node).y() - 7),
                QPointF(m_plot.xPixel(static_cast<double>(columns.end)),
                        m_plot.yPixel(heights.low)));
            painter.drawRoundedRect(QRectF(box.toRect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
        }
    }
    painter.restore();
}

std::map<NodeId, QRectF> TreeDrawing::badges() const
{
    std::map<NodeId, QRectF> boxes;
    constexpr double size = 16;
    const Tree& tree = step().tree();
    const std::vector<int> sources = sourceOfNodes();
    const double cut = cutPixel();
    for (NodeId node = 0; node <= tree.root(); ++node) {
        const NodeId parent = tree.node(node).parent;
        const double room =
            m_plot.xPixel(static_cast<double>(m_layout.place(node).columns.size())) -
            m_plot.xPixel(0);
        if (sources[node] != mixed && m_layout.isShown(node) && room > size &&
            (parent == noNode || sources[parent] == mixed)) {
            const QPointF point = pointOf(node);
            const double y = std::max(stemTop(node), std::min(cut, point.y()));
            boxes[node] = {std::round(point.x() - size / 2), std::round(y - size / 2), size, size};
        }
    }
    return boxes;
}

void TreeDrawing::paintBadges(QPainter& painter) const
{
    const std::vector<int> sources = sourceOfNodes();
    for (const auto& [node, box] : badges()) {
        drawBadge(painter, box, m_workspace.session.document().knownSources().at(sources[node]));
    }
}

NodeId TreeDrawing::badgeAt(QPointF point) const
{
    for (const auto& [node, box] : badges()) {
        if (box.contains(point) && m_plot.area().contains(point.toPoint())) {
            return node;
        }
    }
    return noNode;
}

NodeId TreeDrawing::nodeAt(QPointF point) const
{
    if (const NodeId badge = badgeAt(point); badge != noNode) {
        return badge;
    }
    const double column = m_plot.xAt(point.x());
    if (!m_plot.area().contains(point.toPoint()) || column < 0 ||
        column >= static_cast<double>(m_layout.columns().size())) {
        return noNode;
    }
    if (m_plot.yAt(point.y()) < 0) {
        return m_layout.columns()[static_cast<std::size_t>(column)];
    }
    const auto distanceTo = [&](QPointF a, QPointF b) {
        const QRectF line = QRectF(a, b).normalized();
        return std::hypot(std::max({line.left() - point.x(), 0.0, point.x() - line.right()}),
                          std::max({line.top() - point.y(), 0.0, point.y() - line.bottom()}));
    };
    const Tree& tree = step().tree();
    NodeId nearest = noNode;
    double least = 9;
    for (NodeId node = 0; node <= tree.root(); ++node) {
        const Tree::Node& branch = tree.node(node);
        const QPointF at = pointOf(node);
        double distance = distanceTo(at, {at.x(), stemTop(node)});
        if (m_layout.place(node).columns.size() == 1) {
            distance = std::min(distance, distanceTo(at, {at.x(), m_plot.yPixel(0)}));
        } else {
            distance = std::min(distance, distanceTo({pointOf(branch.left).x(), at.y()},
                                                     {pointOf(branch.right).x(), at.y()}));
        }
        if (m_layout.isShown(node) && distance <= least) {
            least = distance;
            nearest = node;
        }
    }
    return nearest;
}

} // namespace stemma
