#pragma once

#include "core/document/Source.h"

#include <QColor>
#include <QIcon>
#include <QObject>

class QDBusVariant;

namespace stemma {

enum class Verdict;

struct Colours {
    bool dark;
    QColor window; ///< Between the panels.
    QColor panel;
    QColor control;
    QColor border;
    QColor text;
    QColor quietText;
    QColor accent;
    QColor warning;
    QColor error;
};

/// The application's colours, light or dark. The choice is remembered.
class Theme : public QObject {
    Q_OBJECT

public:
    enum class Choice { System, Light, Dark };

    /// The first call styles the application.
    static Theme& instance();
    static const Colours& colours() { return instance().m_colours; }

    Choice choice() const { return m_choice; }
    void choose(Choice choice);

    /// One of resources/icons, in the colour of text.
    static QIcon icon(const QString& name);

    /// For black backgrounds, such as the spectrogram's.
    static QColor colourOf(const Source& source);
    static QColor colourOfVerdict(Verdict verdict);
    static QIcon swatchOf(const Source& source);
    /// For each of OverlayShares's parts.
    static constexpr std::array<QRgb, 4> overlayColours{0xFF70757D, 0xFFFF7043, 0xFFF0E442,
                                                        0xFF3FA7F5};
    /// The same hue, strong enough for a line on a panel.
    static QColor onPanel(const QColor& colour);
    /// Black or white, whichever reads on this colour.
    static QColor textOn(const QColor& colour);

signals:
    void changed();

private slots:
    void followPortal(const QString& group, const QString& key, const QDBusVariant& value);

private:
    Theme();
    void watchSystem();
    void apply();

    Choice m_choice;
    bool m_systemIsDark;
    Colours m_colours{};
};

inline QColor withAlpha(QColor colour, int alpha)
{
    colour.setAlpha(alpha);
    return colour;
}

} // namespace stemma
