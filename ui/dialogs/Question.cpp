#include "ui/dialogs/Question.h"

#include <QMessageBox>
#include <QPushButton>

namespace stemma {

Answer ask(QWidget& parent, const QString& question, const QString& detail, const QString& yes,
           const QString& no, Answer usual)
{
    // One text, because the informative one would take a file name's angle brackets for markup.
    QMessageBox box(QMessageBox::NoIcon, "Stemma", question + "\n\n" + detail, QMessageBox::Cancel,
                    &parent);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(box.addButton(yes, QMessageBox::AcceptRole));
    if (usual == Answer::Cancel) {
        box.setDefaultButton(QMessageBox::Cancel);
    }
    if (!no.isEmpty()) {
        box.addButton(no, QMessageBox::DestructiveRole);
    }
    box.exec();
    const QMessageBox::ButtonRole role = box.buttonRole(box.clickedButton());
    if (role == QMessageBox::AcceptRole) {
        return Answer::Yes;
    }
    return role == QMessageBox::DestructiveRole ? Answer::No : Answer::Cancel;
}

} // namespace stemma
