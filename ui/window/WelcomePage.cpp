#include "ui/window/WelcomePage.h"

#include "ui/controls/Commands.h"
#include "ui/controls/Controls.h"
#include "ui/dialogs/Choosers.h"
#include "ui/session/Words.h"
#include "ui/window/Files.h"

#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QSvgWidget>
#include <QVBoxLayout>

namespace stemma {

WelcomePage::WelcomePage(const Commands& commands, Files& files)
{
    withRole(this, "panel");
    auto* column = new QVBoxLayout(this);
    const auto add = [column](QWidget* widget) { column->addWidget(widget, 0, Qt::AlignHCenter); };
    column->addStretch(3);
    auto* logo = new QSvgWidget(":/icons/stemma.svg");
    logo->setFixedSize(88, 88);
    add(logo);
    column->addSpacing(10);
    add(withRole(plainLabel(tr("Split a recording into its sounds")), "headline"));
    add(quietLabel(tr("Drop a sound file or a video here. It never leaves your computer, and "
                      "is never changed.")));
    column->addSpacing(20);

    auto* open = withRole(new QPushButton(tr("Open a Recording…")), "primary");
    setFocusProxy(open);
    auto* demo = new QPushButton(tr("Try the Demo"));
    demo->setObjectName("tryDemo");
    demo->setToolTip(tr("A marimba, a bird and a shaker, all at once"));
    connect(open, &QPushButton::clicked, commands["open"], &QAction::trigger);
    connect(demo, &QPushButton::clicked, commands["demo"], &QAction::trigger);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(10);
    buttons->addStretch();
    for (QPushButton* button : {open, demo}) {
        button->setMinimumSize(170, 38);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    column->addLayout(buttons);

    const QStringList recent = Choosers::recent().mid(0, 5);
    if (!recent.isEmpty()) {
        column->addSpacing(26);
        add(quietLabel(tr("Recent")));
    }
    for (const QString& path : recent) {
        const QString name =
            fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 500);
        auto* link = withRole(new QPushButton(Words::literal(name)), "link");
        link->setToolTip("<p style='white-space:pre'>" + path.toHtmlEscaped());
        link->setCursor(Qt::PointingHandCursor);
        connect(link, &QPushButton::clicked, &files, [&files, path] { files.open(path); });
        add(link);
    }
    column->addStretch(4);
}

} // namespace stemma
