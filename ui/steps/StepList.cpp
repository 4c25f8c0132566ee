#include "ui/steps/StepList.h"

#include "ui/controls/Commands.h"
#include "ui/controls/Controls.h"
#include "ui/session/Words.h"
#include "ui/steps/AmountSlider.h"
#include "ui/style/Theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QScopedValueRollback>

namespace stemma {
namespace {

StepId idOf(const QTreeWidgetItem* row)
{
    return row->data(0, Qt::UserRole).toInt();
}

/// Rows are kept and rewritten, since one may be in the middle of a click.
void setRowCount(QTreeWidgetItem& parent, Index count)
{
    while (parent.childCount() > count) {
        delete parent.child(parent.childCount() - 1);
    }
    while (parent.childCount() < count) {
        parent.addChild(new QTreeWidgetItem);
    }
}

void write(QTreeWidgetItem& row, StepId id, const QStringList& texts, bool isOn, bool sounds)
{
    const Colours& colours = Theme::colours();
    row.setData(0, Qt::UserRole, id);
    row.setCheckState(0, isOn ? Qt::Checked : Qt::Unchecked);
    for (const int column : {0, 1}) {
        row.setText(column, texts[column]);
        row.setForeground(column, column == 0 && sounds ? colours.text : colours.quietText);
        row.setToolTip(column, "<p>" + texts[2].toHtmlEscaped());
    }
    row.setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    row.setExpanded(true);
}

} // namespace

StepList::StepList(Workspace& workspace) : m_workspace(workspace)
{
    withRole(this, "bare");
    setObjectName("steps");
    setAccessibleName(tr("Steps"));
    setColumnCount(2);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setItemsExpandable(false);
    setIndentation(22);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    connect(&workspace.session, &Session::documentChanged, this, &StepList::showSteps);
    connect(&Theme::instance(), &Theme::changed, this, &StepList::showSteps);
    connect(&workspace.focus, &Focus::stepChanged, this, &StepList::showChoice);
    connect(this, &QTreeWidget::currentItemChanged, this, &StepList::choose);
    connect(this, &QTreeWidget::itemChanged, this, &StepList::flip);
    connect(this, &QTreeWidget::itemDoubleClicked, this, [&workspace](const QTreeWidgetItem* row) {
        const Step& step = *workspace.session.document().step(idOf(row));
        const Area area = step.isRepair() ? step.search.value().within : step.area();
        workspace.focus.selectArea(area);
        workspace.view.show(area);
    });
}

QWidget* StepList::panel(const Commands& commands)
{
    commands.offerIn(this, {"switchStep", "analyse", "removeStep"});
    QWidget* panel = commands.overButtons(this, {"analyse", "removeStep"});
    qobject_cast<QBoxLayout*>(panel->layout())->insertWidget(1, new AmountSlider(m_workspace));
    panel->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    return panel;
}

QSize StepList::sizeHint() const
{
    int rows = topLevelItemCount();
    for (int step = 0; step < topLevelItemCount(); ++step) {
        rows += topLevelItem(step)->childCount();
    }
    return {260, std::clamp(rows, 1, 5) * std::max(sizeHintForRow(0), fontMetrics().height())};
}

void StepList::showSteps()
{
    if (!m_workspace.session.isOpen()) {
        return;
    }
    const QScopedValueRollback showing(m_isShowing, true);
    const Document& document = m_workspace.session.document();
    const Recording& recording = *document.recording();
    setRowCount(*invisibleRootItem(), std::ssize(document.steps()));
    for (int place = 0; const Step& step : document.steps()) {
        QTreeWidgetItem& row = *topLevelItem(place++);
        const Area& area = step.search ? step.search->within : step.area();
        const Span seconds = m_workspace.view.secondsOf(area.samples);
        const bool isAllTime = area.samples.size() == recording.length();
        const QString title = Words::step(step, document);
        const Correction& correction = step.correction;
        // A search is switched as a whole, since it is nothing without its hints.
        const bool hasHints = !step.search && !correction.hints.empty();
        setRowCount(row, hasHints ? 1 : 0);
        write(row, step.id,
              {title,
               step.search && !correction.isFollowed ? tr("not done yet")
               : isAllTime ? ""
                           : tr("%1–%2").arg(Words::time(seconds.low), Words::time(seconds.high)),
               tr("%1: %2. Double-click to go there.").arg(title, Words::area(area, recording))},
              step.isOn, step.isOn);
        if (hasHints) {
            write(*row.child(0), step.id,
                  {tr("Hints"),
                   correction.isFollowed ? QString::number(correction.hints.size())
                                         : tr("not followed yet"),
                   tr("Switch them off to hear this step without them.")},
                  correction.isOn, step.isOn && correction.isOn);
        }
    }
    updateGeometry();
    showChoice();
}

void StepList::showChoice()
{
    const QScopedValueRollback showing(m_isShowing, true);
    const Focus& focus = m_workspace.focus;
    for (int place = 0; place < topLevelItemCount() && focus.chosenStep() != nullptr; ++place) {
        if (QTreeWidgetItem* row = topLevelItem(place); idOf(row) == focus.chosenStep()->id) {
            setCurrentItem(focus.isOnHints() && row->childCount() > 0 ? row->child(0) : row);
        }
    }
}

void StepList::choose(const QTreeWidgetItem* row)
{
    if (!m_isShowing && row != nullptr) {
        m_workspace.focus.chooseStep(idOf(row), row->parent() != nullptr);
    }
}

void StepList::flip(const QTreeWidgetItem* row)
{
    if (!m_isShowing) {
        m_workspace.edits.switchStep(idOf(row), row->parent() != nullptr);
    }
}

} // namespace stemma
