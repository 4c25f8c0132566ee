#pragma once

#include "ui/session/Session.h"
#include "ui/session/Worker.h"

#include <QLockFile>
#include <QTimer>

namespace stemma {

/// Keeps a copy of unsaved work, a few seconds old at most, and removes it on a normal exit. A lock
/// beside each copy tells a running window's from one that was left behind.
class Recovery : public QObject {
    Q_OBJECT

public:
    explicit Recovery(Session& session);
    ~Recovery() override;

    /// Projects that were left behind, newest first. Opening one brings its work back, unsaved.
    static QStringList abandoned();
    /// Removes one of those, unless another window has restored it meanwhile.
    static void discard(const QString& path);

private:
    void follow(const QString& opened);
    /// Makes that copy this window's own, unless it is another's.
    void use(const QString& path);
    void update();

    Session& m_session;
    QString m_path;
    std::unique_ptr<QLockFile> m_lock;
    QTimer m_timer;
    std::unique_ptr<Worker> m_worker = std::make_unique<Worker>();
};

} // namespace stemma
