#include "ui/dialogs/ExportDialog.h"

#include "core/io/files/FileNames.h"
#include "core/output/export/Order.h"
#include "ui/controls/Controls.h"
#include "ui/dialogs/OutputFields.h"
#include "ui/dialogs/Question.h"
#include "ui/session/Words.h"
#include "ui/style/Theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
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
      m_heard(workspace.focus.heardMix()), m_selection(workspace.focus.area()),
      m_form(new QFormLayout(this)), m_content(new QComboBox), m_stems(new QListWidget),
      m_leftOut(new QComboBox), m_onlySelection(new QCheckBox(tr("Only the selected &time"))),
      m_length(new QDoubleSpinBox), m_summary(quietLabel({}))
{
    setWindowTitle(tr("Export Sound"));
    m_form->setSizeConstraint(QLayout::SetFixedSize);
    m_form->setContentsMargins(18, 18, 18, 14);
    m_form->setSpacing(10);
    m_content->setObjectName("content");
    m_content->addItems({tr("One file for each source"), tr("What you hear"),
                         tr("Everything but one source"),
                         tr("Tables of events, for Audacity and Raven"),
                         tr("Tables of events, and a clip of each"), tr("Room tone")});
    if (!workspace.references.tracks().empty()) {
        m_content->addItems({tr("Ideal binary mask, for each reference"),
                             tr("Ideal ratio mask, for each reference")});
    }
    m_form->addRow(tr("&What"), m_content);
    addSources();

    m_length->setObjectName("length");
    m_length->setDecimals(1);
    m_length->setRange(0.1, longestRoomToneSeconds);
    m_length->setValue(30);
    m_length->setSuffix(tr(" s"));
    m_form->addRow(tr("Len&gth"), m_length);
    m_form->addRow(QString(), m_onlySelection);
    m_form->setRowVisible(m_onlySelection, m_selection.has_value());
    m_output = new OutputFields(*m_form, workspace.session.outputBase() + tr(" stems"));

    m_summary->setWordWrap(true);
    m_form->addRow(QString(), m_summary);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_export = buttons->addButton(tr("&Export"), QDialogButtonBox::AcceptRole);
    m_form->addRow(buttons);
    m_export->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    for (const QComboBox* choice : {m_content, m_leftOut}) {
        connect(choice, &QComboBox::currentIndexChanged, this, &ExportDialog::preview);
    }
    connect(m_stems, &QListWidget::itemChanged, this, &ExportDialog::preview);
    connect(m_output, &OutputFields::changed, this, &ExportDialog::preview);
    preview();
}

void ExportDialog::addSources()
{
    for (const Source& source : m_document.sources()) {
        if (!source.holdsSound() && source.style.name.empty()) {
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

ExportDialog::Content ExportDialog::content() const
{
    return static_cast<Content>(m_content->currentIndex());
}

std::vector<Output> ExportDialog::outputs() const
{
    if (content() == Content::Remix) {
        return {remixOutput(m_heard.gains)};
    }
    if (content() == Content::RoomTone) {
        return {{roomToneName, remixGains(m_document)}};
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

std::vector<std::filesystem::path> ExportDialog::paths() const
{
    const ExportOptions chosen = options();
    if (isEvents()) {
        std::vector<std::string> names(eventTableNames.begin(), eventTableNames.end());
        if (content() == Content::TablesAndClips) {
            names.emplace_back(clipFolderName);
        }
        return pathsFor(names, chosen.folder, "");
    }
    return pathsOf(isIdeal() ? idealNames(m_workspace.references.tracks()) : namesOf(outputs()),
                   *m_document.recording(), chosen);
}

QString ExportDialog::remixInWords() const
{
    const Focus& focus = m_workspace.focus;
    if (focus.isAuditioning()) {
        return tr("It holds the ideal stem that you are hearing.");
    }
    if (focus.listening() == Listening::Selection ||
        focus.listening() == Listening::AllButSelection) {
        return focus.listening() == Listening::Selection
                   ? tr("It holds only the selection.")
                   : tr("It holds everything but the selection.");
    }
    if (focus.listening() == Listening::Removed) {
        return tr("It holds what the result lacks.");
    }
    QStringList heard;
    for (std::size_t index = 0; index < m_heard.gains.size(); ++index) {
        if (m_heard.gains[index] > 0) {
            heard << Words::name(m_heard.document.sources()[index]);
        }
    }
    return heard.isEmpty() ? tr("It is silent.") : tr("It holds %1.").arg(fewOf(heard));
}

ExportOptions ExportDialog::options() const
{
    ExportOptions options = m_output->options(QFileInfo(m_workspace.session.outputBase()).dir());
    if (m_onlySelection->isChecked()) {
        options.range = m_selection->samples;
    }
    return options;
}

void ExportDialog::preview()
{
    m_form->setRowVisible(m_stems, content() == Content::Stems || isEvents());
    m_form->setRowVisible(m_leftOut, content() == Content::AllButOne);
    m_form->setRowVisible(m_length, content() == Content::RoomTone);
    m_onlySelection->setText(content() == Content::RoomTone ? tr("Take it from the selected &time")
                                                            : tr("Only the selected &time"));
    QStringList files;
    for (const auto& path : paths()) {
        files << toText(path.filename());
    }
    QString summary =
        files.isEmpty() ? tr("Tick at least one source.") : tr("Writes %1.").arg(fewOf(files));
    if (content() == Content::Stems && files.size() == m_stems->count()) {
        summary += " " + tr("They add up to the recording, whatever the gains and mutes.");
    }
    if (content() == Content::Remix) {
        summary += " " + remixInWords();
    } else if (content() == Content::RoomTone) {
        summary += " " + tr("It sounds like the pauses of the result, and never repeats.");
    } else if (isEvents()) {
        summary +=
            " " +
            tr("They list the events that score at least %L1.").arg(m_workspace.events.threshold());
    }
    m_summary->setText(summary);
    m_export->setEnabled(!files.isEmpty() && !(isEvents() && outputs().empty()) &&
                         !m_output->typedFolder().isEmpty());
}

void ExportDialog::accept()
{
    ExportOptions chosen = options();
    QStringList existing;
    for (const auto& path : paths()) {
        if (QFileInfo::exists(toText(path))) {
            existing << toText(path.filename());
        }
    }
    chosen.overwrite = !existing.isEmpty();
    QString losses = fewOf(existing);
    if (chosen.overwrite && content() == Content::Stems) {
        QStringList stale;
        for (const auto& path : staleStems(m_document, outputs(), chosen)) {
            stale << toText(path.filename());
        }
        if (!stale.isEmpty()) {
            losses += "\n\n" +
                      tr("These stems of an earlier export will be removed: %1").arg(fewOf(stale));
        }
    }
    if (chosen.overwrite && ask(*this, tr("Replace what is already in that folder?"), losses,
                                tr("&Replace")) != Answer::Yes) {
        return;
    }
    m_workspace.saver.exportSound(writer(chosen));
    QDialog::accept();
}

std::function<ExportResult(const Progress&)> ExportDialog::writer(const ExportOptions& chosen) const
{
    if (isEvents()) {
        Order order{chosen, false, true, content() == Content::TablesAndClips,
                    m_workspace.events.threshold()};
        if (std::ssize(outputs()) < m_stems->count()) {
            order.only = namesOf(outputs());
        }
        return [order, document = m_document](const Progress& progress) {
            std::vector<std::filesystem::path> written = fulfil(order, document, progress).paths;
            // A table first, since the notice names the first file's folder.
            std::ranges::reverse(written);
            return ExportResult{written};
        };
    }
    if (isIdeal()) {
        const IdealMask kind =
            content() == Content::IdealBinary ? IdealMask::Binary : IdealMask::Ratio;
        return [=, mixture = m_document.recording(), tracks = m_workspace.references.tracks(),
                grid = m_workspace.references.grid()](const Progress& progress) {
            return exportTracks(idealTracks(mixture, tracks, grid, kind), idealNames(tracks),
                                *mixture, chosen, progress);
        };
    }
    if (content() == Content::Remix) {
        return [chosen, heard = m_heard, names = namesOf(outputs())](const Progress& progress) {
            return exportTracks(heard.tracks(), names, *heard.document.recording(), chosen,
                                progress);
        };
    }
    if (content() == Content::RoomTone) {
        return std::bind_front(exportRoomTone, m_document, outputs().front().gains,
                               m_length->value(), chosen);
    }
    return std::bind_front(content() == Content::Stems ? exportStems : exportOutputs, m_document,
                           outputs(), chosen);
}

} // namespace stemma
