#include "ui/style/Theme.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QFile>
#include <QPainter>
#include <QPalette>
#include <QSettings>
#include <QSvgRenderer>

#include <array>
#include <cmath>
#include <ranges>

namespace stemma {
namespace {

constexpr const char* choiceKey = "view/theme";
constexpr const char* appearanceGroup = "org.freedesktop.appearance";
constexpr const char* schemeKey = "color-scheme";

Colours coloursFor(bool dark)
{
    if (dark) {
        return {true,     0x121417, 0x1B1E23, 0x292D34, 0x383D46,
                0xE4E7EC, 0x98A0AC, 0x6EA8FE, 0xE8B04B, 0xF2777A};
    }
    return {false,    0xE9EBEF, 0xFFFFFF, 0xF1F3F6, 0xCDD2DA,
            0x1C2027, 0x5D6673, 0x1F62D0, 0xA86A00, 0xC42B31};
}

QPalette paletteOf(const Colours& colours)
{
    QPalette palette(colours.control, colours.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, withAlpha(colours.quietText, 140));
    }
    palette.setColor(QPalette::Base, colours.panel);
    palette.setColor(QPalette::AlternateBase, colours.control);
    palette.setColor(QPalette::ToolTipBase, colours.control);
    palette.setColor(QPalette::PlaceholderText, colours.quietText);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, Theme::textOn(colours.accent));
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

constexpr QRgb restColour = 0xB4BAC4;

/// Each further one is as far as can be from all before it, and bright enough for black.
QList<QColor> sourceColours()
{
    constexpr int most = 40;
    // After Okabe and Ito's set, which stays distinct with colour blindness, lightened for black.
    QList<QColor> colours{restColour, 0xF5A623, 0x56B4E9, 0x14C49A, 0xE58BC0,
                          0xF0E442,   0x6B7CFF, 0xF2602B, 0xB8E6F0, 0xA855D8};
    QList<QColor> offered;
    for (int hue = 0; hue < 360; hue += 10) {
        for (const int lightness : {95, 130, 170, 205}) {
            offered << QColor::fromHsl(hue, 150, lightness) << QColor::fromHsl(hue, 255, lightness);
        }
    }
    offered.removeIf([](const QColor& colour) { return qGray(colour.rgb()) < 85; });
    const auto room = [&](const QColor& one) {
        return std::ranges::min(colours | std::views::transform([&](const QColor& other) {
                                    return std::hypot(1.5 * (one.red() - other.red()),
                                                      2.0 * (one.green() - other.green()),
                                                      1.3 * (one.blue() - other.blue()));
                                }));
    };
    while (colours.size() <= most) {
        colours << std::ranges::max(offered, {}, room).toRgb();
    }
    return colours.mid(1);
}

QByteArray resource(const QString& path)
{
    QFile file(":/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString styleSheetOf(const Colours& colours)
{
    QString sheet = QString::fromUtf8(resource("theme/style.qss"));
    for (const auto& [name, colour] : {std::pair{"@window", colours.window},
                                       {"@panel", colours.panel},
                                       {"@control", colours.control},
                                       {"@border", colours.border},
                                       {"@text", colours.text},
                                       {"@quiet", colours.quietText},
                                       {"@faint", withAlpha(colours.quietText, 130)},
                                       {"@accent", colours.accent},
                                       {"@onAccent", Theme::textOn(colours.accent)},
                                       {"@tint", withAlpha(colours.accent, 48)},
                                       {"@warning", withAlpha(colours.warning, 64)},
                                       {"@error", withAlpha(colours.error, 64)}}) {
        sheet.replace(name, colour.name(QColor::HexArgb));
    }
    return sheet;
}

} // namespace

Theme& Theme::instance()
{
    static auto* const theme = new Theme;
    return *theme;
}

Theme::Theme()
    : QObject(qApp), m_choice(static_cast<Choice>(std::clamp(QSettings().value(choiceKey).toInt(),
                                                             0, static_cast<int>(Choice::Dark)))),
      m_systemIsDark(QApplication::palette().window().color().lightness() < 128)
{
    QApplication::setStyle("Fusion");
    apply();
    watchSystem();
}

void Theme::choose(Choice choice)
{
    m_choice = choice;
    QSettings().setValue(choiceKey, static_cast<int>(choice));
    apply();
}

QIcon Theme::icon(const QString& name)
{
    const QByteArray drawing = resource("icons/" + name + ".svg");
    QIcon icon;
    for (const auto& [mode, colour] :
         {std::pair{QIcon::Normal, colours().text}, {QIcon::Disabled, colours().border}}) {
        QSvgRenderer renderer(
            QByteArray(drawing).replace("currentColor", colour.name().toLatin1()));
        for (const int size : {16, 20, 32, 40, 64}) {
            QPixmap pixmap(size, size);
            pixmap.fill(Qt::transparent);
            QPainter painter(&pixmap);
            renderer.render(&painter);
            painter.end();
            icon.addPixmap(pixmap, mode);
        }
    }
    return icon;
}

QColor Theme::colourOf(const Source& source)
{
    static const QList<QColor> palette = sourceColours();
    if (source.style.colour) {
        return *source.style.colour;
    }
    return source.id == restId ? QColor(restColour) : palette.at((source.id - 1) % palette.size());
}

QColor Theme::colourOfVerdict(Verdict verdict)
{
    static constexpr std::array<QRgb, 3> colours{0xFF8FC7FF, 0xFF3DD68C, 0xFFFF7A66};
    return colours.at(std::to_underlying(verdict));
}

QIcon Theme::swatchOf(const Source& source)
{
    QPixmap swatch(12, 12);
    swatch.fill(colourOf(source));
    QIcon icon(swatch);
    icon.addPixmap(swatch, QIcon::Selected);
    return icon;
}

QColor Theme::onPanel(const QColor& colour)
{
    constexpr int lightest = 165;
    return colours().dark ? colour
                          : colour.darker(std::max(100, 105 * qGray(colour.rgb()) / lightest));
}

QColor Theme::textOn(const QColor& colour)
{
    return qGray(colour.rgb()) > 120 ? QColor(0x101216) : QColor(Qt::white);
}

// Qt 6.4 does not tell the desktop's preference, so this asks the XDG settings portal.
void Theme::watchSystem()
{
    const QString service = "org.freedesktop.portal.Desktop";
    const QString path = "/org/freedesktop/portal/desktop";
    const QString interface = "org.freedesktop.portal.Settings";
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(service, path, interface, "SettingChanged", this,
                SLOT(followPortal(QString, QString, QDBusVariant)));
    QDBusMessage read = QDBusMessage::createMethodCall(service, path, interface, "Read");
    read << QString(appearanceGroup) << QString(schemeKey);
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(read), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        if (const QDBusPendingReply<QDBusVariant> reply = *watcher; reply.isValid()) {
            // Read wraps its answer twice.
            followPortal(appearanceGroup, schemeKey, reply.value().variant().value<QDBusVariant>());
        }
    });
}

void Theme::followPortal(const QString& group, const QString& key, const QDBusVariant& value)
{
    if (group == appearanceGroup && key == schemeKey) {
        m_systemIsDark = value.variant().toUInt() == 1;
        apply();
    }
}

void Theme::apply()
{
    const bool dark = m_choice == Choice::System ? m_systemIsDark : m_choice == Choice::Dark;
    if (!m_colours.window.isValid() || dark != m_colours.dark) {
        m_colours = coloursFor(dark);
        QApplication::setPalette(paletteOf(m_colours));
        qApp->setStyleSheet(styleSheetOf(m_colours));
    }
    emit changed();
}

} // namespace stemma
