#include "ui/dialogs/BatchDialog.h"

#include "core/io/files/FileNames.h"
#include "ui/controls/Controls.h"
#include "ui/dialogs/Choosers.h"
#include "ui/dialogs/OutputFields.h"
#include "ui/dialogs/Question.h"
#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace stemma {
namespace {

enum Content { Stems, StemsAndEvents, OnlyEvents, EventsAndClips };
enum Existing { Skip, Replace };

class ProgressDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        if (const QVariant fraction = index.data(BatchRun::fractionRole); fraction.isValid()) {
            QRectF bar(option.rect.left() + 4, option.rect.center().y() - 2, 160, 6);
            painter->fillRect(bar, Theme::colours().border);
            bar.setWidth(bar.width() * fraction.toDouble());
            painter->fillRect(bar, Theme::colours().accent);
        }
    }
};

QWidget* tableOf(BatchRun& run)
{
    auto* table = new QTreeView;
    table->setAccessibleName(BatchDialog::tr("Recordings"));
    table->setModel(&run);
    table->setRootIsDecorated(false);
    table->setUniformRowHeights(true);
    table->setTextElideMode(Qt::ElideMiddle);
    table->setItemDelegateForColumn(BatchRun::Result, new ProgressDelegate(table));
    table->header()->resizeSection(BatchRun::Name, 300);
    return table;
}

} // namespace

BatchDialog::BatchDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent), m_workspace(workspace), m_content(new QComboBox), m_existing(new QComboBox),
      m_status(quietLabel({})), m_start(new QPushButton),
      m_review(new QPushButton(tr("&Review the Finds")))
{
    setWindowTitle(tr("Separate Many Recordings"));
    setAcceptDrops(true);
    m_status->setObjectName("status");
    m_status->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_start, QDialogButtonBox::ActionRole);
    buttons->addButton(m_review, QDialogButtonBox::AcceptRole);
    m_review->setObjectName("review");
    connect(buttons, &QDialogButtonBox::accepted, this, &BatchDialog::accept);
    auto* foot = new QHBoxLayout;
    foot->addWidget(m_status, 1);
    foot->addWidget(buttons);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 18, 18, 14);
    column->setSpacing(10);
    column->addLayout(makeAdders());
    column->addWidget(tableOf(m_run), 1);
    column->addWidget(makeChoices());
    column->addLayout(foot);
    m_start->setObjectName("start");
    m_start->setDefault(true);
    resize(760, 580);

    connect(buttons, &QDialogButtonBox::rejected, this, &BatchDialog::reject);
    connect(m_start, &QPushButton::clicked, this,
            [this] { m_run.worker().isBusy() ? m_run.stop() : start(); });
    connect(&m_run.worker(), &Worker::failed, this,
            [this](const QString& message) { m_error = message; });
    connect(&m_run.worker(), &Worker::busyChanged, this, &BatchDialog::showState);
    connect(&m_run, &BatchRun::modelReset, this, &BatchDialog::showState);
    connect(&m_run, &BatchRun::dataChanged, this, &BatchDialog::showState);
    connect(m_output, &OutputFields::changed, this, &BatchDialog::showState);
    showState();
}

void BatchDialog::add(const QStringList& paths)
{
    if (paths.isEmpty()) {
        return;
    }
    if (m_output->typedFolder().isEmpty()) {
        const QFileInfo first(paths.first());
        m_output->setFolder(first.isDir() ? QDir::cleanPath(paths.first()) + tr(" separated")
                                          : first.dir().filePath(tr("Separated")));
    }
    m_error.clear();
    m_run.add(paths, m_output->typedFolder());
}

void BatchDialog::lookFor(const SavedSound& sound, const QString& folder)
{
    setWindowTitle(tr("Find in a Folder"));
    m_sounds = {sound};
    m_content->setCurrentIndex(OnlyEvents);
    // Those of an earlier search are out of date. Their verdicts stay.
    m_existing->setCurrentIndex(Replace);
    auto* name = new QLineEdit;
    name->setObjectName("soundName");
    m_form->removeRow(0);
    m_form->insertRow(0, tr("&Name of the call"), name);
    const auto folderFor = [folder](const std::string& text) {
        return QDir::cleanPath(folder) + " " + toText(pathsFor({text}, {}, "").front());
    };
    connect(name, &QLineEdit::textChanged, this, [=, this](const QString& text) {
        const bool follows = m_output->typedFolder() == folderFor(m_sounds.front().name);
        m_sounds.front().name =
            (text.simplified().isEmpty() ? tr("call") : text.simplified()).toStdString();
        if (follows) {
            m_output->setFolder(folderFor(m_sounds.front().name));
        }
    });
    m_output->setFolder(folderFor(sound.name));
    name->setText(QString::fromStdString(sound.name));
    name->selectAll();
    // The fields are off while the folder is listed.
    connect(
        &m_run, &BatchRun::modelReset, name, [name] { name->setFocus(); },
        static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
    add({folder});
}

void BatchDialog::reject()
{
    if (!m_run.worker().isBusy() ||
        ask(*this, tr("Stop separating?"),
            tr("Finished recordings are kept, and a later run can skip them."),
            tr("&Stop")) == Answer::Yes) {
        m_run.stop();
        QDialog::reject();
    }
}

void BatchDialog::dragEnterEvent(QDragEnterEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(!m_run.worker().isBusy() &&
                       !Choosers::droppedIn(*event->mimeData()).isEmpty());
}

void BatchDialog::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    add(Choosers::droppedIn(*event->mimeData()));
}

QLayout* BatchDialog::makeAdders()
{
    auto* line = new QHBoxLayout;
    const auto addButton = [&](const QString& text, const std::function<void()>& act) {
        auto* button = new QPushButton(text);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, act);
        line->addWidget(button);
        m_idleOnly << button;
    };
    addButton(tr("&Add Recordings…"),
              [this] { add(Choosers::recordings(*this, tr("Add Recordings"))); });
    addButton(tr("Add Fol&der…"), [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("Add Folder"));
        add(folder.isEmpty() ? QStringList() : QStringList{folder});
    });
    line->addStretch();
    addButton(tr("C&lear List"), [this] { m_run.clear(); });
    return line;
}

QWidget* BatchDialog::makeSoundChooser()
{
    const QString any = tr("Any sounds. Click to choose saved ones…");
    auto* button = withRole(new QPushButton(any), "field");
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, button, any] {
        try {
            m_sounds = Choosers::sounds(*this);
            m_error.clear();
        } catch (const FileError& error) {
            m_error = QString::fromUtf8(error.what());
        }
        QStringList names;
        for (const SavedSound& sound : m_sounds) {
            names << Words::literal(QString::fromStdString(sound.name));
        }
        button->setText(names.isEmpty()
                            ? any
                            : button->fontMetrics().elidedText(names.join(", "), Qt::ElideRight,
                                                               button->width() - 20));
        showState();
    });
    return button;
}

QWidget* BatchDialog::makeChoices()
{
    auto* choices = new QWidget;
    auto* form = m_form = new QFormLayout(choices);
    form->setContentsMargins(0, 0, 0, 0);
    m_content->setObjectName("content");
    m_content->addItems({tr("One file for each source"), tr("Those, and tables of events"),
                         tr("Only tables of events"), tr("Tables of events, and a clip of each")});
    m_content->setToolTip(
        tr("The event threshold and the analysis settings that you last chose apply"));
    form->addRow(tr("Loo&k for"), makeSoundChooser());
    form->addRow(tr("&What"), m_content);
    m_output = new OutputFields(*form, {});
    m_existing->addItems({tr("Keep them, and skip their recordings"), tr("Replace them")});
    form->addRow(tr("&Earlier results"), m_existing);
    m_idleOnly << choices;
    return choices;
}

void BatchDialog::start()
{
    const int content = m_content->currentIndex();
    Order order{m_output->options(m_run.base()), content <= StemsAndEvents, content != Stems,
                content == EventsAndClips, m_workspace.events.threshold()};
    // Whoever looks for sounds wants those, and not the events of all else.
    if (!order.stems) {
        std::ranges::transform(m_sounds, std::back_inserter(order.only), &SavedSound::name);
    }
    order.options.overwrite = m_existing->currentIndex() == Replace;
    m_error.clear();
    m_results = order.needsEvents() ? toText(order.options.folder) : QString();
    m_run.start({{m_workspace.analyser.chosenSettings(), {}, m_sounds},
                 order,
                 m_existing->currentIndex() == Skip});
}

void BatchDialog::showState()
{
    const bool busy = m_run.worker().isBusy();
    const bool empty = m_run.rowCount() == 0;
    m_start->setText(busy ? tr("&Stop") : tr("&Start"));
    m_start->setEnabled(busy || (!empty && !m_output->typedFolder().isEmpty()));
    const bool hasFinds = !busy && !m_results.isEmpty() && m_error.isEmpty();
    m_review->setVisible(hasFinds);
    (hasFinds ? m_review : m_start)->setDefault(true);
    if (hasFinds && (focusWidget() == m_start || focusWidget() == nullptr)) {
        m_review->setFocus();
    }
    for (QWidget* widget : m_idleOnly) {
        widget->setEnabled(!busy);
    }
    const QString state =
        empty ? tr("Add or drop recordings, or folders of them.") : m_run.summary();
    m_status->setText(m_error.isEmpty() ? state : m_error);
}

} // namespace stemma
