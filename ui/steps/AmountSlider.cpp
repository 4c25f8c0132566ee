#include "ui/steps/AmountSlider.h"

#include "core/methods/pointing/PointedDecomposition.h"
#include "ui/controls/Controls.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>

namespace stemma {
namespace {

constexpr int notchesEachWay = 14;
constexpr float amountPerNotch = FoundShares::widestAmount / notchesEachWay;

} // namespace

AmountSlider::AmountSlider(Workspace& workspace)
    : m_workspace(workspace), m_slider(new QSlider(Qt::Horizontal))
{
    m_slider->setObjectName("amount");
    m_slider->setAccessibleName(tr("How much the search takes"));
    m_slider->setRange(-notchesEachWay, notchesEachWay);
    m_slider->setPageStep(2);
    m_slider->setFocusPolicy(Qt::TabFocus);
    setToolTip(tr("More finds fainter turns of the sound, and less leaves more of all else."));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 12, 2);
    row->addWidget(quietLabel(tr("Take less")));
    row->addWidget(m_slider, 1);
    row->addWidget(quietLabel(tr("more")));

    connect(m_slider, &QSlider::sliderPressed, this,
            [this] { m_gesture = m_workspace.session.newGesture(); });
    connect(m_slider, &QSlider::valueChanged, this, [this](int notch) {
        m_workspace.edits.setAmount(static_cast<float>(notch) * amountPerNotch,
                                    m_slider->isSliderDown() ? m_gesture : History::noGesture);
    });
    connect(&workspace.session, &Session::documentChanged, this, &AmountSlider::showAmount);
    connect(&workspace.focus, &Focus::stepChanged, this, &AmountSlider::showAmount);
    hide();
}

void AmountSlider::showAmount()
{
    const std::optional<float> amount = m_workspace.edits.amount();
    const QSignalBlocker quiet(m_slider);
    m_slider->setValue(qRound(amount.value_or(0) / amountPerNotch));
    setVisible(amount.has_value());
}

} // namespace stemma
