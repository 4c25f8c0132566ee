#include "ui/steps/SettingsForm.h"

#include "ui/controls/Controls.h"
#include "ui/session/Words.h"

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
    for (const Setting& setting : settingTable()) {
        if (setting.label == nullptr) {
            continue;
        }
        QWidget* control = setting.key == std::string_view("window") ? windowBox()
                           : setting.choices.empty()                 ? numberBox(setting)
                                                                     : choiceBox(setting);
        addRow(setting.key + QString("Setting"), tr(setting.label), tr(setting.help), control);
        follow([this, control, applies = setting.applies](const Settings& settings) {
            m_form->setRowVisible(control, applies == nullptr || applies(settings));
        });
    }
    addChannels();
}

QWidget* SettingsForm::windowBox()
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
    return box;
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
                        Words::literal(Words::channel(session.recording(), channel)), &analyser,
                        [&analyser, channel] { analyser.toggleChannel(channel); });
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

QWidget* SettingsForm::numberBox(const Setting& setting)
{
    // One step under the lowest stands for no value.
    const int none = static_cast<int>(setting.lowest) - 1;
    auto* box = new QSpinBox;
    box->setRange(setting.defaultValue() ? none + 1 : none, static_cast<int>(setting.highest));
    box->setSpecialValueText(setting.defaultValue() ? "" : tr("Automatic"));
    typeThenReturnFocus(box);
    // As it is typed, so that the button never runs with the number before.
    box->setKeyboardTracking(true);
    connect(box, &QSpinBox::valueChanged, this, [this, none, set = setting.field.set](int value) {
        change(
            [&](Settings& settings) { set(settings, value == none ? Setting::Value() : value); });
    });
    follow([box, none, get = setting.field.get](const Settings& settings) {
        if (const auto value = static_cast<int>(get(settings).value_or(none));
            box->value() != value) {
            const QSignalBlocker quiet(box);
            box->setValue(value);
        }
    });
    return box;
}

QWidget* SettingsForm::choiceBox(const Setting& setting)
{
    auto* box = new QComboBox;
    for (const Setting::Choice& choice : setting.choices) {
        box->addItem(tr(choice.label));
    }
    connect(box, &QComboBox::activated, this, [this, set = setting.field.set](int index) {
        change([&](Settings& settings) { set(settings, index); });
    });
    follow([box, get = setting.field.get](const Settings& settings) {
        box->setCurrentIndex(static_cast<int>(*get(settings)));
    });
    return box;
}

void SettingsForm::addRow(const QString& name, const QString& label, const QString& tip,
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
    const Step* step = m_workspace.focus.step();
    if (otherTree && step != nullptr && giveSameComponents(step->settings(), settings)) {
        emit treeSettingsEdited();
    }
}

} // namespace stemma
