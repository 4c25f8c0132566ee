#include "ui/sources/SourceList.h"

#include "ui/controls/Commands.h"
#include "ui/controls/Controls.h"
#include "ui/session/Words.h"
#include "ui/sources/DragOut.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDoubleSpinBox>
#include <QGuiApplication>
#include <QLabel>
#include <QMouseEvent>
#include <QScopedValueRollback>

namespace stemma {
namespace {

class EscapeCatcher : public QObject {
public:
    EscapeCatcher(std::function<void()> escape, QObject* parent)
        : QObject(parent), m_escape(std::move(escape))
    {
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        const bool isEscape = event->type() == QEvent::ShortcutOverride &&
                              dynamic_cast<QKeyEvent&>(*event).matches(QKeySequence::Cancel);
        if (isEscape) {
            event->accept();
            m_escape();
        }
        return isEscape;
    }

private:
    std::function<void()> m_escape;
};

QLabel* loudnessLabel(const LoudnessMeter& loudness)
{
    QLabel* label = quietLabel({});
    label->setObjectName("loudness");
    label->setContentsMargins(14, 2, 12, 0);
    label->setToolTip(
        SourceList::tr("The loudness of the whole recording, and of the result (EBU R 128).\n"
                       "Beyond five minutes, the result's is estimated from excerpts."));
    QObject::connect(&loudness, &LoudnessMeter::changed, label, [label, &loudness] {
        const auto number = [](std::optional<double> lufs) {
            return lufs ? Words::decibels(*lufs).section(' ', 0, 0) : QStringLiteral("…");
        };
        label->setText(loudness.before()
                           ? SourceList::tr("Loudness  %1 → %2 LUFS")
                                 .arg(number(loudness.before()), number(loudness.after()))
                           : QString());
    });
    return label;
}

} // namespace

SourceList::SourceList(Workspace& workspace)
    : m_workspace(workspace), m_model(workspace), m_delegate(m_model, workspace)
{
    withRole(this, "bare");
    setObjectName("sources");
    setAccessibleName(tr("Sources"));
    setModel(&m_model);
    setItemDelegate(&m_delegate);
    setSelectionMode(ExtendedSelection);
    setEditTriggers(NoEditTriggers);
    setUniformItemSizes(true);
    setMouseTracking(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumSize(260, 124);
    for (Worker* worker : {&workspace.opener.worker(), &workspace.analyser.worker()}) {
        worker->deferWhile([this] {
            return state() == EditingState || QGuiApplication::mouseButtons() != Qt::NoButton;
        });
    }
    connect(&workspace.analyser, &Analyser::analysed, this, &SourceList::showRegion);
    connect(&workspace.focus, &Focus::selectionChanged, this, &SourceList::showSelection);
    connect(&workspace.references, &References::tracksChanged, this, &QListView::doItemsLayout);
}

void SourceList::rename(SourceId id)
{
    for (QWidget* part = this; part != nullptr; part = part->parentWidget()) {
        part->show();
    }
    scrollTo(m_model.indexOf(id));
    edit(m_model.indexOf(id));
}

void SourceList::typeGain(SourceId id)
{
    scrollTo(m_model.indexOf(id));
    auto* box = new QDoubleSpinBox(viewport());
    box->setObjectName("typedGain");
    box->setAccessibleName(tr("Gain in dB"));
    box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    box->setCorrectionMode(QAbstractSpinBox::CorrectToNearestValue);
    box->setDecimals(1);
    box->setRange(lowestGainDb, highestGainDb);
    box->setValue(m_workspace.session.document().source(id)->style.gainDb);
    box->setGeometry(rowOf(id).gain.adjusted(0, -3, 0, 3));
    const auto close = [this, box] {
        box->disconnect();
        if (box->hasFocus()) {
            setFocus();
        }
        box->deleteLater();
    };
    connect(box, &QDoubleSpinBox::editingFinished, this, [=, this] {
        close();
        if (m_model.indexOf(id).isValid()) {
            m_workspace.edits.setGain(id, static_cast<float>(box->value()));
        }
    });
    // In place of the window's own Esc, which would leave the box open.
    box->installEventFilter(new EscapeCatcher(close, box));
    box->show();
    box->setFocus();
    box->selectAll();
}

std::optional<SourceId> SourceList::targetAt(QPoint screenPoint) const
{
    const QPoint point = viewport()->mapFromGlobal(screenPoint);
    if (!isVisible() || !viewport()->rect().contains(point)) {
        return std::nullopt;
    }
    const QModelIndex index = indexAt(point);
    const SourceId id =
        index.isValid() ? m_model.sourceAt(index).id : m_workspace.session.document().freeId();
    return id == restId ? std::nullopt : std::optional(id);
}

void SourceList::dragOver(QPoint point)
{
    if (!m_chip) {
        m_chip = withRole(plainLabel({}), "chip");
        m_chip->setParent(window());
        m_chip->setAttribute(Qt::WA_TransparentForMouseEvents);
    }
    const std::optional<SourceId> target = targetAt(point);
    const Source* source = target ? m_workspace.session.document().source(*target) : nullptr;
    if (source != nullptr) {
        m_chip->setText(tr("Put into %1").arg(Words::name(*source)));
    } else {
        m_chip->setText(target ? tr("Make a new source") : tr("Drop on a source"));
    }
    m_chip->adjustSize();
    const QPoint place = window()->mapFromGlobal(point) + QPoint(14, 14);
    m_chip->move(std::min(place.x(), window()->width() - m_chip->width() - 4), place.y());
    m_chip->show();
    m_chip->raise();
    m_delegate.setDropTarget(source != nullptr ? m_model.indexOf(source->id) : QModelIndex());
    viewport()->update();
}

void SourceList::drop(QPoint point)
{
    delete m_chip;
    m_delegate.setDropTarget({});
    viewport()->update();
    if (const std::optional<SourceId> target = targetAt(point)) {
        m_workspace.edits.assignTo(*target);
    }
}

void SourceList::showRegion()
{
    std::vector<SourceId> ids = Grouping(*m_workspace.focus.step()).sources;
    std::erase(ids, restId);
    const auto [lowest, highest] = std::ranges::minmax(ids);
    scrollTo(m_model.indexOf(highest));
    scrollTo(m_model.indexOf(lowest));
}

void SourceList::showSelection()
{
    const QScopedValueRollback showing(m_showingSelection, true);
    QItemSelection rows;
    for (const SourceId id : m_workspace.focus.sources()) {
        rows.select(m_model.indexOf(id), m_model.indexOf(id));
    }
    if (selectionModel()->selectedIndexes().size() != rows.size() ||
        !m_workspace.focus.isOnSources() || !hasFocus()) {
        selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
    }
    if (rows.size() == 1 && currentIndex() != rows.indexes().constFirst()) {
        selectionModel()->setCurrentIndex(rows.indexes().constFirst(),
                                          QItemSelectionModel::ClearAndSelect);
    }
}

void SourceList::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected)
{
    QListView::selectionChanged(selected, deselected);
    if (!m_showingSelection && m_workspace.session.isOpen()) {
        std::set<SourceId> ids;
        for (const QModelIndex& index : selectedIndexes()) {
            ids.insert(m_model.sourceAt(index).id);
        }
        m_workspace.focus.selectSources(ids);
    }
}

void SourceList::mousePressEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    const SourceRow row(visualRect(index));
    m_pressedControl = index.isValid() && event->button() == Qt::LeftButton &&
                       ((row.solo | row.mute).contains(event->pos()) ||
                        (row.slider | row.gain).contains(event->pos()));
    m_grip = index.isValid() && event->button() == Qt::LeftButton && !m_pressedControl
                 ? std::optional(event->pos())
                 : std::nullopt;
    if (!m_pressedControl) {
        QListView::mousePressEvent(event);
        // A row may look selected only because it holds the selected branch.
        if (!m_workspace.focus.isOnSources()) {
            selectionChanged({}, {});
        }
        return;
    }
    const Source source = m_model.sourceAt(index);
    if (row.solo.contains(event->pos())) {
        m_workspace.focus.setSoloed({source.id}, !m_workspace.focus.soloed().contains(source.id));
    } else if (row.mute.contains(event->pos())) {
        m_workspace.edits.setMuted({source.id}, !source.style.muted);
    } else if (row.slider.contains(event->pos())) {
        m_gainDrag = {source.id, m_workspace.session.newGesture()};
        mouseMoveEvent(event);
    } else if (row.gain.contains(event->pos())) {
        typeGain(source.id);
    }
}

void SourceList::mouseMoveEvent(QMouseEvent* event)
{
    if (m_gainDrag && m_model.indexOf(m_gainDrag->id).isValid()) {
        m_workspace.edits.setGain(m_gainDrag->id, rowOf(m_gainDrag->id).gainDbAt(event->pos().x()),
                                  m_gainDrag->gesture);
    }
    if (m_pressedControl) {
        return;
    }
    if (m_grip && event->buttons().testFlag(Qt::LeftButton)) {
        const QModelIndex held = indexAt(*m_grip);
        if (held.isValid() &&
            (event->pos() - *m_grip).manhattanLength() > QApplication::startDragDistance()) {
            m_grip.reset();
            m_workspace.focus.point({});
            dragOut(m_workspace.session, m_model.sourceAt(held).id, *this);
        }
        return;
    }
    QListView::mouseMoveEvent(event);
    // Only the name lights the source up, so that the controls show their effect undimmed.
    const QModelIndex index = indexAt(event->pos());
    const SourceRow row(visualRect(index));
    m_workspace.focus.point(index.isValid() &&
                                    (row.badge | row.name | row.waveform).contains(event->pos())
                                ? m_model.sourceAt(index).components
                                : std::vector<int>());
}

void SourceList::mouseReleaseEvent(QMouseEvent* event)
{
    m_gainDrag.reset();
    m_grip.reset();
    if (!std::exchange(m_pressedControl, false)) {
        QListView::mouseReleaseEvent(event);
    }
}

void SourceList::mouseDoubleClickEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    const SourceRow row(visualRect(index));
    if (!index.isValid() || event->button() != Qt::LeftButton ||
        (row.solo | row.mute).contains(event->pos()) || row.gain.contains(event->pos())) {
        mousePressEvent(event);
        return;
    }
    const SourceId id = m_model.sourceAt(index).id;
    m_pressedControl = true;
    if (row.slider.contains(event->pos())) {
        m_workspace.edits.setGain(id, 0);
    } else if (row.name.contains(event->pos())) {
        rename(id);
    } else {
        m_workspace.focus.selectSources({id});
        m_workspace.focus.listenTo(Listening::Selection);
        m_workspace.player.play();
    }
}

void SourceList::leaveEvent(QEvent* event)
{
    m_workspace.focus.point({});
    QListView::leaveEvent(event);
}

QWidget* sourcesPanel(SourceList* list, const LoudnessMeter& loudness, const Commands& commands)
{
    commands.offerIn(list, {"alone", "without", "", "rename", "recolour", "typeGain", "unity", "",
                            "new", "split", "merge", "dissolve", "", "saveSound"});
    QWidget* panel = commands.overButtons(list, {"new", "split", "merge"});
    qobject_cast<QBoxLayout*>(panel->layout())->insertWidget(1, loudnessLabel(loudness));
    return panel;
}

} // namespace stemma
