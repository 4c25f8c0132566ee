#include "ui/session/LoudnessMeter.h"

#include "core/document/Mixdown.h"
#include "core/output/scores/Loudness.h"

namespace stemma {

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
        const auto before = known.or_else([&] {
            return loudnessOf(tracksOf(Document(document.recording()), {Gains{1}}), progress);
        });
        const Gains gains = remixGains(document);
        const bool isUnchanged = gains == gainsWithout(document, {}) &&
                                 std::ranges::all_of(document.sources(), [](const Source& source) {
                                     return source.style.localGains.empty();
                                 });
        return Both(before,
                    isUnchanged ? before : loudnessOf(mixdownOf(document, gains), progress));
    };
    m_worker.run({}, work, [this](const Both& both) {
        std::tie(m_before, m_after) = both;
        emit changed();
    });
}

} // namespace stemma
