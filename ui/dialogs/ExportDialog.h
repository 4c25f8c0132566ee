#pragma once

#include "ui/session/Workspace.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QListWidget;

namespace stemma {

class OutputFields;

/// Asks what to export and where, and starts the job.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Workspace& workspace, QWidget* parent);

    void accept() override;

private:
    enum class Content {
        Stems,
        Remix,
        AllButOne,
        Tables,
        TablesAndClips,
        RoomTone,
        IdealBinary,
        IdealRatio
    };

    void addSources();

    Content content() const;
    bool isIdeal() const
    {
        return content() == Content::IdealBinary || content() == Content::IdealRatio;
    }
    bool isEvents() const
    {
        return content() == Content::Tables || content() == Content::TablesAndClips;
    }
    std::vector<Output> outputs() const;
    /// For clips, just their folder.
    std::vector<std::filesystem::path> paths() const;
    QString remixInWords() const;
    /// The job, for what is chosen now.
    std::function<ExportResult(const Progress&)> writer(const ExportOptions& chosen) const;
    ExportOptions options() const;
    void preview();

    Workspace& m_workspace;
    /// As they were when the dialog opened; an analysis or a reading may finish meanwhile.
    const Document m_document;
    const HeardMix m_heard;
    const std::optional<Area> m_selection;
    QFormLayout* m_form;
    QComboBox* m_content;
    QListWidget* m_stems;
    QComboBox* m_leftOut;
    QCheckBox* m_onlySelection;
    QDoubleSpinBox* m_length;
    OutputFields* m_output = nullptr;
    QLabel* m_summary;
    QPushButton* m_export = nullptr;
};

} // namespace stemma
