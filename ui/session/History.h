#pragma once

#include "core/document/Document.h"

#include <QObject>

#include <deque>

namespace stemma {

/// The documents that undo and redo lead to. QUndoStack cannot do this job, since it is bounded
/// only by a count, and steps differ in size a millionfold.
class History : public QObject {
    Q_OBJECT

public:
    static constexpr int noGesture = -1;

    /// In place of all states. It emits nothing, and what it starts from counts as saved.
    void begin(const Document& document);
    /// One step, in place of those that were undone. Those of one gesture join into a single one.
    /// The oldest are forgotten once their documents take too much memory, but never the last step
    /// that changed a region.
    void push(const QString& name, Document next, int gesture = noGesture);

    /// Whether the present step is of that gesture, and more of it would join that step.
    bool continues(int gesture) const
    {
        return gesture != noGesture && gesture == entryAt(m_index).gesture && canUndo() &&
               !isClean();
    }

    /// Needs begin().
    const Document& document() const { return entryAt(m_index).document; }
    /// The steps that are in effect, and all steps. Both count those that are forgotten.
    int index() const { return m_index; }
    int count() const { return m_forgotten + std::max(static_cast<int>(m_entries.size()) - 1, 0); }
    bool canUndo() const { return m_index > m_forgotten; }
    bool canRedo() const { return m_index < count(); }
    QString undoText() const { return canUndo() ? entryAt(m_index).name : QString(); }
    QString redoText() const { return canRedo() ? entryAt(m_index + 1).name : QString(); }

    /// Goes as far as it can.
    void setIndex(int index);
    void undo() { setIndex(m_index - 1); }
    void redo() { setIndex(m_index + 1); }

    /// Whether the present state is the one that was saved.
    bool isClean() const { return m_cleanIndex == m_index; }
    void setClean();
    void resetClean();

signals:
    void changed();

private:
    struct Entry {
        QString name;
        Document document; ///< What it led to.
        int gesture = noGesture;
    };

    const Entry& entryAt(int index) const { return m_entries[index - m_forgotten]; }
    void forgetOldest();

    /// The first only gives the state to start from.
    std::deque<Entry> m_entries;
    int m_forgotten = 0;
    int m_index = 0;
    std::optional<int> m_cleanIndex = 0;
    Index m_budgetBytes = 0;
};

} // namespace stemma
