#pragma once

#include "core/output/display/FindPicture.h"
#include "ui/session/Review.h"

#include <QCache>
#include <QSize>

namespace stemma {

/// The small spectrograms of a review's finds. Only those that are asked for are made, on a worker,
/// from just their part of the recording.
class FindPictures : public QObject {
    Q_OBJECT
public:
    explicit FindPictures(const Review& review);

    struct Outcome {
        FindPicture picture{};
        QString failure{}; ///< Why there is none.
    };

    /// Of the finds in these rows, and no longer of any others.
    void want(Range rows, QSize pixels);
    /// Null until it is ready.
    const Outcome* of(Index row) const { return m_ready[m_review.idAt(row)]; }
    bool isBusy() const { return m_worker.isBusy(); }

signals:
    void arrived();

private:
    void makeNext();

    const Review& m_review;
    Range m_rows;
    QSize m_pixels;
    QCache<std::size_t, Outcome> m_ready;
    Worker m_worker;
};

} // namespace stemma
