#pragma once

#include "core/document/Document.h"

#include <QByteArray>
#include <QString>

namespace stemma {

/// Tells one content of a project file from another, with no need for locks or for a clock that
/// machines agree on. It reads a megabyte at most. Empty if there is no file to read.
QByteArray stampOf(const QString& project);

/// As saveProject(), and returns the new stamp. Once all is written, and just before it replaces
/// the file, it asks `mayReplace` about that file's stamp. Throws FileExists if the answer is no.
QByteArray saveProjectIf(const Document& document, const QString& project,
                         const std::function<bool(const QByteArray&)>& mayReplace);

} // namespace stemma
