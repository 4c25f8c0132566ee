#pragma once

#include "ui/session/Workspace.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;

namespace stemma {

/// Asks what to export and where, and starts the job.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(Workspace& workspace, QWidget* parent);

    void accept() override;

private:
    enum class Content { Stems, Remix, AllButOne, IdealBinary, IdealRatio };

    void addSources();
    void addFolder();
    Content content() const;
    bool isIdeal() const
    {
        return content() == Content::IdealBinary || content() == Content::IdealRatio;
    }
    std::vector<Output> outputs() const;
    std::vector<std::string> names() const;
    ExportOptions options() const;
    void preview();

    Workspace& m_workspace;
    /// As it was when the dialog opened; an analysis may finish meanwhile.
    const Document m_document;
    const Performance m_heard;
    QFormLayout* m_form;
    QComboBox* m_content;
    QListWidget* m_stems;
    QComboBox* m_leftOut;
    QComboBox* m_format;
    QCheckBox* m_onlySelection;
    QLineEdit* m_folder;
    QLabel* m_summary;
    QPushButton* m_export = nullptr;
};

} // namespace stemma
