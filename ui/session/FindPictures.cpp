#include "ui/session/FindPictures.h"

#include "core/base/Parallel.h"
#include "core/output/survey/Teaching.h"

#include <ranges>

namespace stemma {
namespace {

using Outcomes = std::vector<FindPictures::Outcome>;

Outcomes picturesOf(const ListedFile& file, const Events& events, QSize pixels,
                    const Progress& progress)
{
    try {
        const std::vector<HeardFind> heard = readFinds(file, events, progress);
        Outcomes outcomes(heard.size());
        parallelFor(std::ssize(heard), [&](Index number) {
            outcomes[number].picture = FindPicture::of(*heard[number].recording, heard[number].box,
                                                       pixels.width(), pixels.height());
        });
        return outcomes;
    } catch (const FileError& error) {
        if (events.size() > 1) {
            // One find that lies outside the file must not hide the others.
            return picturesOf(file, {events.front()}, pixels, progress);
        }
        return Outcomes(1, {.failure = QString::fromUtf8(error.what())});
    }
}

} // namespace

FindPictures::FindPictures(const Review& review) : m_review(review)
{
    constexpr int mostPictures = 3000;
    m_ready.setMaxCost(mostPictures);
    connect(&review, &Review::replaced, this, [this] {
        m_worker.cancel();
        m_ready.clear();
    });
}

void FindPictures::want(Range rows, QSize pixels)
{
    m_rows = rows;
    m_pixels = pixels;
    makeNext();
}

void FindPictures::makeNext()
{
    if (m_worker.isBusy()) {
        return;
    }
    // All that are missing of one file, which is then read once.
    std::vector<std::size_t> ids;
    Events events;
    const Find* first = nullptr;
    for (const Index row : m_rows.intersection({0, m_review.count()}).indices()) {
        if (const Find& find = m_review.at(row);
            of(row) == nullptr && (first == nullptr || find.file == first->file)) {
            first = &find;
            ids.push_back(m_review.idAt(row));
            events.push_back(find.event);
        }
    }
    if (first != nullptr) {
        m_worker.run({}, std::bind_front(picturesOf, m_review.fileOf(*first), events, m_pixels),
                     [this, ids](const Outcomes& outcomes) {
                         for (const auto& [id, outcome] : std::views::zip(ids, outcomes)) {
                             m_ready.insert(id, new Outcome(outcome));
                         }
                         emit arrived();
                         makeNext();
                     });
    }
}

} // namespace stemma
