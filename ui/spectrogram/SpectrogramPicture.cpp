#include "ui/spectrogram/SpectrogramPicture.h"

#include "ui/style/Theme.h"

namespace stemma {
namespace {

constexpr Pixel unheardGrey = 0xFF70757D;
/// -20 dB: what is not pointed at stays as context.
constexpr float dimmed = 0.1F;

/// A light branch owns little of any point, so its share is raised until it shows.
float gainToShow(double weight)
{
    return static_cast<float>(std::clamp(0.25 / (weight + 1e-12), 1.0, 100.0));
}

} // namespace

SpectrogramPicture::SpectrogramPicture(Workspace& workspace)
    : m_workspace(workspace), m_result(workspace)
{
    connect(&m_result, &ResultLevels::changed, this, [this] {
        m_imageColouring.reset();
        emit changed();
    });
    connect(&workspace.session, &Session::opened, this, &SpectrogramPicture::restart);
    connect(&workspace.session, &Session::recordingGrew, this, &SpectrogramPicture::renewCache);
    connect(&workspace.session, &Session::regionsChanged, this, [this] {
        ++m_revision;
        request();
    });
    connect(&workspace.references, &References::tracksChanged, this, [this] {
        m_referenceCaches.clear();
        for (const RecordingPtr& track : m_workspace.references.tracks()) {
            m_referenceCaches.push_back(
                std::make_shared<LevelCache>(track, m_workspace.session.recording().peak()));
        }
        ++m_revision;
        request();
    });
    connect(&workspace.view, &View::lookChanged, this, &SpectrogramPicture::request);
    connect(&workspace.focus, &Focus::hearingChanged, this, &SpectrogramPicture::recolour);
    connect(&workspace.references, &References::scoresChanged, this, &SpectrogramPicture::recolour);
    connect(&workspace.focus, &Focus::pointedChanged, this, &SpectrogramPicture::recolour);
    connect(&workspace.focus, &Focus::selectionChanged, this, &SpectrogramPicture::recolour);
    connect(&m_worker, &Worker::failed, &workspace.session, &Session::reportError,
            Qt::SingleShotConnection);
}

void SpectrogramPicture::setViewport(const Viewport& viewport)
{
    if (!m_wanted || m_wanted->viewport != viewport) {
        m_wanted = orderFor(viewport);
        m_result.setViewport(viewport);
        request();
    }
}

const QImage& SpectrogramPicture::image()
{
    // Shares of earlier regions cannot take the inks of these, so the old image stays a moment.
    const Viewport& viewport = m_ready.order.viewport;
    if (!m_ready.shares || !isCurrent(m_ready.order)) {
        return m_image;
    }
    if (const Colouring wanted = colouring(); wanted != m_imageColouring) {
        m_imageColouring = wanted;
        if (const QSize size(viewport.columns, viewport.rows * lanes()); m_image.size() != size) {
            m_image = QImage(size, QImage::Format_RGB32);
        }
        for (int lane = 0; lane < lanes(); ++lane) {
            colour(levels(lane), *m_ready.shares, wanted,
                   {reinterpret_cast<Pixel*>(m_image.scanLine(lane * viewport.rows)),
                    levels(lane).cells.cells().size()});
        }
    }
    return m_image;
}

const Levels& SpectrogramPicture::levels(int lane) const
{
    return (resultLevels() != nullptr ? *resultLevels() : m_ready.lanes)[lane];
}

const std::vector<Levels>* SpectrogramPicture::resultLevels() const
{
    const std::vector<Levels>& levels = m_result.lanes();
    return std::ssize(levels) == lanes() && levels.front().viewport == m_ready.order.viewport
               ? &levels
               : nullptr;
}

Ramp SpectrogramPicture::ramp() const
{
    return m_imageColouring && m_imageColouring->map ? rampOf(*m_imageColouring->map)
                                                     : rampThrough(Theme::colourOf({}).rgb());
}

Exposure SpectrogramPicture::exposure() const
{
    constexpr double longSeconds = 300;
    const Exposure chosen{m_workspace.view.look().rangeDb};
    const Viewport& shown = m_ready.order.viewport;
    const bool isLong = shown.endSample - shown.firstSample > longSeconds * 2 * shown.axis.topHz;
    return isLong ? chosen.fittedTo(m_ready.lanes) : chosen;
}

void SpectrogramPicture::renewCache()
{
    const RecordingPtr recording = m_workspace.session.document().recording();
    m_caches = laneCachesOf(recording, recording->peak(), m_workspace.view.lanes());
}

void SpectrogramPicture::restart()
{
    m_worker.cancel();
    renewCache();
    m_wanted.reset();
    m_ready = {};
    m_image = {};
    emit changed();
}

// A running job is left to finish, or a steady zoom would never get a picture.
void SpectrogramPicture::request()
{
    if (!m_wanted) {
        return;
    }
    m_wanted = orderFor(m_wanted->viewport);
    if (std::ssize(m_caches) != m_wanted->lanes) {
        renewCache();
    }
    // Maxima of a recording that is still being read would soon be out of date.
    const bool refines = m_ready.shares && m_ready.order == m_wanted;
    if (m_worker.isBusy() || (refines && (m_ready.isComplete || !m_workspace.session.isWhole()))) {
        return;
    }
    // A new view comes first as it can be had at once, and then in all its detail.
    const std::chrono::milliseconds patience{refines ? 20 : 0};
    const auto make = [order = *m_wanted, patience, caches = m_caches,
                       known = refines ? m_ready.shares : nullptr, references = m_referenceCaches,
                       document = m_workspace.session.document()](const Progress&) {
        Ready ready{order, {}, true, nullptr};
        const auto pictureOf = [&](const std::shared_ptr<LevelCache>& cache) {
            Levels levels = cache->picture(order.viewport, patience);
            ready.isComplete = ready.isComplete && levels.complete;
            return levels;
        };
        std::ranges::transform(caches, std::back_inserter(ready.lanes), pictureOf);
        if (!order.ideal && !order.overlay) {
            ready.shares =
                known ? known : std::make_shared<ComponentShares>(document, order.viewport);
            return ready;
        }
        std::vector<Levels> levels;
        std::ranges::transform(references, std::back_inserter(levels), pictureOf);
        if (order.overlay) {
            ready.shares = std::make_shared<OverlayShares>(
                ComponentShares(document, order.viewport), order.overlay->chosen, std::move(levels),
                order.overlay->reference);
        } else {
            ready.shares = std::make_shared<IdealShares>(std::move(levels), *order.ideal);
        }
        return ready;
    };
    m_worker.run({}, make, [this](const Ready& ready) {
        if (isCurrent(ready.order)) {
            m_ready = ready;
            m_imageColouring.reset();
            image();
            emit changed();
        }
        request();
    });
}

void SpectrogramPicture::recolour()
{
    if (m_wanted && !isCurrent(*m_wanted)) {
        request();
    }
    if (colouring() != m_imageColouring) {
        emit changed();
    }
}

std::optional<IdealMask> SpectrogramPicture::idealMask() const
{
    const Picture picture = m_workspace.view.look().picture;
    if (m_referenceCaches.empty() ||
        (picture != Picture::IdealBinary && picture != Picture::IdealRatio)) {
        return std::nullopt;
    }
    return picture == Picture::IdealBinary ? IdealMask::Binary : IdealMask::Ratio;
}

std::optional<SpectrogramPicture::Overlay> SpectrogramPicture::overlay() const
{
    if (m_referenceCaches.empty() || m_workspace.view.look().picture != Picture::Overlay) {
        return std::nullopt;
    }
    const References::Comparison compared =
        m_workspace.references.comparisonFor(m_workspace.focus.components());
    Overlay overlay{{}, compared.track};
    for (const int component : m_workspace.session.document().components()) {
        overlay.chosen.push_back(std::ranges::binary_search(compared.components, component) ? 1
                                                                                            : 0);
    }
    overlay.chosen.push_back(0);
    return overlay;
}

SpectrogramPicture::Order SpectrogramPicture::orderFor(const Viewport& viewport) const
{
    return {viewport,    m_revision, m_workspace.view.lanes(),
            idealMask(), overlay(),  takenParts(m_workspace.session.document())};
}

Colouring SpectrogramPicture::colouring() const
{
    const Look& look = m_workspace.view.look();
    Colouring colouring{exposure(), look.map, {}};
    if (overlay()) {
        colouring.map.reset();
        for (const QRgb colour : Theme::overlayColours) {
            colouring.inks.push_back({colour});
        }
        return colouring;
    }
    if (idealMask()) {
        colouring.map.reset();
        for (int track = 0; track < std::ssize(m_referenceCaches); ++track) {
            colouring.inks.push_back(
                {Theme::colourOf(m_workspace.references.sourceOf(track)).rgb()});
        }
        return colouring;
    }
    colouring.inks = inksOfComponents();
    if (m_workspace.session.isAnalysed() &&
        (look.picture == Picture::BySource || look.picture > Picture::Selection)) {
        colouring.map.reset();
    } else {
        std::ranges::for_each(colouring.inks, [](Ink& ink) { ink.colour = unheardGrey; });
    }
    return colouring;
}

std::vector<Ink> SpectrogramPicture::inksOfComponents() const
{
    const Document& document = m_workspace.session.document();
    const Focus& focus = m_workspace.focus;
    const Gains heard = remixGains(document, focus.soloed());
    const Picture picture = m_workspace.view.look().picture;
    const bool onlySelection = picture == Picture::Selection && !focus.sources().empty();
    // Until the result's own levels are ready, the gains stand in for them.
    const bool showsGains =
        (picture == Picture::Result || picture == Picture::Removed) && resultLevels() == nullptr;
    const float lit = gainToShow(document.weight(focus.pointed()));
    const auto inkOf = [&](SourceId id, bool selected, bool pointed) {
        Ink ink{Theme::colourOf(document.knownSources().at(id)).rgb()};
        const Source* source = document.source(id);
        const float gain = source != nullptr ? heard[source - document.sources().data()] : 1;
        const std::array audible{true, gain > 0, selected, !selected, gain != 1};
        if (!audible.at(static_cast<std::size_t>(focus.listening())) && !pointed) {
            ink.colour = unheardGrey;
        }
        if (!focus.pointed().empty()) {
            ink.gain = pointed ? lit : dimmed;
        } else if (onlySelection) {
            ink.gain = selected ? 1 : 0;
        } else if (showsGains) {
            ink.gain = picture == Picture::Result ? gain : std::abs(1 - gain);
        }
        return ink;
    };

    std::vector<Ink> inks;
    for (const int component : document.components()) {
        inks.push_back(inkOf(document.ownerOf(component),
                             std::ranges::binary_search(focus.components(), component),
                             std::ranges::binary_search(focus.pointed(), component)));
    }
    inks.push_back(document.source(restId) != nullptr
                       ? inkOf(restId, focus.sources().contains(restId), false)
                       : inks.back());
    return inks;
}

} // namespace stemma
