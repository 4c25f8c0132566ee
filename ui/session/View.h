#pragma once

#include "core/io/metadata/Clock.h"
#include "core/output/display/Colouring.h"
#include "ui/session/Focus.h"

namespace stemma {

/// An interval on a plot's axis.
struct Span {
    double low = 0;
    double high = 1;

    double size() const { return high - low; }
    /// Scaled by `factor`, so that `anchor` stays where it is, but never to less than `least`.
    Span zoomed(double factor, double anchor, double least) const;
    Span shifted(double by) const { return {low + by, high + by}; }
    /// Moved, and only if need be shrunk, to lie within bounds.
    Span inside(Span bounds) const;

    bool operator==(const Span&) const = default;
};

enum class Picture {
    BySource,
    Original,
    Result,
    Removed,
    Selection,
    IdealBinary,
    IdealRatio,
    Overlay
};
enum class Tool { TimeRange, Box, Lasso, Paint, Pan, HintBox, Brush, Eraser };

/// How the spectrogram is drawn. All but the picture, the tool and the review are remembered from
/// one run to the next.
struct Look {
    Picture picture = Picture::BySource;
    ColourMap map = ColourMap::Ember;
    bool logarithmic = true;
    int rangeDb = 90;
    Tool tool = Tool::TimeRange;
    bool hasLanes = true;
    bool showsClock = true;
    bool showsTree = true;
    bool showsReview = false; ///< In place of the tree.
};

/// Which part of the recording the plots show, and how.
class View : public QObject {
    Q_OBJECT

public:
    static constexpr Limits rangeDbLimits{20, 120};

    /// Of the original, the result and what was removed, the picture shows the one that is heard.
    View(Session& session, const Focus& focus);

    /// In seconds.
    Span time() const { return m_time; }
    Span wholeTime() const;
    Span secondsOf(SampleRange samples) const;
    /// On axis(), from 0 to 1.
    Span heights() const { return m_heights; }
    FrequencyAxis axis() const;
    /// What is in view, in all channels.
    Area area() const;
    /// One for each channel, or one for all.
    int lanes() const;
    bool offersLanes() const;
    /// None if the file has none, or if the user wants times from its start.
    std::optional<Clock> clock() const { return m_look.showsClock ? m_clock : std::nullopt; }
    bool offersClock() const { return m_clock.has_value(); }
    /// How many times higher the real frequencies are than the file's.
    int expansion() const { return m_expansion; }
    const Look& look() const { return m_look; }

    void show(Span time, Span heights);
    void show(const Area& area);
    /// A factor under 1 zooms in.
    void zoomTime(double factor, double anchorSeconds);
    void zoomHeights(double factor, double anchorHeight);
    template <typename Value>
    void set(Value Look::* member, Value value)
    {
        Look look = m_look;
        look.*member = value;
        setLook(look);
    }

signals:
    void moved();
    void lookChanged();

private:
    void setLook(const Look& look);

    Session& m_session;
    Span m_time;
    /// What wholeTime() was before the recording grew.
    Span m_shownWhole;
    Span m_heights;
    Look m_look;
    std::optional<Clock> m_clock;
    int m_expansion = 1;
    Listening m_listening = Listening::Result;
};

} // namespace stemma
