#pragma once

#include "ui/spectrogram/ResultLevels.h"

#include <QImage>

namespace stemma {

/// Keeps an image of the spectrogram up to date. Levels and shares come from a worker, whenever
/// the viewport or the regions change; colours are laid over them here, with no transform.
class SpectrogramPicture : public QObject {
    Q_OBJECT

public:
    explicit SpectrogramPicture(Workspace& workspace);

    void setViewport(const Viewport& viewport);

    /// The lanes, one under the other. Null until the first is ready. It lags the viewport that was
    /// asked for.
    const QImage& image();
    /// As the image shows them.
    const Levels& levels(int lane = 0) const;
    int lanes() const { return static_cast<int>(m_ready.lanes.size()); }
    /// Whether the image is of the wanted viewport, with all its detail.
    bool isSettled() const { return !m_worker.isBusy() && !m_result.isBusy() && m_ready.shares; }
    /// The colours that stand for levels now.
    Ramp ramp() const;
    Exposure exposure() const;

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
        int lanes = 1;
        std::optional<IdealMask> ideal;
        std::optional<Overlay> overlay;
        std::vector<std::vector<bool>> takenParts;

        bool operator==(const Order&) const = default;
    };
    struct Ready {
        Order order;
        std::vector<Levels> lanes = std::vector<Levels>(1);
        bool isComplete = true;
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
    /// Those of the result, if that is shown and they are ready.
    const std::vector<Levels>* resultLevels() const;
    Colouring colouring() const;
    std::vector<Ink> inksOfComponents() const;

    Workspace& m_workspace;
    LaneCaches m_caches;
    ResultLevels m_result;
    std::vector<std::shared_ptr<LevelCache>> m_referenceCaches;
    std::optional<Order> m_wanted;
    int m_revision = 0;
    Ready m_ready;
    QImage m_image;
    std::optional<Colouring> m_imageColouring;
    Worker m_worker;
};

} // namespace stemma
