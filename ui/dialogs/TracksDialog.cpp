#include "ui/dialogs/TracksDialog.h"

#include "ui/controls/Controls.h"
#include "ui/session/Words.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QVBoxLayout>

namespace stemma {
namespace {

QString describe(const SoundTrack& track, int number)
{
    QStringList facts{QString::fromStdString(track.title).simplified(),
                      track.language == "und" ? QString() : QString::fromStdString(track.language),
                      Words::shape(track.rateHz, track.channels),
                      QString::fromStdString(track.codec).toUpper()};
    facts.removeAll(QString());
    return TracksDialog::tr("Track %1: %2").arg(QString::number(number), facts.join(", "));
}

} // namespace

TracksDialog::TracksDialog(const QString& fileName, const std::vector<SoundTrack>& tracks,
                           QWidget* parent)
    : QDialog(parent), m_list(new QListWidget)
{
    setWindowTitle(tr("Choose Sound Tracks"));
    m_list->setObjectName("tracks");
    m_list->setSpacing(3);
    for (const SoundTrack& track : tracks) {
        auto* item = new QListWidgetItem(describe(track, m_list->count() + 1), m_list);
        item->setCheckState(track.isUsual ? Qt::Checked : Qt::Unchecked);
    }
    QLabel* note = quietLabel({});
    note->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    const auto check = [=, this] {
        std::set<std::pair<int, int>> shapes;
        for (const int number : chosen()) {
            shapes.emplace(tracks[number - 1].rateHz, tracks[number - 1].channels);
        }
        note->setText(
            shapes.size() > 1
                ? tr("Tracks that are opened together need the same rate and number of channels.")
                : tr("The tracks lie side by side as channels. A cleaned copy of the video keeps "
                     "the others as they are."));
        buttons->button(QDialogButtonBox::Open)->setEnabled(shapes.size() == 1);
    };
    connect(m_list, &QListWidget::itemChanged, this, check);
    check();

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(18, 18, 18, 14);
    column->setSpacing(10);
    column->addWidget(plainLabel(tr("Which sound of %1 do you want to work on?").arg(fileName)));
    column->addWidget(m_list);
    column->addWidget(note);
    column->addWidget(buttons);
    resize(480, 280);
}

std::vector<int> TracksDialog::chosen() const
{
    std::vector<int> numbers;
    for (int row = 0; row < m_list->count(); ++row) {
        if (m_list->item(row)->checkState() == Qt::Checked) {
            numbers.push_back(row + 1);
        }
    }
    return numbers;
}

} // namespace stemma
