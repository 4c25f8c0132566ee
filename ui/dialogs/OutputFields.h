#pragma once

#include "core/output/export/Export.h"

#include <QDir>
#include <QObject>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace stemma {

/// The rows of a form that ask for a format and a folder.
class OutputFields : public QObject {
    Q_OBJECT

public:
    OutputFields(QFormLayout& form, const QString& folder);

    QString typedFolder() const;
    void setFolder(const QString& folder);
    /// A relative folder means one in `base`, and "~" what it does in a shell.
    ExportOptions options(const QDir& base) const;

signals:
    void changed();

private:
    QComboBox* m_format;
    QLineEdit* m_folder;
    QCheckBox* m_named;
};

} // namespace stemma
