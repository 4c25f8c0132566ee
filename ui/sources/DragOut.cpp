#include "ui/sources/DragOut.h"

#include "core/io/files/FileNames.h"
#include "core/output/export/Export.h"
#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QDir>
#include <QDrag>
#include <QMimeData>
#include <QPointer>
#include <QUrl>
#include <QWidget>

#include <atomic>
#include <future>

namespace stemma {
namespace {

class StemFile : public QMimeData {
public:
    StemFile(const Document& document, SourceId id)
    {
        const ExportOptions options{.folder = m_folder, .namedAfterRecording = true};
        const Output output{Words::name(*document.source(id)).toStdString(),
                            gainsOfOnly(document, {id})};
        m_written = std::async(std::launch::async, [=, this] {
            return exportOutputs(document, {output}, options,
                                 Progress([this](double) { return !m_isDropped; }))
                .paths.front();
        });
    }
    ~StemFile() override
    {
        m_isDropped = true;
        m_written.wait();
        if (!m_isTaken) {
            QDir(toText(m_folder)).removeRecursively();
        }
    }

    /// Throws FileError.
    const std::filesystem::path& path() const
    {
        m_isTaken = true;
        return m_written.get();
    }
    void discard() { m_isTaken = false; }

    QStringList formats() const override { return {"text/uri-list"}; }

protected:
    QVariant retrieveData(const QString& format, QMetaType /*type*/) const override
    {
        try {
            return hasFormat(format) ? QVariantList{QUrl::fromLocalFile(toText(path()))}
                                     : QVariant();
        } catch (const std::exception&) {
            // No exception may pass through Qt. It is thrown again after the drag.
            return {};
        }
    }

private:
    std::filesystem::path m_folder = toPath(Session::dataFolder()) / "dragged" / uniqueName();
    mutable bool m_isTaken = false;
    std::atomic<bool> m_isDropped = false;
    std::shared_future<std::filesystem::path> m_written;
};

} // namespace

std::unique_ptr<QMimeData> stemAsFile(const Document& document, SourceId id)
{
    return std::make_unique<StemFile>(document, id);
}

void dragOut(Session& session, SourceId id, QWidget& from)
{
    // Qt may delete it before the drag returns.
    const QPointer file = new StemFile(session.document(), id);
    auto* drag = new QDrag(&from);
    drag->setMimeData(file);
    drag->setPixmap(Theme::swatchOf(*session.document().source(id)).pixmap(12));
    const Qt::DropAction action = drag->exec(Qt::CopyAction);
    if (file.isNull()) {
        return;
    }
    if (action == Qt::IgnoreAction) {
        file->discard();
        return;
    }
    try {
        emit session.noticed(
            {Notice::Kind::Hint,
             QObject::tr("The other program reads it from %1.").arg(toText(file->path())),
             {},
             {},
             session.untilEdited()});
    } catch (const std::exception& error) {
        session.reportError(QString::fromUtf8(error.what()));
    }
}

} // namespace stemma
