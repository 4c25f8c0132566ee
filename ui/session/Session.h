#pragma once

#include "core/output/display/RegionSummary.h"
#include "ui/session/History.h"
#include "ui/session/Notice.h"

#include <map>

namespace stemma {

/// The open document and its undo history. Widgets ask it for the document and hand it the next
/// one; they never change one.
class Session : public QObject {
    Q_OBJECT

public:
    /// The keys are weak, so that a region goes when the last document that has it does.
    using Summaries = std::map<std::weak_ptr<const Region>, RegionSummary, std::owner_less<>>;

    /// A file, as far as it has been read.
    struct Reading {
        QString path;
        Document document;
        Summaries summaries{}; ///< One for each of its regions.
        bool isProject = false;
        bool isWhole = true;
        QByteArray stamp{}; ///< Of a project, from before it was read.
    };

    Session();

    bool isOpen() const { return m_document.has_value(); }
    /// False while a long recording is still being read. It can be seen and heard by then, but not
    /// edited or saved.
    bool isWhole() const { return m_isWhole; }
    bool isAnalysed() const { return isOpen() && !m_document->stack().empty(); }
    /// Needs isOpen().
    const Document& document() const { return *m_document; }
    const Recording& recording() const { return *document().recording(); }
    /// That of a search is quick to make, so it need not have been added.
    const RegionSummary& summary(const Step& step) const;
    History& history() { return m_history; }

    /// Where Stemma keeps files of its own.
    static QString dataFolder();
    /// A path with no extension, from which to suggest the names of outputs. It has the
    /// recording's name, and lies beside the project if there is one.
    QString outputBase() const;
    /// Empty until the work is saved.
    const QString& projectPath() const { return m_projectPath; }
    /// The stampOf() that project, when this session last read or wrote it.
    const QByteArray& projectStamp() const { return m_projectStamp; }
    void setProjectPath(const QString& path, const QByteArray& stamp = {});

    /// In place of what is open, and of its history.
    void begin(const Reading& reading);
    /// More of the same recording.
    void grow(const Reading& reading);

    int newGesture() { return ++m_lastGesture; }
    /// One undo step. Edits of one gesture, such as a drag, join into a single step.
    void edit(const QString& name, const Document& next, int gesture = History::noGesture);
    /// Brings in what follows from an edit by itself. It joins that gesture's undo step if that is
    /// the last. Otherwise the history stays as it is, and only later edits carry it on.
    void complete(const Document& next, int gesture);
    /// With no undo step, so only while the history is empty.
    void setDocument(const Document& document);
    /// Before an edit that brings in a new region.
    void addSummary(const RegionPtr& region, const RegionSummary& summary);

    /// For a notice about the last edit, until that is undone.
    std::function<bool()> untilUndone() const
    {
        return [this, index = m_history.index()] { return m_history.index() >= index; };
    }
    /// For a notice about the document as it is.
    std::function<bool()> untilEdited() const
    {
        return [this, index = m_history.index()] { return m_history.index() == index; };
    }
    void reportError(const QString& message) { emit noticed({Notice::Kind::Error, message}); }

signals:
    /// Comes before the documentChanged() that follows from it.
    void opened(const QString& path);
    /// More of the recording has been read, or all of it.
    void recordingGrew();
    void documentChanged();
    /// Regions came, went or were replaced. It too comes before documentChanged().
    void regionsChanged();
    void projectPathChanged();
    /// Any part of the window may emit it.
    void noticed(const stemma::Notice& notice);

private:
    void followHistory();
    void show(const Document& next);

    std::optional<Document> m_document;
    std::optional<Document> m_inHistory; ///< The same, as it was before any complete().
    bool m_isWhole = false;
    mutable Summaries m_summaries;
    History m_history;
    int m_lastGesture = 0;
    QString m_projectPath;
    QByteArray m_projectStamp;
};

} // namespace stemma
