#include "ui/sources/ReferencesPanel.h"

#include "ui/controls/Controls.h"
#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QToolButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace stemma {

ReferencesPanel::ReferencesPanel(Workspace& workspace, const Commands& commands)
    : m_workspace(workspace), m_measure(new QComboBox), m_table(withRole(new QTreeWidget, "bare")),
      m_legend(quietLabel({}))
{
    m_measure->setAccessibleName(tr("Measure"));
    m_measure->addItems({tr("SDR improvement, in dB"), tr("SI-SDR improvement, in dB")});
    m_measure->setFocusPolicy(Qt::TabFocus);
    m_table->setObjectName("scores");
    m_table->setAccessibleName(tr("Scores"));
    m_table->setRootIsDecorated(false);
    m_table->setHeaderLabels({tr("True source"), tr("Now"), tr("Best"), tr("Ideal")});
    m_table->header()->setStretchLastSection(false);
    m_table->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    int column = 1;
    for (const QString& tip : {tr("Your sources, as the cut and your assignments make them"),
                               tr("The best grouping: every part given to its true source"),
                               tr("The ideal binary mask")}) {
        m_table->headerItem()->setToolTip(column, tip);
        m_table->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        m_table->setColumnWidth(column++, 50);
    }

    auto* hear = withRole(new QToolButton, "menu");
    hear->setObjectName("hearIdeal");
    hear->setText(tr("Hear"));
    hear->setToolTip(tr("Hear the selected true source as an ideal mask would separate it"));
    hear->setPopupMode(QToolButton::InstantPopup);
    hear->setMenu(new QMenu(hear));
    hear->menu()->addAction(tr("Through the &Binary Mask"), this,
                            [this] { audition(IdealMask::Binary); });
    hear->menu()->addAction(tr("Through the &Ratio Mask"), this,
                            [this] { audition(IdealMask::Ratio); });
    auto* masks = new QHBoxLayout;
    masks->addWidget(quietLabel(tr("Ideal mask")));
    masks->addStretch();
    masks->addWidget(commands.button("idealBinary", Qt::ToolButtonTextOnly));
    masks->addWidget(commands.button("idealRatio", Qt::ToolButtonTextOnly));
    masks->addWidget(hear);
    auto* overlay = new QHBoxLayout;
    overlay->addWidget(m_legend);
    overlay->addStretch();
    overlay->addWidget(commands.button("overlay", Qt::ToolButtonTextOnly));
    m_legend->setObjectName("overlayLegend");
    m_legend->setTextFormat(Qt::RichText);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 2, 12, 6);
    layout->setSizeConstraint(QLayout::SetMinAndMaxSize);
    layout->addWidget(m_measure);
    layout->addWidget(m_table);
    layout->addLayout(masks);
    layout->addLayout(overlay);
    showLegend();
    connect(&workspace.view, &View::lookChanged, this, &ReferencesPanel::showLegend);
    connect(m_measure, &QComboBox::currentIndexChanged, this, &ReferencesPanel::showScores);
    connect(&workspace.references, &References::tracksChanged, this, &ReferencesPanel::showTracks);
    connect(&workspace.references, &References::scoresChanged, this, &ReferencesPanel::showScores);
}

void ReferencesPanel::showTracks()
{
    m_table->clear();
    for (const RecordingPtr& track : m_workspace.references.tracks()) {
        new QTreeWidgetItem(m_table, {toText(track->path().stem())});
    }
    showScores();
    m_table->setCurrentItem(m_table->topLevelItem(0));
    m_table->setFixedHeight(m_table->header()->sizeHint().height() + 4 +
                            std::min(m_table->topLevelItemCount(), 5) * m_table->sizeHintForRow(0));
}

void ReferencesPanel::showScores()
{
    const References::Scores& scores = m_workspace.references.scores();
    const auto measure = m_measure->currentIndex() == 0 ? &Measures::sdr : &Measures::siSdr;
    for (int track = 0; track < m_table->topLevelItemCount(); ++track) {
        QTreeWidgetItem* row = m_table->topLevelItem(track);
        row->setIcon(0, Theme::swatchOf(m_workspace.references.sourceOf(track)));
        int column = 1;
        for (const auto* list :
             {&scores.ofSources, &scores.ofBestGrouping, &scores.ofIdealBinaryMask}) {
            row->setText(
                column,
                list->empty()
                    ? QStringLiteral("…")
                    : Words::decibels((*list)[track].improvement.*measure).section(' ', 0, 0));
            row->setTextAlignment(column++, Qt::AlignRight | Qt::AlignVCenter);
        }
    }
}

void ReferencesPanel::showLegend()
{
    if (m_workspace.view.look().picture != Picture::Overlay) {
        m_legend->setText(tr("Selection over its mask"));
        return;
    }
    QStringList keys;
    for (const auto& [part, name] : {std::pair{OverlayShares::Both, tr("Right")},
                                     {OverlayShares::OnlyIdeal, tr("Missed")},
                                     {OverlayShares::OnlyChosen, tr("Extra")}}) {
        keys << QStringLiteral("<font color='%1'>■</font>&nbsp;%2")
                    .arg(Theme::onPanel(Theme::overlayColours.at(part)).name(), name);
    }
    m_legend->setText(keys.join("&nbsp; "));
}

void ReferencesPanel::audition(IdealMask kind)
{
    m_workspace.references.renderIdeal(kind, m_table->currentIndex().row(),
                                       [&workspace = m_workspace](const RecordingPtr& stem) {
                                           workspace.focus.audition(stem);
                                           workspace.player.play();
                                       });
}

} // namespace stemma
