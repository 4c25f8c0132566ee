#pragma once

#include "core/output/display/TreeLayout.h"
#include "ui/controls/Plot.h"
#include "ui/session/Workspace.h"

#include <cmath>

namespace stemma {

/// The geometry and the painting of the dendrogram in a plot. The tree fills heights from 0 to 1.
/// Under it, each column has a bar for its energy and then its basis vector, frequency upward.
class TreeDrawing {
public:
    static constexpr Span heights{-0.86, 1.1};
    static constexpr Span barHeights{-0.15, -0.02};
    static constexpr Span basisHeights{-0.86, -0.16};

    /// Heights are drawn on a square-root scale, or the many low branches would run together.
    static double levelOf(double height) { return std::sqrt(height); }
    static double heightAt(double level) { return level * std::abs(level); }

    TreeDrawing(const Plot& plot, const Workspace& workspace) : m_plot(plot), m_workspace(workspace)
    {
    }

    /// To be called when the region in focus, the folds or the frequency axis change.
    void arrange(const std::set<NodeId>& folded);
    const TreeLayout& layout() const { return m_layout; }

    double cutPixel() const { return m_plot.yPixel(levelOf(step().cutHeight)); }
    /// As a share of the region's.
    double energyOf(NodeId node) const { return m_energy[node]; }

    void paintBranches(QPainter& painter) const;
    void paintColumns(QPainter& painter) const;
    /// A band behind each branch that lies wholly within these components.
    void paintHighlight(QPainter& painter, const std::vector<int>& components,
                        const QColor& colour) const;
    /// Each source's number, where its branch hangs from the cut.
    void paintBadges(QPainter& painter) const;

    /// The branch or column at a point, or noNode.
    NodeId nodeAt(QPointF point) const;
    NodeId badgeAt(QPointF point) const;

private:
    const Step& step() const { return *m_workspace.focus.step(); }
    std::map<NodeId, QRectF> badges() const;
    QPointF pointOf(NodeId node) const;
    /// The y at which a node's stem meets its parent.
    double stemTop(NodeId node) const;
    /// For each node, the position of the one source that holds all of it, or -1.
    std::vector<int> sourceOfNodes() const;
    QColor colourOf(int source) const;

    const Plot& m_plot;
    const Workspace& m_workspace;
    TreeLayout m_layout;
    std::vector<double> m_energy;
    /// columns x rows from the top, from 0 to 255.
    Table<std::uint8_t> m_bases;
};

} // namespace stemma
