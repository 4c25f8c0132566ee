#include "ui/session/View.h"

#include "core/io/metadata/FieldNotes.h"
#include <QSettings>

namespace stemma {
namespace {

constexpr std::array rememberedSwitches{
    std::pair{"view/logarithmic", &Look::logarithmic}, std::pair{"view/lanes", &Look::hasLanes},
    std::pair{"view/clock", &Look::showsClock}, std::pair{"view/tree", &Look::showsTree}};

} // namespace

Span Span::zoomed(double factor, double anchor, double least) const
{
    const double scale = std::max(factor, least / size());
    return {anchor + (low - anchor) * scale, anchor + (high - anchor) * scale};
}

Span Span::inside(Span bounds) const
{
    if (size() >= bounds.size()) {
        return bounds;
    }
    return shifted(std::max(0.0, bounds.low - low) - std::max(0.0, high - bounds.high));
}

View::View(Session& session, const Focus& focus) : m_session(session)
{
    const QSettings saved;
    m_look.map = static_cast<ColourMap>(
        std::clamp(saved.value("view/map").toInt(), 0, static_cast<int>(ColourMap::Grey)));
    for (const auto& [key, member] : rememberedSwitches) {
        m_look.*member = saved.value(key, m_look.*member).toBool();
    }
    m_look.rangeDb = std::clamp(saved.value("view/rangeDb", m_look.rangeDb).toInt(),
                                rangeDbLimits.lowest, rangeDbLimits.highest);
    connect(&session, &Session::opened, this, [this] {
        const Recording& recording = m_session.recording();
        const auto& metadata = recording.origin().metadata;
        const FieldNotes notes = FieldNotes::of(recording.origin(), recording.rateHz());
        m_clock = metadata ? Clock::of(*metadata, recording.rateHz()) : std::nullopt;
        m_clock = m_clock ? m_clock : notes.clock();
        m_expansion = notes.expansion;
        m_shownWhole = wholeTime();
        show(wholeTime(), {});
    });
    connect(&session, &Session::recordingGrew, this, [this] {
        const bool showsAll = m_time == std::exchange(m_shownWhole, wholeTime());
        show(showsAll ? wholeTime() : m_time, m_heights);
    });
    connect(&focus, &Focus::hearingChanged, this, [this, &focus] {
        const std::map<Listening, Picture> pictures{{Listening::Original, Picture::Original},
                                                    {Listening::Result, Picture::Result},
                                                    {Listening::Removed, Picture::Removed}};
        if (std::exchange(m_listening, focus.listening()) != focus.listening() &&
            pictures.contains(m_listening) &&
            std::ranges::contains(pictures | std::views::values, m_look.picture)) {
            set(&Look::picture, pictures.at(m_listening));
        }
    });
}

bool View::offersLanes() const
{
    // More would be too low to read.
    constexpr int mostLanes = 8;
    return m_session.isOpen() && Range{2, mostLanes + 1}.contains(m_session.recording().channels());
}

int View::lanes() const
{
    return m_look.hasLanes && offersLanes() ? m_session.recording().channels() : 1;
}

Span View::wholeTime() const
{
    return {0, m_session.isOpen() ? m_session.recording().seconds() : 1};
}

Span View::secondsOf(SampleRange samples) const
{
    const double rateHz = m_session.recording().rateHz();
    return {static_cast<double>(samples.begin) / rateHz, static_cast<double>(samples.end) / rateHz};
}

FrequencyAxis View::axis() const
{
    return {m_session.isOpen() ? m_session.recording().rateHz() / 2.0 : 1, m_look.logarithmic};
}

Area View::area() const
{
    const Recording& recording = m_session.recording();
    Area area = Area::wholeOf(recording);
    area.samples = {std::llround(m_time.low * recording.rateHz()),
                    std::llround(m_time.high * recording.rateHz())};
    area.lowHz = axis().hzAt(m_heights.low);
    area.highHz = m_heights.high < 1 ? axis().hzAt(m_heights.high) : area.highHz;
    return area;
}

void View::show(Span time, Span heights)
{
    m_time = time.inside(wholeTime());
    m_heights = heights.inside({});
    emit moved();
}

void View::show(const Area& area)
{
    constexpr double withMargin = 1.3;
    const Span time = secondsOf(area.samples);
    const Span heights{axis().heightOf(area.lowHz), axis().heightOf(area.highHz)};
    show(time.zoomed(withMargin, time.low + time.size() / 2, 0),
         heights.zoomed(withMargin, heights.low + heights.size() / 2, 0));
}

void View::zoomTime(double factor, double anchorSeconds)
{
    constexpr double fewestSamples = 512;
    show(m_time.zoomed(factor, anchorSeconds, fewestSamples / (2 * axis().topHz)), m_heights);
}

void View::zoomHeights(double factor, double anchorHeight)
{
    constexpr double least = 0.01;
    show(m_time, m_heights.zoomed(factor, anchorHeight, least));
}

void View::setLook(const Look& look)
{
    const Span hz{axis().hzAt(m_heights.low), axis().hzAt(m_heights.high)};
    const bool rescaled = look.logarithmic != m_look.logarithmic;
    m_look = look;
    QSettings saved;
    saved.setValue("view/map", static_cast<int>(look.map));
    for (const auto& [key, member] : rememberedSwitches) {
        saved.setValue(key, look.*member);
    }
    saved.setValue("view/rangeDb", look.rangeDb);
    if (rescaled) {
        show(m_time, {axis().heightOf(hz.low), axis().heightOf(hz.high)});
    }
    emit lookChanged();
}

} // namespace stemma
