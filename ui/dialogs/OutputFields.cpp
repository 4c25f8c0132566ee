#include "ui/dialogs/OutputFields.h"

#include "ui/session/Words.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace stemma {

OutputFields::OutputFields(QFormLayout& form, const QString& folder)
    : QObject(&form), m_format(new QComboBox), m_folder(new QLineEdit(folder)),
      m_named(new QCheckBox(tr("Start each file's &name with the recording's")))
{
    m_format->setObjectName("format");
    for (const auto& [text, format] :
         {std::pair{tr("WAV, 32-bit float (exact)"), SampleFormat::Float},
          {tr("WAV, 24-bit"), SampleFormat::Pcm24},
          {tr("WAV, 16-bit"), SampleFormat::Pcm16},
          {tr("FLAC, 24-bit"), SampleFormat::Flac}}) {
        m_format->addItem(text, static_cast<int>(format));
    }
    form.addRow(tr("F&ormat"), m_format);

    m_folder->setObjectName("folder");
    m_folder->setAccessibleName(tr("Folder"));
    m_folder->setMinimumWidth(340);
    auto* browse = new QPushButton(tr("C&hoose…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString chosen = QFileDialog::getExistingDirectory(
            m_folder->window(), tr("Export To"), QFileInfo(typedFolder()).path());
        if (!chosen.isEmpty()) {
            setFolder(chosen);
        }
    });
    auto* line = new QHBoxLayout;
    line->addWidget(m_folder, 1);
    line->addWidget(browse);
    auto* label = new QLabel(tr("&Folder"));
    label->setBuddy(m_folder);
    form.addRow(label, line);
    m_named->setObjectName("named");
    form.addRow(QString(), m_named);

    connect(m_format, &QComboBox::currentIndexChanged, this, &OutputFields::changed);
    connect(m_named, &QCheckBox::toggled, this, &OutputFields::changed);
    connect(m_folder, &QLineEdit::textChanged, this, &OutputFields::changed);
}

QString OutputFields::typedFolder() const
{
    return m_folder->text();
}

void OutputFields::setFolder(const QString& folder)
{
    m_folder->setText(folder);
}

ExportOptions OutputFields::options(const QDir& base) const
{
    const QString typed = typedFolder();
    const QString folder =
        typed == "~" || typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed;
    return {.folder = toPath(base.absoluteFilePath(folder)),
            .format = static_cast<SampleFormat>(m_format->currentData().toInt()),
            .namedAfterRecording = m_named->isChecked()};
}

} // namespace stemma
