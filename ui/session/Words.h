#pragma once

#include "core/document/Document.h"
#include "core/io/audio/Area.h"
#include "core/io/metadata/FieldNotes.h"

#include <QCoreApplication>
#include <QDateTime>
#include <QFile>
#include <QLocale>
#include <QTimeZone>

namespace stemma {

/// How the window writes things, so that they read alike everywhere.
class Words {
    Q_DECLARE_TR_FUNCTIONS(Words)

public:
    static QString name(const Source& source);
    /// Also of a source whose steps are off.
    static QString name(const Document& document, SourceId id);
    static QString step(const Step& step, const Document& document);
    /// As 1:03.2, or 1:01:03.2.
    static QString time(double seconds, int decimals = 1);
    /// A moment as the clock shows it, if there is one.
    static QString time(const std::optional<Clock>& clock, double seconds, int decimals = 1);
    /// The name of its track, or else its side or its number.
    static QString channel(const Recording& recording, int channel);
    /// It shows as the recorder's clock did, whatever this computer's time zone is.
    static QDateTime dateTimeOf(LocalTime time)
    {
        const auto since = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
        return QDateTime::fromMSecsSinceEpoch(since.count(), QTimeZone::utc());
    }
    static QString frequency(double hz);
    /// With its sign.
    static QString decibels(double db, int decimals = 1);
    static QString score(double score) { return QLocale().toString(score, 'f', 2); }
    static QString share(double fraction);
    static QString area(const Area& area, const Recording& recording);
    /// Rate, channels and length.
    static QString shape(const Recording& recording);
    static QString shape(int rateHz, int channels);
    /// For a menu or a button, which would take an ampersand for a mnemonic.
    static QString literal(QString text) { return text.replace('&', "&&"); }
};

inline std::filesystem::path toPath(const QString& text)
{
    return QFile::encodeName(text).toStdString();
}

inline QString toText(const std::filesystem::path& path)
{
    return QFile::decodeName(QByteArray::fromStdString(path.string()));
}

} // namespace stemma
