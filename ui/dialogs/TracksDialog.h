#pragma once

#include "core/io/audio/AudioReader.h"

#include <QDialog>

class QListWidget;

namespace stemma {

/// Asks which of a video's sound tracks to open.
class TracksDialog : public QDialog {
    Q_OBJECT

public:
    TracksDialog(const QString& fileName, const std::vector<SoundTrack>& tracks, QWidget* parent);

    /// From 1.
    std::vector<int> chosen() const;

private:
    QListWidget* m_list;
};

} // namespace stemma
