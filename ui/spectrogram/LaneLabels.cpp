#include "ui/spectrogram/LaneLabels.h"

#include "ui/session/Words.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace stemma {

LaneLabels::LaneLabels(Workspace& workspace, QWidget& plot) : m_workspace(workspace), m_plot(plot)
{
    connect(&workspace.session, &Session::opened, this,
            [this] { qDeleteAll(std::exchange(m_labels, {})); });
}

void LaneLabels::place(QPoint corner, int pitch)
{
    const int lanes = m_workspace.view.lanes();
    while (lanes > 1 && m_labels.size() < lanes) {
        m_labels.append(labelOf(static_cast<int>(m_labels.size())));
    }
    for (int lane = 0; QWidget* label : std::as_const(m_labels)) {
        label->move(corner + QPoint(5, 5 + lane++ * pitch));
        label->setVisible(lanes > 1);
    }
}

QWidget* LaneLabels::labelOf(int channel)
{
    Analyser& analyser = m_workspace.analyser;
    Focus& focus = m_workspace.focus;
    auto* label = new QWidget(&m_plot);
    label->setCursor(Qt::ArrowCursor);
    auto* row = new QHBoxLayout(label);
    row->setContentsMargins({});
    row->setSpacing(2);
    const auto add = [&](const QString& name, const QString& text, const QString& tip) {
        auto* button = new QToolButton;
        button->setObjectName(name + QString::number(channel + 1));
        button->setProperty("role", name);
        button->setText(Words::literal(text));
        button->setToolTip(tip);
        button->setCheckable(true);
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
        return button;
    };
    QToolButton* name = add(
        "lane",
        label->fontMetrics().elidedText(Words::channel(m_workspace.session.recording(), channel),
                                        Qt::ElideRight, 160),
        tr("Click to leave this channel out of the steps that you make, or to take it in again"));
    QToolButton* solo = add("laneSolo", tr("S", "solo"), tr("Solo: hear only this channel"));
    const auto show = [=, &analyser, &focus] {
        name->setChecked(std::ranges::contains(analyser.channels(), channel));
        // A style sheet cannot change a button's font with its state.
        QFont font = name->font();
        font.setStrikeOut(!name->isChecked());
        name->setFont(font);
        solo->setChecked(focus.soloedChannels().contains(channel));
    };
    connect(name, &QToolButton::clicked, label,
            [&analyser, channel] { analyser.toggleChannel(channel); });
    connect(solo, &QToolButton::clicked, label,
            [&focus, channel] { focus.toggleChannelSolo(channel); });
    connect(&analyser, &Analyser::settingsChanged, label, show);
    connect(&focus, &Focus::hearingChanged, label, show);
    show();
    label->adjustSize();
    return label;
}

} // namespace stemma
