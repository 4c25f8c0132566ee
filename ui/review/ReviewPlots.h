#pragma once

#include "core/output/survey/HourlyCounts.h"
#include "ui/controls/Plot.h"
#include "ui/session/Workspace.h"

namespace stemma {

/// The share of the judged finds over each threshold that were right. A click sets the threshold.
class PrecisionPlot : public Plot {
    Q_OBJECT
public:
    explicit PrecisionPlot(Workspace& workspace);

protected:
    void layOut() override;
    void paintContent(QPainter& painter) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { redraw(); }

private:
    const Precision& precisionAt(double threshold) const;
    QString describe(const Precision& precision) const;

    Workspace& m_workspace;
    std::vector<Precision> m_precisions;
};

/// The finds that count, by the hour of the day and the day.
class HoursPlot : public Plot {
    Q_OBJECT
public:
    explicit HoursPlot(const Review& review);

protected:
    void layOut() override;
    void paintContent(QPainter& painter) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { redraw(); }

private:
    const Review& m_review;
    HourlyCounts m_counts;
};

} // namespace stemma
