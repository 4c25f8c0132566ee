#include "ui/window/MainWindow.h"

#include "ui/controls/Controls.h"
#include "ui/controls/NoticeBar.h"
#include "ui/dialogs/Choosers.h"
#include "ui/dialogs/Question.h"
#include "ui/review/FindGrid.h"
#include "ui/review/ReviewPlots.h"
#include "ui/session/Words.h"
#include "ui/sources/ReferencesPanel.h"
#include "ui/sources/SourceList.h"
#include "ui/spectrogram/OverviewPlot.h"
#include "ui/spectrogram/SpectrogramPlot.h"
#include "ui/steps/AnalysisPanel.h"
#include "ui/steps/StepList.h"
#include "ui/style/Theme.h"
#include "ui/tree/BranchPlots.h"
#include "ui/tree/TreePlot.h"
#include "ui/window/JobStatus.h"
#include "ui/window/PlotPanels.h"
#include "ui/window/TransportBar.h"
#include "ui/window/WelcomePage.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QVBoxLayout>

namespace stemma {
namespace {

constexpr int dockWidth = 300;
constexpr int editorPage = 1;
/// A layout that was saved with other docks is not restored.
constexpr int docksVersion = 1;

} // namespace

MainWindow::MainWindow()
    : m_targets(makeTargets()), m_menus(*this, m_workspace, m_commands, m_files, m_targets),
      m_notices(new NoticeBar), m_pages(new QStackedWidget)
{
    setAcceptDrops(true);
    setContentsMargins(6, 0, 6, 0);
    setWindowIcon(QIcon(":/icons/stemma.svg"));
    addToolBar(new TransportBar(m_workspace, m_commands, findChild<QMenu*>("speeds")));
    m_pages->addWidget(new WelcomePage(m_commands, m_files));
    m_pages->addWidget(makeEditor());
    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(m_notices);
    column->addWidget(m_pages, 1);
    setCentralWidget(centre);
    addDocks();
    addStatusBar();

    Session& session = m_workspace.session;
    connect(&session, &Session::noticed, m_notices, &NoticeBar::announce);
    connect(&session, &Session::opened, this, &MainWindow::showEditor);
    connect(&m_workspace.analyser, &Analyser::analysed, this, &MainWindow::adviseOnResult);
    connect(&session, &Session::projectPathChanged, this, &MainWindow::showTitle);
    connect(&session.history(), &History::changed, this, &MainWindow::showTitle);
    showTitle();
    m_commands.refresh();
    m_pages->currentWidget()->setFocus();
    if (!restoreGeometry(QSettings().value("window/geometry").toByteArray())) {
        constexpr QSize frame(8, 48);
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() - frame));
    }
}

MainWindow::~MainWindow()
{
    // The widgets refer to the workspace, which as a member would otherwise go before them.
    hide();
    while (const auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly)) {
        delete child;
    }
}

Menus::Targets MainWindow::makeTargets()
{
    // The application is styled before its first widget is made.
    Theme::instance();
    return {new SpectrogramPlot(m_workspace), new TreePlot(m_workspace),
            new OverviewPlot(m_workspace),    new SpectrumPlot(m_workspace),
            new ActivationPlot(m_workspace),  new SourceList(m_workspace),
            new FindGrid(m_workspace),        new PrecisionPlot(m_workspace),
            new HoursPlot(m_workspace.review)};
}

QWidget* MainWindow::makeEditor()
{
    const auto split = [this](const char* name, Qt::Orientation orientation, QWidget* first,
                              QWidget* second, const QList<int>& shares) {
        auto* splitter = new QSplitter(orientation);
        splitter->setObjectName(QString("window/") + name);
        splitter->addWidget(first);
        splitter->addWidget(second);
        splitter->setSizes(shares);
        splitter->setCollapsible(0, false);
        m_splitters.append(splitter);
        return splitter;
    };
    const PlotPanels panels(m_workspace, m_commands);
    connect(m_targets.tree, &TreePlot::dragged, m_targets.sources, &SourceList::dragOver);
    connect(m_targets.tree, &TreePlot::dropped, m_targets.sources, &SourceList::drop);
    QWidget* tree = panels.tree(m_targets.tree);
    QWidget* lower = split("columns", Qt::Horizontal, tree,
                           panels.branch(m_targets.spectrum, m_targets.activation), {7400, 2600});
    QWidget* review = split("review", Qt::Horizontal, panels.review(m_targets.finds),
                            panels.figures(m_targets.precision, m_targets.hours), {7400, 2600});
    review->hide();
    auto* either = new QWidget;
    auto* column = new QVBoxLayout(either);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(lower);
    column->addWidget(review);
    const auto follow = [=, this] {
        constexpr int headerHeight = 40;
        const Look& look = m_workspace.view.look();
        either->setMaximumHeight(look.showsTree || look.showsReview ? QWIDGETSIZE_MAX
                                                                    : headerHeight);
        if (look.showsReview == review->isHidden()) {
            lower->setVisible(!look.showsReview);
            review->setVisible(look.showsReview);
            focusLowerPanel();
        }
    };
    connect(&m_workspace.view, &View::lookChanged, either, follow);
    connect(&m_workspace.review, &Review::replaced, review, [this, review] {
        if (review->isVisible()) {
            focusLowerPanel();
        }
    });
    follow();
    return split("rows", Qt::Vertical,
                 panels.spectrogram(m_targets.spectrogram, m_targets.overview), either,
                 {5300, 4700});
}

void MainWindow::focusLowerPanel() const
{
    m_workspace.view.look().showsReview ? m_targets.finds->setFocus() : m_targets.tree->setFocus();
}

void MainWindow::addDocks()
{
    const auto add = [this](const char* name, const QString& title, QWidget* content) {
        auto* dock = new QDockWidget(title, this);
        dock->setObjectName(name);
        dock->setWidget(withRole(content, "dock"));
        dock->setTitleBarWidget(dockTitle(title));
        addDockWidget(Qt::RightDockWidgetArea, dock);
        dock->hide();
        dock->toggleViewAction()->setEnabled(false);
        findChild<QMenu*>("view")->addAction(dock->toggleViewAction());
        return dock;
    };
    add("sourcesDock", tr("Sources"),
        sourcesPanel(m_targets.sources, m_workspace.loudness, m_commands));
    add("stepsDock", tr("Steps"), (new StepList(m_workspace))->panel(m_commands));
    m_referenceDock =
        add("referencesDock", tr("References"), new ReferencesPanel(m_workspace, m_commands));
    add("analysisDock", tr("Analysis"), new AnalysisPanel(m_workspace, m_commands["analyse"]));
    connect(&m_workspace.references, &References::tracksChanged, this,
            [this] { m_referenceDock->setVisible(!m_workspace.references.tracks().empty()); });
}

void MainWindow::addStatusBar()
{
    auto* readout = quietLabel({});
    readout->setObjectName("readout");
    readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    readout->setIndent(6);
    for (const Plot* plot : m_targets.plots()) {
        connect(plot, &Plot::pointedAt, readout, &QLabel::setText);
    }
    connect(m_targets.finds, &FindGrid::pointedAt, readout, &QLabel::setText);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(readout, 1);
    statusBar()->addPermanentWidget(new JobStatus(m_workspace));
}

void MainWindow::showEditor()
{
    m_notices->hide();
    const bool isFirst = m_pages->currentIndex() != editorPage;
    m_pages->setCurrentIndex(editorPage);
    focusLowerPanel();
    if (!isFirst) {
        return;
    }
    const QSettings saved;
    const QList<QDockWidget*> docks = findChildren<QDockWidget*>();
    for (QDockWidget* dock : docks) {
        dock->show();
        dock->toggleViewAction()->setEnabled(true);
    }
    if (!restoreState(saved.value("window/docks").toByteArray(), docksVersion)) {
        resizeDocks({docks.first()}, {dockWidth}, Qt::Horizontal);
    }
    m_referenceDock->hide();
    for (QSplitter* splitter : m_splitters) {
        splitter->restoreState(saved.value(splitter->objectName()).toByteArray());
    }
    // After the first picture, since finding the devices takes a moment.
    connect(&m_targets.spectrogram->picture(), &SpectrogramPicture::changed, &m_workspace.player,
            &Player::checkDevice,
            static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

void MainWindow::showTitle()
{
    Session& session = m_workspace.session;
    if (!session.isOpen()) {
        setWindowTitle("Stemma");
        return;
    }
    const QString path = session.projectPath().isEmpty() ? toText(session.recording().path())
                                                         : session.projectPath();
    setWindowTitle(QFileInfo(path).fileName().replace("[*]", "[*][*]") + "[*] — Stemma");
    setWindowModified(!session.history().isClean());
}

void MainWindow::adviseOnResult()
{
    const int count = m_workspace.edits.sourceCount();
    const bool estimated = m_workspace.analyser.settings().cut == CutSettings();
    if (count == 1 && m_workspace.edits.sourceCountLimits().highest > 1) {
        constexpr int parts = 3;
        m_notices->advise(
            {Notice::Kind::Hint,
             estimated ? tr("This sounds like one source.") : tr("The cut gives one source."),
             tr("Split It Anyway"),
             [this] {
                 if (m_workspace.session.isAnalysed()) {
                     m_workspace.edits.setSourceCount(parts);
                 }
             },
             m_workspace.session.untilEdited()});
    } else if (count > 1) {
        m_notices->advise({Notice::Kind::Hint,
                           tr("Found %1 sources. Double-click a branch to hear "
                              "it, or drag the cut for more or fewer.")
                               .arg(count),
                           {},
                           {},
                           m_workspace.session.untilEdited()});
    }
}

void MainWindow::saveLayout()
{
    QSettings saved;
    saved.setValue("window/geometry", saveGeometry());
    if (m_workspace.session.isOpen()) {
        saved.setValue("window/docks", saveState(docksVersion));
        for (const QSplitter* splitter : m_splitters) {
            saved.setValue(splitter->objectName(), splitter->saveState());
        }
    }
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    const auto mayStopWriting = [this] {
        return !m_workspace.saver.worker().isBusy() ||
               ask(*this, tr("Files are still being written."),
                   tr("If you quit now, they will not be saved."), tr("&Quit")) == Answer::Yes;
    };
    if (!m_closing && mayStopWriting()) {
        m_files.settleUnsavedWork([this] {
            m_closing = true;
            // If a save came first, this event is long over, and closing starts again.
            QMetaObject::invokeMethod(this, &QWidget::close, Qt::QueuedConnection);
        });
    }
    event->setAccepted(m_closing);
    if (m_closing && isVisible()) {
        saveLayout();
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // A source that is on its way to another program is no file to open.
    if (event->source() == nullptr && !Choosers::droppedIn(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Later, so that a question about unsaved work does not hold up the program dragged from.
    QMetaObject::invokeMethod(
        this,
        [this, paths = Choosers::droppedIn(*event->mimeData())] {
            if (paths.size() == 1 && !QFileInfo(paths.first()).isDir()) {
                m_files.open(paths.first());
            } else {
                m_files.separateMany(paths);
            }
        },
        Qt::QueuedConnection);
}

} // namespace stemma
