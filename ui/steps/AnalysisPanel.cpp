#include "ui/steps/AnalysisPanel.h"

#include "ui/controls/Controls.h"
#include "ui/steps/SettingsForm.h"

#include <QAction>
#include <QComboBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace stemma {
namespace {

struct Offer {
    QString name;
    Settings settings;
};

std::vector<Offer> offers()
{
    Settings spectral;
    spectral.components.method = Method::Spectral;
    Settings nmf;
    nmf.components.method = Method::Nmf;
    return {{AnalysisPanel::tr("Voice, background and sounds"), {}},
            {AnalysisPanel::tr("Sounds alone, with no layers"), nmf},
            {AnalysisPanel::tr("Spectral clustering"), spectral},
            {AnalysisPanel::tr("As in the paper (Murai et al.)"), Settings::of(Preset::Paper)},
            {AnalysisPanel::tr("As in the slides (Vinyes)"), Settings::of(Preset::Slides)}};
}

} // namespace

AnalysisPanel::AnalysisPanel(Workspace& workspace, QAction* analyse)
    : m_workspace(workspace), m_presets(new QComboBox),
      m_button(withRole(new QPushButton, "primary")), m_form(new SettingsForm(workspace))
{
    addPresets();
    connect(m_presets, &QComboBox::activated, this, [this, analyse](int index) {
        m_workspace.analyser.setSettings(offers().at(index).settings);
        analyse->trigger();
    });
    m_form->hide();
    connect(m_form, &SettingsForm::treeSettingsEdited, analyse, &QAction::trigger);
    auto* fold = withRole(new QPushButton(tr("More settings")), "link");
    fold->setObjectName("advanced");
    fold->setFocusPolicy(Qt::TabFocus);
    connect(fold, &QPushButton::clicked, this, [this, fold] {
        m_form->setVisible(m_form->isHidden());
        fold->setText(m_form->isHidden() ? tr("More settings") : tr("Fewer settings"));
        fitHeight();
    });
    m_button->setObjectName("analyseButton");
    m_button->setToolTip(analyse->toolTip());
    m_button->setFocusPolicy(Qt::TabFocus);
    connect(m_button, &QPushButton::clicked, analyse, &QAction::trigger);

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(fold);
    buttons->addStretch();
    buttons->addWidget(m_button);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(12, 2, 12, 10);
    column->addWidget(m_presets);
    column->addLayout(buttons);
    column->addWidget(m_form);
    setWidget(content);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    connect(&workspace.analyser, &Analyser::settingsChanged, this, &AnalysisPanel::showState);
    connect(&workspace.analyser.worker(), &Worker::busyChanged, this, &AnalysisPanel::showState);
    connect(&workspace.focus, &Focus::stepChanged, this, &AnalysisPanel::showState);
    showState();
}

QSize AnalysisPanel::sizeHint() const
{
    return widget()->sizeHint();
}

QSize AnalysisPanel::minimumSizeHint() const
{
    // On a low screen the settings scroll, and leave the other docks their room.
    constexpr int othersHeight = 550;
    return {260, std::min(sizeHint().height(), std::max(90, window()->height() - othersHeight))};
}

void AnalysisPanel::addPresets()
{
    m_presets->setObjectName("preset");
    m_presets->setAccessibleName(tr("Preset"));
    m_presets->setToolTip(
        tr("The default suits real recordings, and tells talkers apart. The second is quicker, and "
           "suits\n"
           "a few seconds of equally loud sounds. The last two reproduce published systems."));
    m_presets->setFocusPolicy(Qt::TabFocus);
    for (const Offer& offer : offers()) {
        m_presets->addItem(offer.name);
    }
}

void AnalysisPanel::fitHeight()
{
    m_form->layout()->activate();
    widget()->layout()->activate();
    setMaximumHeight(sizeHint().height());
    updateGeometry();
}

void AnalysisPanel::showState()
{
    const Session& session = m_workspace.session;
    Analyser& analyser = m_workspace.analyser;
    m_presets->setPlaceholderText(analyser.settings().components.stems.empty()
                                      ? tr("Your own settings")
                                      : tr("Stems from another separator"));
    const std::vector<Offer> all = offers();
    const auto found = std::ranges::find(all, analyser.settings(), &Offer::settings);
    m_presets->setCurrentIndex(found == all.end() ? -1 : static_cast<int>(found - all.begin()));
    if (m_form->isVisible()) {
        fitHeight();
    }
    const Step* step = m_workspace.focus.chosenStep();
    m_button->setText(step != nullptr ? tr("Apply") : tr("Analyse"));
    m_button->setEnabled(session.isWhole() && !analyser.worker().isBusy() &&
                         (step == nullptr || step->settings() != analyser.settings() ||
                          (!step->search && step->area().channels != analyser.channels())));
}

} // namespace stemma
