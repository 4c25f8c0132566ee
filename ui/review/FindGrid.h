#pragma once

#include "ui/session/FindPictures.h"
#include "ui/session/Workspace.h"

#include <QAbstractScrollArea>

namespace stemma {

/// The review's finds as small spectrograms, best first. Its work follows what is in view, and not
/// how many finds there are.
class FindGrid : public QAbstractScrollArea {
    Q_OBJECT
public:
    explicit FindGrid(Workspace& workspace);

    /// In the viewport.
    QRect tileOf(Index row) const;
    const FindPictures& pictures() const { return m_pictures; }

signals:
    /// What the pointer is on, in words; empty when it leaves.
    void pointedAt(const QString& text);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    int columns() const;
    QSize pitch() const;
    std::optional<Index> rowAt(QPoint point) const;
    /// One of this widget's own that has the key.
    QAction* actionFor(const QKeyEvent& key) const;
    void showCurrent();
    void paintTile(QPainter& painter, Index row, const QList<QRgb>& colours) const;

    Workspace& m_workspace;
    Review& m_review;
    FindPictures m_pictures;
};

} // namespace stemma
