#include "ui/session/ProjectStamp.h"

#include "core/document/project/Project.h"
#include "core/io/files/AtomicFile.h"
#include "core/io/files/FileNames.h"
#include "ui/session/Words.h"

#include <QCryptographicHash>
#include <QFileInfo>

namespace stemma {

QByteArray stampOf(const QString& project)
{
    // A zip ends with a list of its files' checksums, which takes under 500 bytes a region.
    constexpr qint64 tailBytes = 1 << 20;
    QFile file(project);
    // Opening a pipe would wait for a writer.
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) {
        return {};
    }
    file.seek(std::max<qint64>(file.size() - tailBytes, 0));
    return QCryptographicHash::hash(file.readAll(), QCryptographicHash::Sha1);
}

QByteArray saveProjectIf(const Document& document, const QString& project,
                         const std::function<bool(const QByteArray&)>& mayReplace)
{
    requireReplaceable(toPath(project), document.recording()->path(), true);
    AtomicFile staged(toPath(project));
    staged.close();
    try {
        saveProject(document, staged.temporary());
    } catch (const FileError& error) {
        // The hidden name means nothing to the user.
        const QString cause = QString(error.what()).remove(toText(staged.temporary()) + ": ");
        throw FileError(staged.target(), cause.toStdString());
    }
    const QByteArray stamp = stampOf(toText(staged.temporary()));
    if (!mayReplace(stampOf(project))) {
        throw FileExists(staged.target());
    }
    staged.commit();
    return stamp;
}

} // namespace stemma
