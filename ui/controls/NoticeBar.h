#pragma once

#include "ui/session/Notice.h"

#include <QFrame>
#include <QTimer>

class QLabel;
class QPushButton;

namespace stemma {

/// Shows the latest notice until it is closed or its cause has gone, without stopping the user's
/// work.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    NoticeBar();

    void announce(const Notice& notice);
    /// Gives way to a warning or an error that is still showing.
    void advise(const Notice& notice);

private:
    Notice m_notice;
    QLabel* m_text;
    QPushButton* m_action;
    QTimer m_check;
};

} // namespace stemma
