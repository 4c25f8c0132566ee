#pragma once

#include "ui/controls/Commands.h"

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

private:
    void foldWithTree(QWidget* widget) const;
    QWidget* rangeBox() const;
    QWidget* thresholdBox() const;
    QWidget* stepLabel() const;
    QWidget* cutBox() const;

    Workspace& m_workspace;
    const Commands& m_commands;
};

} // namespace stemma
