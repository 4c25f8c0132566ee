#include "ui/window/PlotPanels.h"

#include "ui/controls/Controls.h"
#include "ui/session/Words.h"
#include "ui/spectrogram/SpectrogramPlot.h"
#include "ui/window/SelectionActions.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

namespace stemma {
namespace {

struct Panel {
    QFrame* frame = withRole(new QFrame, "panel");
    QHBoxLayout* header = new QHBoxLayout;
    QLabel* title = withRole(plainLabel({}), "title");

    Panel(const QString& name, const QString& tip, const QList<QWidget*>& plots)
    {
        title->setText(name);
        title->setToolTip(tip);
        title->setMinimumHeight(28);
        header->setContentsMargins(12, 4, 8, 4);
        header->setSpacing(3);
        header->addWidget(title);
        header->addSpacing(12);
        auto* column = new QVBoxLayout(frame);
        // The plots are square, and would cover the round corners.
        column->setContentsMargins(0, 0, 0, 4);
        column->setSpacing(0);
        column->addLayout(header);
        for (QWidget* plot : plots) {
            column->addWidget(plot, 1);
        }
    }
};

QString describeSelection(const Workspace& workspace)
{
    const Focus& focus = workspace.focus;
    if (focus.sources().empty()) {
        return PlotPanels::tr("Nothing");
    }
    if (focus.isOnSources()) {
        return focus.sources().size() == 1
                   ? Words::name(*workspace.session.document().source(*focus.sources().begin()))
                   : PlotPanels::tr("%1 sources").arg(focus.sources().size());
    }
    return focus.components().size() == 1
               ? PlotPanels::tr("1 part")
               : PlotPanels::tr("%1 parts").arg(focus.components().size());
}

QString describeReview(const Review& review)
{
    const std::vector<Find>& finds = review.catalogue().finds;
    const auto counted = std::ranges::count_if(
        finds, [&](const Find& find) { return review.counts(find) && find.name == review.name(); });
    return review.count() == 0
               ? QString()
               : PlotPanels::tr("%L1 pass, %L2 judged").arg(counted).arg(review.judged().size());
}

QString keyCapOf(const QKeySequence& key)
{
    const std::map<int, QString> signs{{Qt::Key_Return, "↵"}, {Qt::Key_Backspace, "⌫"}};
    const auto sign = signs.find(key[0].key());
    return "[" + (sign != signs.end() ? sign->second : key.toString(QKeySequence::NativeText)) +
           "]";
}

} // namespace

QWidget* PlotPanels::spectrogram(SpectrogramPlot* plot, QWidget* overview) const
{
    const Panel panel(tr("Spectrogram"), plot->accessibleDescription(), {overview, plot});
    for (const char* name : {"range", "box", "lasso", "paint", "pan", "zoomWhole"}) {
        panel.header->addWidget(m_commands.button(name));
    }
    panel.header->addSpacing(12);
    panel.header->addWidget(m_commands.button("events", Qt::ToolButtonTextOnly));
    QDoubleSpinBox* threshold = thresholdBox();
    threshold->setObjectName("eventThreshold");
    threshold->hide();
    QObject::connect(
        &m_workspace.events, &EventTrack::changed, threshold,
        [threshold, &track = m_workspace.events] { threshold->setVisible(track.isShown()); });
    panel.header->addWidget(threshold);
    panel.header->addStretch();
    for (const char* name : {"bySource", "showOriginal", "showResult", "showRemoved"}) {
        panel.header->addWidget(m_commands.button(name, Qt::ToolButtonTextOnly));
    }
    panel.header->addSpacing(16);
    panel.header->addWidget(m_commands.button("logarithmic", Qt::ToolButtonTextOnly));
    panel.header->addSpacing(4);
    panel.header->addWidget(rangeBox());

    plot->attachToSelection(new SelectionActions(m_commands));
    m_commands.offerIn(plot, {"remove",
                              "keep",
                              "moveTo",
                              "localGain",
                              "separate",
                              "find",
                              "findInFolder",
                              "",
                              "zoomSelection",
                              "zoomWhole",
                              "",
                              "alone",
                              "without",
                              "assign",
                              "",
                              "hintMostly",
                              "hintAlone",
                              "hintSilent",
                              "",
                              "maps",
                              "spectrogramPicture"});
    m_commands.offerIn(overview, {"overviewPicture"});
    return panel.frame;
}

QWidget* PlotPanels::tree(QWidget* plot) const
{
    const Panel panel({}, {}, {plot});
    panel.title->hide();
    panel.header->insertLayout(0, tabs());
    panel.header->insertWidget(0, withRole(m_commands.button("showTree"), "fold"));
    panel.header->setContentsMargins(6, 4, 8, 4);
    const QWidgetList controls{m_commands.button("wholeTree"), quietLabel(tr("Cut at") + " "),
                               cutBox()};
    panel.header->addWidget(controls[0]);
    panel.header->addWidget(stepLabel(), 1);
    panel.header->addWidget(controls[1]);
    panel.header->addWidget(controls[2]);
    std::ranges::for_each(controls + QWidgetList{plot},
                          std::bind_front(&PlotPanels::foldWithTree, this));
    m_commands.offerIn(plot, {"alone", "without", "", "assign", "new", "release", "", "find",
                              "takeApart", "fold", "wholeTree", "", "treePicture"});
    return panel.frame;
}

QWidget* PlotPanels::branch(QWidget* spectrum, QWidget* activation) const
{
    const Panel panel(tr("Selected"),
                      tr("The pitches of the selected branch or source, and when it sounds"),
                      {spectrum, activation});
    QLabel* what = quietLabel({});
    what->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    what->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    what->setIndent(8);
    panel.header->addWidget(what, 1);
    QObject::connect(&m_workspace.focus, &Focus::selectionChanged, what,
                     [what, &workspace = m_workspace] {
                         what->setText(workspace.session.isAnalysed() ? describeSelection(workspace)
                                                                      : QString());
                     });
    foldWithTree(panel.frame);
    m_commands.offerIn(spectrum, {"spectrumPicture"});
    m_commands.offerIn(activation, {"activationPicture"});
    return panel.frame;
}

QWidget* PlotPanels::review(QWidget* grid) const
{
    const Panel panel({}, {}, {grid});
    panel.title->hide();
    // The tabs stay where they are beside the tree, which has a button before them.
    panel.header->setContentsMargins(36, 4, 8, 4);
    panel.header->insertLayout(0, tabs());
    panel.header->addWidget(nameBox());
    QLabel* summary = quietLabel({});
    summary->setObjectName("reviewSummary");
    summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    summary->setIndent(6);
    QObject::connect(
        &m_workspace.review, &Review::changed, summary, [summary, &review = m_workspace.review] {
            summary->setText(describeReview(review));
            summary->setToolTip(
                "<p>" +
                tr("In %1. A find passes if you accepted it, or else if it reaches the threshold.")
                    .arg(review.title().toHtmlEscaped()));
        });
    panel.header->addWidget(summary, 1);
    panel.header->addWidget(m_commands.button("doubtfulFirst", Qt::ToolButtonTextOnly));
    panel.header->addSpacing(8);
    panel.header->addWidget(thresholdBox());

    const QStringList verdicts{"hearFind",    "hearFindAlone",   "acceptFind", "rejectFind",
                               "relabelFind", "takeBackVerdict", "showFind"};
    auto* foot = new QHBoxLayout;
    foot->setContentsMargins(8, 4, 8, 0);
    foot->setSpacing(2);
    for (const QString& name : verdicts) {
        const QAction* action = m_commands[name];
        auto* button = withRole(
            new QPushButton(action->iconText() + "  " + keyCapOf(action->shortcut())), "key");
        button->setFocusPolicy(Qt::NoFocus);
        button->setToolTip(action->toolTip());
        button->setEnabled(false);
        QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
        QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
        foot->addWidget(button);
    }
    foot->addStretch();
    static_cast<QBoxLayout*>(panel.frame->layout())->addLayout(foot);
    m_commands.offerIn(grid, verdicts + QStringList{"", "searchAgain", "saveTaught", "saveTable"});
    return panel.frame;
}

QWidget* PlotPanels::figures(QWidget* precision, QWidget* hours) const
{
    const Panel panel({}, {}, {precision, hours});
    panel.title->hide();
    panel.header->setContentsMargins(0, 4, 6, 0);
    for (const char* name : {"saveTaught", "saveTable"}) {
        panel.header->addWidget(m_commands.button(name, Qt::ToolButtonTextOnly), 0, Qt::AlignRight);
    }
    panel.header->insertStretch(0, 1);
    m_commands.offerIn(precision, {"precisionPicture"});
    m_commands.offerIn(hours, {"hoursPicture"});
    return panel.frame;
}

QLayout* PlotPanels::tabs() const
{
    View& view = m_workspace.view;
    auto* row = new QHBoxLayout;
    const auto add = [&](bool isReview, const QString& text, const QString& tip) {
        auto* tab = withRole(new QToolButton, "tab");
        tab->setText(text);
        tab->setToolTip(tip);
        tab->setCheckable(true);
        tab->setChecked(!isReview);
        tab->setMinimumHeight(28);
        tab->setFocusPolicy(Qt::NoFocus);
        QObject::connect(tab, &QToolButton::clicked, &view,
                         [&view, isReview] { view.set(&Look::showsReview, isReview); });
        QObject::connect(&view, &View::lookChanged, tab,
                         [=, &view] { tab->setChecked(view.look().showsReview == isReview); });
        row->addWidget(tab);
        return tab;
    };
    add(false, tr("Tree of sounds"),
        tr("Each column is one part of the sound: its pitches, under a bar for its energy.\n"
           "Parts that belong together join low in the tree. Each branch under the cut is a "
           "source."));
    QToolButton* tab = add(true, tr("Review"), tr("The finds of a search, to check one by one"));
    QObject::connect(&m_workspace.review, &Review::replaced, tab,
                     [tab, &review = m_workspace.review] {
                         tab->setText(review.count() > 0 ? tr("Review (%L1)").arg(review.count())
                                                         : tr("Review"));
                     });
    return row;
}

QWidget* PlotPanels::nameBox() const
{
    Review& review = m_workspace.review;
    auto* box = new QComboBox;
    box->setObjectName("reviewedName");
    box->setAccessibleName(tr("Sound to review"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMaximumWidth(170);
    box->setFocusPolicy(Qt::TabFocus);
    box->hide();
    QObject::connect(&review, &Review::replaced, box, [box, &review] {
        box->clear();
        for (const std::string& name : review.names()) {
            box->addItem(name.empty() ? tr("No label") : QString::fromStdString(name));
        }
        box->setCurrentIndex(static_cast<int>(std::ranges::find(review.names(), review.name()) -
                                              review.names().begin()));
        box->setVisible(box->count() > 0);
    });
    QObject::connect(box, &QComboBox::activated, &review,
                     [&review](int index) { review.chooseName(review.names().at(index)); });
    return box;
}

void PlotPanels::foldWithTree(QWidget* widget) const
{
    const View& view = m_workspace.view;
    QObject::connect(&view, &View::lookChanged, widget,
                     [widget, &view] { widget->setVisible(view.look().showsTree); });
    if (!view.look().showsTree) {
        widget->hide();
    }
}

QWidget* PlotPanels::rangeBox() const
{
    auto* box = new QSpinBox;
    box->setObjectName("rangeDb");
    box->setAccessibleName(tr("Range of levels"));
    box->setToolTip(
        tr("How far under the recording's peak the picture reaches. More shows quieter sound."));
    box->setRange(View::rangeDbLimits.lowest, View::rangeDbLimits.highest);
    box->setSingleStep(10);
    box->setSuffix(tr(" dB"));
    box->setValue(m_workspace.view.look().rangeDb);
    typeThenReturnFocus(box);
    QObject::connect(box, &QSpinBox::valueChanged, box,
                     [&view = m_workspace.view](int db) { view.set(&Look::rangeDb, db); });
    return box;
}

QDoubleSpinBox* PlotPanels::thresholdBox() const
{
    auto* box = new QDoubleSpinBox;
    EventTrack& track = m_workspace.events;
    box->setAccessibleName(tr("Least score of an event"));
    box->setToolTip(
        tr("The least score of an event. Lower finds fainter ones, and more false ones."));
    box->setRange(0, 1);
    box->setSingleStep(0.05);
    box->setPrefix("≥ ");
    box->setValue(track.threshold());
    typeThenReturnFocus(box);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, &track, &EventTrack::setThreshold);
    QObject::connect(&track, &EventTrack::changed, box,
                     [box, &track] { box->setValue(track.threshold()); });
    return box;
}

QWidget* PlotPanels::stepLabel() const
{
    QLabel* label = quietLabel({});
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    const auto show = [label, &workspace = m_workspace] {
        const Step* step = workspace.focus.step();
        const Document& document = workspace.session.document();
        const auto isSearch = [](const Step& each) { return each.search.has_value(); };
        label->setText(step == nullptr || (std::ranges::count_if(document.steps(),
                                                                 std::not_fn(isSearch)) == 1 &&
                                           document.takesEverything(*step))
                           ? ""
                           : tr("%1, %2").arg(Words::step(*step, document),
                                              Words::area(step->area(), *document.recording())));
    };
    QObject::connect(&m_workspace.focus, &Focus::stepChanged, label, show);
    QObject::connect(&m_workspace.session, &Session::documentChanged, label, show);
    return label;
}

QWidget* PlotPanels::cutBox() const
{
    auto* box = new QDoubleSpinBox;
    box->setObjectName("cutHeight");
    box->setAccessibleName(tr("Height of the cut"));
    box->setToolTip(
        tr("The height of the cut, as a fraction of the tree's. Lower gives more sources."));
    box->setRange(0, 1);
    box->setSingleStep(0.05);
    typeThenReturnFocus(box);
    Workspace& workspace = m_workspace;
    const auto show = [box, &workspace] {
        const QSignalBlocker quiet(box);
        const Step* step = workspace.focus.step();
        box->setEnabled(step != nullptr);
        box->setValue(step != nullptr ? step->cutHeight : 1);
    };
    QObject::connect(&workspace.session, &Session::documentChanged, box, show);
    QObject::connect(&workspace.focus, &Focus::stepChanged, box, show);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box,
                     [&workspace](double height) { workspace.edits.moveCut(height); });
    return box;
}

} // namespace stemma
