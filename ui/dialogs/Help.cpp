#include "ui/dialogs/Help.h"

#include <QDialogButtonBox>
#include <QMainWindow>
#include <QMenuBar>
#include <QMessageBox>
#include <QTextBrowser>
#include <QVBoxLayout>

namespace stemma {
namespace {

QString heading(const QString& text)
{
    return QString("<tr><td colspan=2><br><b>%1</b></td></tr>").arg(text.toHtmlEscaped());
}

QString row(const QString& input, const QString& effect)
{
    return QString("<tr><td width=190>%1</td><td>%2</td></tr>")
        .arg(input.toHtmlEscaped(), effect.toHtmlEscaped());
}

QString rowsOf(const QMenu& menu, const QString& prefix)
{
    QString rows;
    for (const QAction* action : menu.actions()) {
        const QString name = action->data().isValid() ? action->data().toString() : action->text();
        const QString text = prefix + QString(name).remove('&').remove(u'…');
        if (const QMenu* submenu = QMenu::menuInAction(action)) {
            rows += rowsOf(*submenu, text + " ");
        } else if (!action->shortcut().isEmpty()) {
            rows += row(action->shortcut().toString(QKeySequence::NativeText), text);
        }
    }
    return rows;
}

} // namespace

void Help::showKeys(QMainWindow& window)
{
    QString rows =
        heading(tr("Mouse in the spectrogram")) +
        row(tr("Click"), tr("Go there, and select the branch that owns that sound")) +
        row(tr("Alt+click"), tr("Select the single part that owns it")) +
        row(tr("Drag"), tr("Select a time range, a box, or a shape")) +
        row(tr("Shift+click an action"), tr("Take exactly what is selected")) +
        row(tr("Shift+drag a hint"), tr("Say that a sound is not the selected source's")) +
        row(tr("Wheel, Ctrl+wheel"), tr("Zoom in time, or in frequency")) +
        row(tr("Middle drag, Shift+wheel"), tr("Move the view")) +
        heading(tr("Mouse on a source")) + row(tr("Click its gain"), tr("Type a gain")) +
        row(tr("Drag"), tr("Hand it to another program, as a file")) +
        heading(tr("Mouse in the tree")) +
        row(tr("Click, Ctrl+click"), tr("Select one branch, or several")) +
        row(tr("Double-click"), tr("Hear a branch alone")) +
        row(tr("Drag"), tr("Move the cut, or put a branch into a source")) +
        row(tr("Wheel"), tr("Zoom"));
    for (const QAction* title : window.menuBar()->actions()) {
        rows += heading(title->iconText()) + rowsOf(*QMenu::menuInAction(title), {});
    }
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Keys and Mouse"));
    auto* text = new QTextBrowser;
    text->setHtml("<table cellspacing=3>" + rows + "</table>");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(text);
    column->addWidget(buttons);
    dialog->resize(620, 600);
    dialog->show();
}

void Help::showAbout(QMainWindow& window)
{
    QMessageBox::about(
        &window, tr("About Stemma"),
        tr("<h3>Stemma %1</h3><p>Splits one recording into its sounds.</p>"
           "<p>Free software under the GNU General Public License, version 3 or later.</p>")
            .arg(QCoreApplication::applicationVersion()));
}

} // namespace stemma
