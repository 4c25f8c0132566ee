#include "ui/session/Words.h"

#include <QLocale>

#include <cmath>

namespace stemma {

QString Words::name(const Source& source)
{
    if (!source.style.name.empty()) {
        return QString::fromStdString(source.style.name);
    }
    if (source.isHum) {
        return tr("Hum");
    }
    if (source.kind) {
        const std::array names{
            tr("Voice"), tr("Background"),
            tr("Sound %1").arg(time(static_cast<double>(source.firstSecond), 0))};
        const QString& first = names.at(std::to_underlying(*source.kind));
        return source.namesakes > 0 ? tr("%1 (%2)").arg(first).arg(source.namesakes + 1) : first;
    }
    return source.id == restId ? tr("Rest") : tr("Source %1").arg(source.id);
}

QString Words::name(const Document& document, SourceId id)
{
    const Source* listed = document.source(id);
    return name(listed != nullptr ? *listed : document.knownSources().at(id));
}

QString Words::step(const Step& step, const Document& document)
{
    if (step.search && (step.search->aim == Aim::Remove || step.search->aim == Aim::KeepOnly)) {
        const QString action = step.search->aim == Aim::Remove ? tr("Remove") : tr("Keep only");
        return step.isExact() ? tr("%1, exact").arg(action) : action;
    }
    if (step.search) {
        return (step.isRepair() ? tr("Move to %1") : tr("Find %1"))
            .arg(name(document, step.ownerOf(0)));
    }
    QStringList names;
    for (const SourceId id : step.intake.sources) {
        names << name(document, id);
    }
    if (step.intake.isOnly) {
        return tr("Take apart %1").arg(names.join(", "));
    }
    return document.takesEverything(step) ? tr("Whole recording") : tr("Selection");
}

QString Words::time(double seconds, int decimals)
{
    const auto perSecond = std::llround(std::pow(10, decimals));
    const auto units = std::llround(std::max(seconds, 0.0) * static_cast<double>(perSecond));
    const auto whole = units / perSecond;
    const auto padded = [](qint64 number, int digits) {
        return QString("%1").arg(number, digits, 10, QChar('0'));
    };
    const QString minutes = whole < 3600
                                ? QString::number(whole / 60)
                                : QString::number(whole / 3600) + ":" + padded(whole / 60 % 60, 2);
    return minutes + ":" + padded(whole % 60, 2) +
           (decimals > 0 ? QLocale().decimalPoint() + padded(units % perSecond, decimals) : "");
}

QString Words::time(const std::optional<Clock>& clock, double seconds, int decimals)
{
    if (!clock) {
        return time(seconds, decimals);
    }
    if (clock->isTimecode()) {
        return QString::fromStdString(clock->timecodeAt(seconds));
    }
    // With a hundred hours more, whose first digit then goes, each field has two.
    constexpr double hour = 3600;
    return time(100 * hour + std::fmod(clock->startSeconds + seconds, 24 * hour), decimals).mid(1);
}

QString Words::channel(const Recording& recording, int channel)
{
    const auto& metadata = recording.origin().metadata;
    const QString named =
        metadata ? QString::fromStdString(channelNamesOf(*metadata, recording.channels())[channel])
                       .simplified()
                 : QString();
    if (!named.isEmpty()) {
        return named;
    }
    if (recording.channels() == 2) {
        return channel == 0 ? tr("Left") : tr("Right");
    }
    return tr("Channel %1").arg(channel + 1);
}

QString Words::frequency(double hz)
{
    return hz < 999.5 ? tr("%L1 Hz").arg(hz, 0, 'f', 0)
                      : tr("%L1 kHz").arg(hz / 1000, 0, 'g', hz < 999'500 ? 3 : 4);
}

QString Words::decibels(double db, int decimals)
{
    if (std::isnan(db)) {
        return QStringLiteral("–");
    }
    const QString number =
        std::isinf(db) ? QStringLiteral("∞") : QLocale().toString(std::abs(db), 'f', decimals);
    if (std::abs(db) < 0.5 * std::pow(10, -decimals)) {
        return tr("%1 dB").arg(number);
    }
    return (db < 0 ? tr("−%1 dB") : tr("+%1 dB")).arg(number);
}

QString Words::share(double fraction)
{
    return fraction > 0 && fraction < 0.005 ? tr("<1%")
                                            : tr("%1%").arg(std::lround(100 * fraction));
}

QString Words::area(const Area& area, const Recording& recording)
{
    const auto timeOf = [&](Index sample) {
        return time(static_cast<double>(sample) / recording.rateHz());
    };
    const QString times = tr("%1 to %2").arg(timeOf(area.samples.begin), timeOf(area.samples.end));
    return area.hasFullBand(recording.rateHz())
               ? times
               : tr("%1, %2 to %3").arg(times, frequency(area.lowHz), frequency(area.highHz));
}

QString Words::shape(const Recording& recording)
{
    return tr("%1, %2").arg(shape(recording.rateHz(), recording.channels()),
                            time(recording.seconds()));
}

QString Words::shape(int rateHz, int channels)
{
    QString layout = tr("%1 channels").arg(channels);
    if (channels <= 2) {
        layout = channels == 1 ? tr("mono") : tr("stereo");
    }
    return tr("%L1 kHz, %2").arg(rateHz / 1000.0).arg(layout);
}

} // namespace stemma
