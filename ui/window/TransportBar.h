#pragma once

#include "ui/controls/Commands.h"

#include <QToolBar>

namespace stemma {

/// The toolbar: files, the transport, what is heard, and the number of sources.
class TransportBar : public QToolBar {
    Q_OBJECT

public:
    TransportBar(Workspace& workspace, const Commands& commands, QMenu* speeds);

private:
    void addClock();
    void addSourceCount();

    Workspace& m_workspace;
    const Commands& m_commands;
};

} // namespace stemma
