#pragma once

#include "ui/controls/Plot.h"
#include "ui/session/Workspace.h"

namespace stemma {

/// A curve of the selected components in the region in focus, over a faint one of them all.
class BranchPlot : public Plot {
    Q_OBJECT

protected:
    BranchPlot(const QString& name, Workspace& workspace);

    /// The sum of these leaves at points spread evenly from left to right.
    virtual std::vector<double> curveOf(const Region& region, const std::vector<NodeId>& leaves,
                                        int points) const = 0;
    /// A value's height from 0 to 1, given its share of the highest of the whole.
    virtual double heightOf(double share) const = 0;

    void paintContent(QPainter& painter) override;
    const Workspace& workspace() const { return m_workspace; }

private:
    Workspace& m_workspace;
    std::vector<int> m_drawnComponents;
    QColor m_drawnColour;
    std::vector<double> m_whole;
};

/// Which pitches the selection holds.
class SpectrumPlot : public BranchPlot {
    Q_OBJECT

public:
    explicit SpectrumPlot(Workspace& workspace);

protected:
    void layOut() override;
    std::vector<double> curveOf(const Region& region, const std::vector<NodeId>& leaves,
                                int points) const override;
    double heightOf(double share) const override;
};

/// When the selection sounds.
class ActivationPlot : public BranchPlot {
    Q_OBJECT

public:
    explicit ActivationPlot(Workspace& workspace);

protected:
    void layOut() override;
    std::vector<double> curveOf(const Region& region, const std::vector<NodeId>& leaves,
                                int points) const override;
    double heightOf(double share) const override { return share; }
};

} // namespace stemma
