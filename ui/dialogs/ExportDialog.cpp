#include "ui/dialogs/ExportDialog.h"

#include "core/export/FileNames.h"
#include "ui/dialogs/Question.h"
#include "ui/panels/Controls.h"
#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>

namespace stemma {
namespace {

QString fewOf(const QStringList& names)
{
    constexpr int few = 4;
    return names.size() <= few
               ? names.join(", ")
               : ExportDialog::tr("%1 and %2 more")
                     .arg(names.first(few - 1).join(", "), QString::number(names.size() - few + 1));
}

} // namespace

ExportDialog::ExportDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent), m_workspace(workspace), m_document(workspace.session.document()),
      m_heard(workspace.focus.performance()), m_form(new QFormLayout(this)),
      m_content(new QComboBox), m_stems(new QListWidget), m_leftOut(new QComboBox),
      m_format(new QComboBox), m_onlySelection(new QCheckBox(tr("Only the selected &time"))),
      m_folder(new QLineEdit), m_summary(quietLabel({}))
{
    setWindowTitle(tr("Export Sound"));
    m_form->setSizeConstraint(QLayout::SetFixedSize);
    m_form->setContentsMargins(18, 18, 18, 14);
    m_form->setSpacing(10);
    m_content->setObjectName("content");
    m_content->addItems({tr("One file for each source"), tr("The mix, as you hear it"),
                         tr("Everything but one source")});
    if (!workspace.references.tracks().empty()) {
        m_content->addItems({tr("Ideal binary mask, for each reference"),
                             tr("Ideal ratio mask, for each reference")});
    }
    m_form->addRow(tr("&What"), m_content);
    addSources();

    m_format->setObjectName("format");
    for (const auto& [text, format] :
         {std::pair{tr("WAV, 32-bit float (exact)"), SampleFormat::Float},
          {tr("WAV, 24-bit"), SampleFormat::Pcm24},
          {tr("WAV, 16-bit"), SampleFormat::Pcm16},
          {tr("FLAC, 24-bit"), SampleFormat::Flac}}) {
        m_format->addItem(text, static_cast<int>(format));
    }
    m_form->addRow(tr("F&ormat"), m_format);
    m_form->addRow(QString(), m_onlySelection);
    m_form->setRowVisible(m_onlySelection, workspace.focus.area().has_value());
    addFolder();
    m_summary->setWordWrap(true);
    m_form->addRow(QString(), m_summary);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_export = buttons->addButton(tr("&Export"), QDialogButtonBox::AcceptRole);
    m_form->addRow(buttons);
    m_export->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    for (const QComboBox* choice : {m_content, m_leftOut, m_format}) {
        connect(choice, &QComboBox::currentIndexChanged, this, &ExportDialog::preview);
    }
    connect(m_stems, &QListWidget::itemChanged, this, &ExportDialog::preview);
    connect(m_folder, &QLineEdit::textChanged, this, &ExportDialog::preview);
    preview();
}

void ExportDialog::addSources()
{
    for (const Source& source : m_document.sources()) {
        if (!source.holdsSound()) {
            continue;
        }
        const QIcon swatch = Theme::swatchOf(source);
        auto* item = new QListWidgetItem(swatch, Words::name(source), m_stems);
        item->setData(Qt::UserRole, source.id);
        item->setCheckState(Qt::Checked);
        m_leftOut->addItem(swatch, Words::name(source), source.id);
        if (m_workspace.focus.sources().contains(source.id)) {
            m_leftOut->setCurrentIndex(m_leftOut->count() - 1);
        }
    }
    m_stems->setSpacing(2);
    m_stems->setFixedHeight(std::min(m_stems->count(), 7) * (m_stems->sizeHintForRow(0) + 4) + 8);
    m_form->addRow(tr("&Sources"), m_stems);
    m_form->addRow(tr("&Leave out"), m_leftOut);
}

void ExportDialog::addFolder()
{
    m_folder->setObjectName("folder");
    m_folder->setAccessibleName(tr("Folder"));
    m_folder->setMinimumWidth(340);
    m_folder->setText(m_workspace.session.outputBase() + tr(" stems"));
    auto* browse = new QPushButton(tr("C&hoose…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(
            this, tr("Export To"), QFileInfo(m_folder->text()).path());
        if (!folder.isEmpty()) {
            m_folder->setText(folder);
        }
    });
    auto* line = new QHBoxLayout;
    line->addWidget(m_folder, 1);
    line->addWidget(browse);
    auto* label = new QLabel(tr("&Folder"));
    label->setBuddy(m_folder);
    m_form->addRow(label, line);
}

ExportDialog::Content ExportDialog::content() const
{
    return static_cast<Content>(m_content->currentIndex());
}

std::vector<Output> ExportDialog::outputs() const
{
    if (content() == Content::Remix) {
        return {remixOutput(m_heard.gains)};
    }
    if (content() == Content::AllButOne) {
        return {outputWithout(m_document, {m_leftOut->currentData().toInt()})};
    }
    std::vector<Output> stems;
    for (int row = 0; row < m_stems->count(); ++row) {
        if (m_stems->item(row)->checkState() == Qt::Checked) {
            stems.push_back(stemOutput(m_document, m_stems->item(row)->data(Qt::UserRole).toInt()));
        }
    }
    return stems;
}

std::vector<std::string> ExportDialog::names() const
{
    return isIdeal() ? idealNames(m_workspace.references.tracks()) : namesOf(outputs());
}

ExportOptions ExportDialog::options() const
{
    // A relative folder means one beside the recording, and "~" what it does in a shell.
    const QString typed = m_folder->text();
    const QString folder =
        typed == "~" || typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed;
    ExportOptions options{
        toPath(QFileInfo(m_workspace.session.outputBase()).dir().absoluteFilePath(folder)),
        static_cast<SampleFormat>(m_format->currentData().toInt())};
    if (m_onlySelection->isChecked()) {
        options.range = m_workspace.focus.area()->samples;
    }
    return options;
}

void ExportDialog::preview()
{
    m_form->setRowVisible(m_stems, content() == Content::Stems);
    m_form->setRowVisible(m_leftOut, content() == Content::AllButOne);
    QStringList files;
    for (const auto& path : pathsFor(names(), {}, fileExtension(options().format))) {
        files << toText(path);
    }
    QString summary =
        files.isEmpty() ? tr("Tick at least one source.") : tr("Writes %1.").arg(fewOf(files));
    if (content() == Content::Stems && files.size() == m_stems->count()) {
        summary += " " + tr("They add up to the recording, whatever the gains and mutes.");
    }
    m_summary->setText(summary);
    m_export->setEnabled(!files.isEmpty() && !m_folder->text().isEmpty());
}

void ExportDialog::accept()
{
    ExportOptions chosen = options();
    QStringList existing;
    for (const auto& path : pathsFor(names(), chosen.folder, fileExtension(chosen.format))) {
        if (QFileInfo::exists(toText(path))) {
            existing << toText(path.filename());
        }
    }
    chosen.overwrite = !existing.isEmpty();
    if (chosen.overwrite && ask(*this, tr("Replace what is already in that folder?"),
                                fewOf(existing), tr("&Replace")) != Answer::Yes) {
        return;
    }
    if (isIdeal()) {
        const IdealMask kind =
            content() == Content::IdealBinary ? IdealMask::Binary : IdealMask::Ratio;
        m_workspace.saver.exportSound(
            [=, mixture = m_document.recording(), tracks = m_workspace.references.tracks(),
             grid = m_workspace.references.grid()](const Progress& progress) {
                return exportTracks(idealTracks(mixture, tracks, grid, kind), idealNames(tracks),
                                    *mixture, chosen, progress);
            });
    } else {
        m_workspace.saver.exportSound(
            [chosen, document = content() == Content::Remix ? m_heard.document : m_document,
             files = outputs()](const Progress& progress) {
                return exportOutputs(document, files, chosen, progress);
            });
    }
    QDialog::accept();
}

} // namespace stemma
