#pragma once

#include "ui/controls/Commands.h"

class QDoubleSpinBox;
class QLayout;

namespace stemma {

class SpectrogramPlot;

/// Puts the plots into panels, each under a title and its controls.
class PlotPanels {
    Q_DECLARE_TR_FUNCTIONS(PlotPanels)

public:
    PlotPanels(Workspace& workspace, const Commands& commands)
        : m_workspace(workspace), m_commands(commands)
    {
    }

    QWidget* spectrogram(SpectrogramPlot* plot, QWidget* overview) const;
    QWidget* tree(QWidget* plot) const;
    QWidget* branch(QWidget* spectrum, QWidget* activation) const;
    QWidget* review(QWidget* grid) const;
    QWidget* figures(QWidget* precision, QWidget* hours) const;

private:
    void foldWithTree(QWidget* widget) const;
    QWidget* rangeBox() const;
    /// Those that choose between the tree and the review.
    QLayout* tabs() const;
    QWidget* nameBox() const;
    QDoubleSpinBox* thresholdBox() const;
    QWidget* stepLabel() const;
    QWidget* cutBox() const;

    Workspace& m_workspace;
    const Commands& m_commands;
};

} // namespace stemma
