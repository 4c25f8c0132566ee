#include "ui/session/LoudnessMeter.h"

#include "core/document/Mixdown.h"
#include "core/dsp/Rows.h"
#include "core/output/scores/Loudness.h"

#include <cmath>

namespace stemma {
namespace {

/// Rendering all of such a result again would keep the cores busy for minutes after each edit.
bool isLong(const Recording& recording)
{
    return recording.seconds() > 300;
}

/// A second from each of 100 places, end to end.
Tracks excerptsOf(const Tracks& all)
{
    constexpr Index count = 100;
    const Index second = all.rateHz;
    const auto render = [=](SampleRange range) {
        AudioBlock block(all.channels, 0);
        for (Index place = range.begin / second; place * second < range.end; ++place) {
            const SampleRange part =
                Range{place * second, (place + 1) * second}.intersection(range);
            block = sideBySide(
                {block, all.render(part.shifted(place * (all.range.size() / count - second)))[0]});
        }
        return std::vector{block};
    };
    return {1, all.rateHz, all.channels, {0, count * second}, render};
}

} // namespace

LoudnessMeter::LoudnessMeter(Session& session, Analyser& analyser)
    : m_session(session), m_analyser(analyser)
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(400);
    connect(&m_pause, &QTimer::timeout, this, &LoudnessMeter::measure);
    connect(&session, &Session::opened, this, [this] { m_before.reset(); });
    connect(&session, &Session::documentChanged, this, [this] {
        m_after.reset();
        follow();
        emit changed();
    });
    connect(&analyser.worker(), &Worker::busyChanged, this, &LoudnessMeter::follow);
}

void LoudnessMeter::follow()
{
    m_worker.makeWay();
    m_pause.stop();
    if (m_session.isWhole() && !m_after && !m_analyser.worker().isBusy()) {
        m_pause.start();
    }
}

void LoudnessMeter::measure()
{
    using Both = std::pair<std::optional<double>, std::optional<double>>;
    const auto work = [known = m_before,
                       document = m_session.document()](const Progress& progress) {
        const Tracks original = tracksOf(Document(document.recording()), {Gains{1}});
        const auto before = known.or_else([&] { return loudnessOf(original, progress); });
        const Gains gains = remixGains(document);
        const bool isUnchanged = gains == gainsWithout(document, {}) &&
                                 std::ranges::all_of(document.sources(), [](const Source& source) {
                                     return source.style.localGains.empty();
                                 });
        if (isUnchanged || !before || !isLong(*document.recording())) {
            return Both(before,
                        isUnchanged ? before : loudnessOf(mixdownOf(document, gains), progress));
        }
        const double change = loudnessOf(excerptsOf(mixdownOf(document, gains)), progress).value() -
                              loudnessOf(excerptsOf(original), progress).value();
        return Both(before, *before + (std::isnan(change) ? 0 : change));
    };
    m_worker.run({}, work, [this](const Both& both) {
        std::tie(m_before, m_after) = both;
        emit changed();
    });
}

} // namespace stemma
