#pragma once

#include "ui/session/Workspace.h"

#include <QImage>

namespace stemma {

/// Keeps an image of the spectrogram up to date. Levels and shares come from a worker, whenever
/// the viewport or the regions change; colours are laid over them here, with no transform.
class SpectrogramPicture : public QObject {
    Q_OBJECT

public:
    explicit SpectrogramPicture(Workspace& workspace);

    void setViewport(const Viewport& viewport);

    /// Null until the first is ready. It lags the viewport that was asked for.
    const QImage& image();
    const Levels& levels() const { return m_ready.levels; }
    /// Whether the image is of the wanted viewport, with all its detail.
    bool isSettled() const { return !m_worker.isBusy() && m_ready.levels.cells.rows() > 0; }
    /// The colours that stand for levels now.
    Ramp ramp() const;

signals:
    void changed();

private:
    /// What is laid over an ideal mask.
    struct Overlay {
        std::vector<int> chosen; ///< As OverlayShares takes it.
        int reference = 0;

        bool operator==(const Overlay&) const = default;
    };
    /// What the levels and shares depend on.
    struct Order {
        Viewport viewport;
        int revision = 0; ///< Of the regions and references.
        std::optional<IdealMask> ideal;
        std::optional<Overlay> overlay;
        std::vector<std::vector<bool>> takenParts;

        bool operator==(const Order&) const = default;
    };
    struct Ready {
        Order order;
        Levels levels;
        std::shared_ptr<const Shares> shares;
    };

    void renewCache();
    void restart();
    void request();
    void recolour();
    std::optional<IdealMask> idealMask() const;
    std::optional<Overlay> overlay() const;
    Order orderFor(const Viewport& viewport) const;
    /// Whether it is of what should show now, in any viewport.
    bool isCurrent(const Order& order) const { return order == orderFor(order.viewport); }
    Colouring colouring() const;
    std::vector<Ink> inksOfComponents() const;

    Workspace& m_workspace;
    std::shared_ptr<LevelCache> m_cache;
    std::vector<std::shared_ptr<LevelCache>> m_referenceCaches;
    std::optional<Order> m_wanted;
    int m_revision = 0;
    Ready m_ready;
    QImage m_image;
    std::optional<Colouring> m_imageColouring;
    Worker m_worker;
};

} // namespace stemma
