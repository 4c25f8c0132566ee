#pragma once

#include "ui/session/Analyser.h"

#include <QTimer>

namespace stemma {

/// The loudness of the whole recording and of its result, in LUFS. It is measured again once the
/// user's edits pause, and gives way to the analyser.
class LoudnessMeter : public QObject {
    Q_OBJECT

public:
    LoudnessMeter(Session& session, Analyser& analyser);

    /// None until it is measured.
    std::optional<double> before() const { return m_before; }
    std::optional<double> after() const { return m_after; }

signals:
    void changed();

private:
    void follow();
    void measure();

    Session& m_session;
    Analyser& m_analyser;
    std::optional<double> m_before;
    std::optional<double> m_after;
    QTimer m_pause;
    Worker m_worker;
};

} // namespace stemma
