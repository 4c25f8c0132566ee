#include "ui/steps/SettingsForm.h"

#include "core/methods/points/Segmentation.h"
#include "ui/controls/Controls.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

namespace stemma {

SettingsForm::SettingsForm(Workspace& workspace)
    : m_workspace(workspace), m_form(new QFormLayout(this))
{
    m_form->setContentsMargins(0, 4, 0, 0);
    m_form->setVerticalSpacing(5);
    addSpectralRows();
    addTreeRows();
    addComponentRows();
    addChannels();
}

void SettingsForm::addSpectralRows()
{
    addSpinBox(
        "clusters", tr("Clusters"),
        tr("The number of sounds, if you know it. That separates better than moving the cut"),
        {0, mostClusters},
        [](const Settings& settings) { return settings.cut.sources.value_or(0); },
        [](Settings& settings, int value) {
            settings.cut = {value > 0 ? std::optional(value) : std::nullopt, std::nullopt};
        })
        ->setSpecialValueText(tr("Automatic"));
    addChoice<bool>("pointMasks", tr("Masks"),
                    tr("Soft masks share a doubtful point between two sounds, which usually "
                       "separates better"),
                    {tr("Binary"), tr("Soft")}, [](Settings& settings) -> auto& {
                        return settings.components.points.softMasks;
                    });
    showOnlyIf({"clusters", "pointMasks"}, [](const Settings& settings) {
        return settings.components.method == Method::Spectral;
    });
}

void SettingsForm::addTreeRows()
{
    addChoice<Distance>(
        "distance", tr("Distance"),
        tr("What makes two parts belong together: all the cues that Stemma has learned,\n"
           "only their timbre, or only when they sound"),
        {tr("Learned"), tr("Timbre (MFCC cosine)"), tr("Timing (activation)")},
        [](Settings& settings) -> auto& { return settings.tree.distance; });
    addChoice<Linkage>("linkage", tr("Linkage"),
                       tr("How branches join. Weighted Ward keeps faint, odd parts from becoming "
                          "sources of their own"),
                       {tr("Weighted Ward"), tr("Average"), tr("Complete")},
                       [](Settings& settings) -> auto& { return settings.tree.linkage; });
}

void SettingsForm::addComponentRows()
{
    addNumber("components", tr("Parts"),
              tr("The components that the sound is taken into. More give finer control over a busy "
                 "recording, and take longer"),
              componentLimits,
              [](Settings& settings) -> auto& { return settings.components.count; });
    addWindow();
    addNumber("iterations", tr("Iterations"),
              tr("More fit the recording more closely, which does not always separate it better"),
              iterationLimits,
              [](Settings& settings) -> auto& { return settings.components.iterations; });
    addChoice<Solver>("solver", tr("Solver"),
                      tr("Accelerated reaches the same fit in about a quarter of the iterations"),
                      {tr("Plain"), tr("Accelerated")},
                      [](Settings& settings) -> auto& { return settings.components.solver; });
    addNumber("seed", tr("Seed"),
              tr("The random start. If two sounds will not come apart, another may do it"),
              seedLimits, [](Settings& settings) -> auto& { return settings.components.seed; });
    showOnlyIf({"iterations", "solver"},
               [](const Settings& settings) { return settings.components.usesNmf(); });
}

void SettingsForm::addWindow()
{
    auto* box = new QComboBox;
    connect(box, &QComboBox::activated, this, [this, box] {
        change([&](Settings& settings) {
            settings.components.windowSeconds =
                box->currentData().toDouble() / m_workspace.session.recording().rateHz();
            settings.components.windowSamples.reset();
            settings.components.hopSamples.reset();
        });
    });
    follow([this, box](const Settings& settings) {
        box->clear();
        const int rateHz =
            m_workspace.session.isOpen() ? m_workspace.session.recording().rateHz() : 48000;
        const int chosen = settings.components.windowAt(rateHz);
        std::set<int> sizes{chosen};
        for (int halfOctave = 0; halfOctave < 16; ++halfOctave) {
            sizes.insert(FrameGrid::windowNear(0.0014 * std::exp2(halfOctave / 2.0), rateHz));
        }
        for (const int size : sizes) {
            box->addItem(tr("%L1 ms (%2)")
                             .arg(1000.0 * size / rateHz, 0, 'f', 100 * size < rateHz ? 1 : 0)
                             .arg(size),
                         size);
        }
        box->setCurrentIndex(box->findData(chosen));
    });
    addRow("window", tr("Window"),
           tr("A long window tells close pitches apart; a short one keeps clicks and chirps sharp"),
           box);
}

void SettingsForm::addChannels()
{
    auto* button = withRole(new QPushButton, "field");
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this,
            [menu, &session = m_workspace.session, &analyser = m_workspace.analyser] {
                menu->clear();
                for (const int channel : Area::wholeOf(session.recording()).channels) {
                    const bool chosen = std::ranges::contains(analyser.channels(), channel);
                    QAction* action = menu->addAction(
                        tr("Channel %1").arg(channel + 1), &analyser, [&analyser, channel] {
                            std::vector<int> channels;
                            std::ranges::set_symmetric_difference(analyser.channels(),
                                                                  std::array{channel},
                                                                  std::back_inserter(channels));
                            analyser.setChannels(channels);
                        });
                    action->setCheckable(true);
                    action->setChecked(chosen);
                    action->setEnabled(!chosen || analyser.channels().size() > 1);
                }
            });
    addRow("channels", tr("Channels"),
           tr("The channels to separate. The others stay untouched, in the rest"), button);
    follow([this, button, &session = m_workspace.session,
            &analyser = m_workspace.analyser](const Settings&) {
        QStringList numbers;
        for (const int channel : analyser.channels()) {
            numbers << QString::number(channel + 1);
        }
        const int all = session.isOpen() ? session.recording().channels() : 0;
        button->setText(numbers.size() == all ? tr("All") : numbers.join(", "));
        m_form->setRowVisible(button, all > 1);
    });
}

QSpinBox* SettingsForm::addSpinBox(const char* name, const QString& label, const QString& tip,
                                   Limits limits, const std::function<int(Settings)>& get,
                                   const std::function<void(Settings&, int)>& set)
{
    auto* box = new QSpinBox;
    box->setRange(limits.lowest, limits.highest);
    typeThenReturnFocus(box);
    // As it is typed, so that the button never runs with the number before.
    box->setKeyboardTracking(true);
    connect(box, &QSpinBox::valueChanged, this,
            [this, set](int value) { change([&](Settings& settings) { set(settings, value); }); });
    follow([box, get](const Settings& settings) {
        if (box->value() != get(settings)) {
            const QSignalBlocker quiet(box);
            box->setValue(get(settings));
        }
    });
    addRow(name, label, tip, box);
    return box;
}

void SettingsForm::addNumber(const char* name, const QString& label, const QString& tip,
                             Limits limits, const Access<int>& access)
{
    addSpinBox(
        name, label, tip, limits, [access](Settings settings) { return access(settings); },
        [access](Settings& settings, int value) { access(settings) = value; });
}

template <typename Enum>
void SettingsForm::addChoice(const char* name, const QString& label, const QString& tip,
                             const QStringList& choices, const Access<Enum>& access)
{
    auto* box = new QComboBox;
    box->addItems(choices);
    connect(box, &QComboBox::activated, this, [this, access](int index) {
        change([&](Settings& settings) { access(settings) = static_cast<Enum>(index); });
    });
    follow([box, access](Settings settings) {
        box->setCurrentIndex(static_cast<int>(access(settings)));
    });
    addRow(name, label, tip, box);
}

void SettingsForm::addRow(const char* name, const QString& label, const QString& tip,
                          QWidget* control)
{
    control->setObjectName(name);
    control->setToolTip(tip);
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QLabel* text = quietLabel(label);
    text->setToolTip(tip);
    text->setBuddy(control);
    m_form->addRow(text, control);
}

void SettingsForm::showOnlyIf(const QStringList& names,
                              const std::function<bool(const Settings&)>& applies)
{
    follow([this, names, applies](const Settings& settings) {
        for (const QString& name : names) {
            m_form->setRowVisible(findChild<QWidget*>(name), applies(settings));
        }
    });
}

void SettingsForm::follow(const std::function<void(Settings)>& show)
{
    const Analyser& analyser = m_workspace.analyser;
    connect(&analyser, &Analyser::settingsChanged, this,
            [show, &analyser] { show(analyser.settings()); });
    show(analyser.settings());
}

void SettingsForm::change(const std::function<void(Settings&)>& edit)
{
    Settings settings = m_workspace.analyser.settings();
    edit(settings);
    const bool otherTree = settings.tree != m_workspace.analyser.settings().tree;
    m_workspace.analyser.setSettings(settings);
    const Layer* layer = m_workspace.focus.layer();
    if (otherTree && layer != nullptr &&
        layer->region->analysis->settings.givesSameComponents(settings)) {
        emit treeSettingsEdited();
    }
}

} // namespace stemma
