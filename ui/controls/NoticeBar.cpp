#include "ui/controls/NoticeBar.h"

#include "ui/controls/Controls.h"
#include "ui/style/Theme.h"

#include <QAccessible>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>

#include <array>

namespace stemma {

NoticeBar::NoticeBar() : m_text(plainLabel({})), m_action(withRole(new QPushButton, "link"))
{
    withRole(this, "notice");
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setFocusPolicy(Qt::NoFocus);
    // A long path has nowhere to wrap, and must not widen the window.
    m_text->setMinimumWidth(1);
    m_action->setObjectName("noticeAction");
    m_action->setFocusPolicy(Qt::TabFocus);
    auto* close = new QToolButton;
    close->setAccessibleName(tr("Close this message"));
    close->setFocusPolicy(Qt::TabFocus);
    const auto loadIcon = [close] { close->setIcon(Theme::icon("close")); };
    connect(&Theme::instance(), &Theme::changed, this, loadIcon);
    loadIcon();

    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(12, 3, 4, 3);
    line->addWidget(m_text, 1);
    line->addWidget(m_action);
    line->addWidget(close);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_action, &QPushButton::clicked, this, [this] {
        hide();
        // A copy, since the action may bring another notice.
        Notice(m_notice).action();
    });
    // Causes are of all kinds, and some give no signal when they go.
    m_check.setInterval(200);
    connect(&m_check, &QTimer::timeout, this, [this] {
        // Hiding moves the plots, which must not happen in a drag.
        if (isHidden() || (!m_notice.holds() && QGuiApplication::mouseButtons() == Qt::NoButton)) {
            m_check.stop();
            hide();
        }
    });
    hide();
}

void NoticeBar::announce(const Notice& notice)
{
    static constexpr std::array kinds{"hint", "warning", "error"};
    m_notice = notice;
    notice.holds ? m_check.start() : m_check.stop();
    m_text->setText(notice.text);
    m_action->setText(notice.actionText);
    m_action->setVisible(!notice.actionText.isEmpty());
    setProperty("kind", kinds.at(static_cast<std::size_t>(notice.kind)));
    style()->unpolish(this);
    style()->polish(this);
    show();
    QAccessibleEvent alert(m_text, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void NoticeBar::advise(const Notice& notice)
{
    if (isHidden() || m_notice.kind == Notice::Kind::Hint) {
        announce(notice);
    }
}

} // namespace stemma
