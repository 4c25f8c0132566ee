#pragma once

#include "ui/session/Session.h"

class QMimeData;
class QWidget;

namespace stemma {

/// A source's stem as a file for another program. It is written in the background, and whoever asks
/// for it waits until it is complete. It stays in a folder of its own among Stemma's, since an
/// editor goes on reading it there.
std::unique_ptr<QMimeData> stemAsFile(const Document& document, SourceId id);

/// Drags that until the user lets go. The file is deleted if nobody takes it.
void dragOut(Session& session, SourceId id, QWidget& from);

} // namespace stemma
