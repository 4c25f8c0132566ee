#pragma once

#include "ui/sources/SourceModel.h"

#include <QStyledItemDelegate>

namespace stemma {

/// Where the parts of a source's row lie.
struct SourceRow {
    explicit SourceRow(const QRect& row);

    float gainDbAt(int x) const;
    double xOfGain(float gainDb) const;

    QRect badge;
    QRect name;
    QRect share;
    QRect solo;
    QRect mute;
    QRect waveform;
    QRect slider;
    QRect gain;
    QRect score;
};

/// Paints sources' rows. They are not widgets, so hundreds can come and go while the cut moves.
class SourceDelegate : public QStyledItemDelegate {
    Q_OBJECT

public:
    SourceDelegate(const SourceModel& model, const Workspace& workspace);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const override;
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;

    /// The row that a dragged branch would go into.
    void setDropTarget(const QModelIndex& index) { m_dropTarget = index; }

private:
    void paintName(QPainter& painter, const SourceRow& row, const Source& source) const;

    const SourceModel& m_model;
    const Workspace& m_workspace;
    QPersistentModelIndex m_dropTarget;
    QIcon m_pin;
};

} // namespace stemma
