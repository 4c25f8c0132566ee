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

} // namespace

QWidget* PlotPanels::spectrogram(SpectrogramPlot* plot, QWidget* overview) const
{
    const Panel panel(tr("Spectrogram"), plot->accessibleDescription(), {overview, plot});
    for (const char* name : {"range", "box", "lasso", "paint", "pan", "zoomWhole"}) {
        panel.header->addWidget(m_commands.button(name));
    }
    panel.header->addSpacing(12);
    panel.header->addWidget(m_commands.button("events", Qt::ToolButtonTextOnly));
    panel.header->addWidget(thresholdBox());
    panel.header->addStretch();
    for (const char* name : {"bySource", "showOriginal", "showResult", "showRemoved"}) {
        panel.header->addWidget(m_commands.button(name, Qt::ToolButtonTextOnly));
    }
    panel.header->addSpacing(16);
    panel.header->addWidget(m_commands.button("logarithmic", Qt::ToolButtonTextOnly));
    panel.header->addSpacing(4);
    panel.header->addWidget(rangeBox());

    plot->attachToSelection(new SelectionActions(m_commands));
    m_commands.offerIn(plot, {"remove",     "keep", "moveTo",     "localGain",
                              "separate",   "find", "",           "zoomSelection",
                              "zoomWhole",  "",     "alone",      "without",
                              "assign",     "",     "hintMostly", "hintAlone",
                              "hintSilent", "",     "maps",       "spectrogramPicture"});
    m_commands.offerIn(overview, {"overviewPicture"});
    return panel.frame;
}

QWidget* PlotPanels::tree(QWidget* plot) const
{
    const Panel panel(
        tr("Tree of sounds"),
        tr("Each column is one part of the sound: its pitches, under a bar for its energy.\n"
           "Parts that belong together join low in the tree. Each branch under the cut is a "
           "source."),
        {plot});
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

QWidget* PlotPanels::thresholdBox() const
{
    auto* box = new QDoubleSpinBox;
    EventTrack& track = m_workspace.events;
    box->setObjectName("eventThreshold");
    box->setAccessibleName(tr("Least score of an event"));
    box->setToolTip(
        tr("The least score of an event. Lower finds fainter ones, and more false ones."));
    box->setRange(0, 1);
    box->setSingleStep(0.05);
    box->setPrefix("≥ ");
    box->setValue(track.threshold());
    box->hide();
    typeThenReturnFocus(box);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, &track, &EventTrack::setThreshold);
    QObject::connect(&track, &EventTrack::changed, box,
                     [box, &track] { box->setVisible(track.isShown()); });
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
