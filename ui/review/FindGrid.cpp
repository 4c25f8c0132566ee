#include "ui/review/FindGrid.h"

#include "core/output/display/Colouring.h"
#include "ui/session/Words.h"
#include "ui/style/Painting.h"
#include "ui/style/Theme.h"

#include <QAction>
#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>

namespace stemma {
namespace {

constexpr QSize pictureSize(132, 84);
constexpr int captionHeight = 20;
constexpr int tileGap = 8;

/// By the clock if that is known, or else by the file and the place in it.
QString whenOf(const Find& find, const Review& review)
{
    const ListedFile& file = review.fileOf(find);
    const auto time = file.notes.timeAt(find.event.startSeconds);
    if (time && review.catalogue().files.size() > 1) {
        return QLocale().toString(Words::dateTimeOf(*time), "d MMM HH:mm");
    }
    const QString place = Words::time(
        find.event.startSeconds, find.event.endSeconds - find.event.startSeconds < 0.05 ? 3 : 1);
    return review.catalogue().files.size() > 1
               ? toText(std::filesystem::path(file.name).stem()) + " " + place
               : place;
}

/// A sign as well as a colour.
void paintVerdict(QPainter& painter, const QRectF& picture, const Find& find)
{
    const QColor colour = Theme::colourOfVerdict(find.label.empty() ? find.verdict : Verdict::None);
    const QString text = !find.label.empty()                 ? QString::fromStdString(find.label)
                         : find.verdict == Verdict::Accepted ? QString("✓")
                                                             : QString("✕");
    const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideRight,
                                                           static_cast<int>(picture.width()) - 20);
    const double width = std::max(painter.fontMetrics().horizontalAdvance(shown) + 10, 18);
    const QRectF badge(picture.right() - width - 4, picture.top() + 4, width, 18);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(badge, 9, 9);
    painter.setPen(Theme::textOn(colour));
    painter.drawText(badge, Qt::AlignCenter | Qt::TextSingleLine, shown);
}

} // namespace

FindGrid::FindGrid(Workspace& workspace)
    : m_workspace(workspace), m_review(workspace.review), m_pictures(m_review)
{
    setObjectName("finds");
    setAccessibleName(tr("Finds"));
    setFrameShape(QFrame::NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setMouseTracking(true);
    verticalScrollBar()->setSingleStep(pictureSize.height() / 3);
    const auto repaint = [this] { viewport()->update(); };
    connect(&m_review, &Review::currentChanged, this, &FindGrid::showCurrent);
    connect(&m_review, &Review::changed, this, repaint);
    connect(&m_pictures, &FindPictures::arrived, this, repaint);
    connect(&workspace.view, &View::lookChanged, this, repaint);
}

int FindGrid::columns() const
{
    return std::max((viewport()->width() - tileGap) / (pictureSize.width() + tileGap), 1);
}

QSize FindGrid::pitch() const
{
    return {std::max((viewport()->width() - tileGap) / columns(), 2 * tileGap),
            pictureSize.height() + captionHeight + tileGap / 2};
}

QRect FindGrid::tileOf(Index row) const
{
    const auto [line, column] = std::div(static_cast<int>(row), columns());
    return {tileGap + column * pitch().width(),
            tileGap / 2 + line * pitch().height() - verticalScrollBar()->value(),
            pitch().width() - tileGap, pictureSize.height() + captionHeight};
}

std::optional<Index> FindGrid::rowAt(QPoint point) const
{
    const Index row =
        Index{(point.y() + verticalScrollBar()->value() - tileGap / 2) / pitch().height()} *
            columns() +
        (point.x() - tileGap) / pitch().width();
    return Range{0, m_review.count()}.contains(row) && tileOf(row).contains(point)
               ? std::optional(row)
               : std::nullopt;
}

void FindGrid::showCurrent()
{
    QScrollBar& bar = *verticalScrollBar();
    const auto lines = static_cast<int>(Range{0, m_review.count()}.chunkCount(columns()));
    const int height = viewport()->height();
    bar.setRange(0, std::max(lines * pitch().height() + tileGap - height, 0));
    bar.setPageStep(height);
    const QRect tile = tileOf(m_review.currentRow()).adjusted(0, -tileGap / 2, 0, tileGap / 2);
    bar.setValue(bar.value() + std::min(tile.top(), std::max(tile.bottom() - height, 0)));
    viewport()->update();
}

QAction* FindGrid::actionFor(const QKeyEvent& key) const
{
    const QKeySequence pressed(
        QKeyCombination(key.modifiers() & ~Qt::KeypadModifier, Qt::Key(key.key())));
    const QList<QAction*> all = actions();
    const auto found = std::ranges::find_if(
        all, [&](const QAction* action) { return action->shortcuts().contains(pressed); });
    return found != all.end() ? *found : nullptr;
}

bool FindGrid::event(QEvent* event)
{
    // Its keys mean other things elsewhere in the window.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto& key = dynamic_cast<QKeyEvent&>(*event);
        const bool moves = key.key() >= Qt::Key_Home && key.key() <= Qt::Key_PageDown &&
                           (key.modifiers() & ~Qt::KeypadModifier) == 0;
        event->setAccepted(moves || actionFor(key) != nullptr);
        return true;
    }
    return QAbstractScrollArea::event(event);
}

void FindGrid::keyPressEvent(QKeyEvent* event)
{
    const Index page = Index{columns()} * std::max(viewport()->height() / pitch().height(), 1);
    const std::map<int, Index> steps{{Qt::Key_Left, -1},
                                     {Qt::Key_Right, 1},
                                     {Qt::Key_Up, -columns()},
                                     {Qt::Key_Down, columns()},
                                     {Qt::Key_PageUp, -page},
                                     {Qt::Key_PageDown, page},
                                     {Qt::Key_Home, -m_review.count()},
                                     {Qt::Key_End, m_review.count()}};
    if (QAction* action = actionFor(*event)) {
        // A key that is held down must not judge what nobody has seen.
        if (action->isEnabled() && !event->isAutoRepeat()) {
            action->trigger();
        }
    } else if (const auto step = steps.find(event->key()); step != steps.end()) {
        m_review.setCurrentRow(m_review.currentRow() + step->second);
    } else {
        event->ignore();
    }
}

void FindGrid::mousePressEvent(QMouseEvent* event)
{
    if (const auto row = rowAt(event->pos())) {
        m_review.setCurrentRow(*row);
    }
}

void FindGrid::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (rowAt(event->pos()) == m_review.currentRow()) {
        m_workspace.surveyor.showInContext();
    }
}

void FindGrid::mouseMoveEvent(QMouseEvent* event)
{
    const auto row = rowAt(event->pos());
    if (!row) {
        emit pointedAt({});
        return;
    }
    const Find& find = m_review.at(*row);
    const ListedFile& file = m_review.fileOf(find);
    const FindPictures::Outcome* outcome = m_pictures.of(*row);
    QStringList parts{
        toText(file.name), Words::time(find.event.startSeconds, 3),
        tr("%1 to %2")
            .arg(Words::frequency(find.event.lowHz * file.notes.expansion),
                 Words::frequency(find.event.highHz * file.notes.expansion)),
        QString::fromStdString(file.notes.stampAt(find.event.startSeconds)).replace('T', ' '),
        outcome != nullptr ? outcome->failure : QString()};
    parts.removeAll(QString());
    emit pointedAt(parts.join("    "));
}

void FindGrid::resizeEvent(QResizeEvent* /*event*/)
{
    showCurrent();
}

void FindGrid::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), Theme::colours().panel);
    if (m_review.count() == 0) {
        painter.setPen(Theme::colours().quietText);
        painter.drawText(
            viewport()->rect().marginsRemoved({40, 0, 40, 0}), Qt::AlignCenter | Qt::TextWordWrap,
            m_review.title().isEmpty()
                ? tr("Draw a box round one call, and choose Find more like this.\n"
                     "Its finds come here, best first, to be checked with one key each.")
                : tr("Nothing was found in %1.").arg(m_review.title()));
        return;
    }
    const int top = verticalScrollBar()->value();
    const Range rows = Range{0, m_review.count()}.intersection(
        {Index{top / pitch().height()} * columns(),
         Index{(top + viewport()->height()) / pitch().height() + 1} * columns()});
    // Two more lines, so that they are there when the verdicts reach them.
    m_pictures.want({rows.begin, rows.end + Index{2} * columns()},
                    pictureSize * devicePixelRatioF());
    const Ramp ramp = rampOf(m_workspace.view.look().map);
    const QList<QRgb> colours(ramp.begin(), ramp.end());
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.setFont(smallFont(font()));
    for (const Index row : rows.indices()) {
        paintTile(painter, row, colours);
    }
}

void FindGrid::paintTile(QPainter& painter, Index row, const QList<QRgb>& colours) const
{
    constexpr double radius = 4;
    const Colours& theme = Theme::colours();
    const Find& find = m_review.at(row);
    const QRectF tile = tileOf(row);
    const QRectF frame = tile.adjusted(0, 0, 0, -captionHeight);
    const bool isCurrent = row == m_review.currentRow();
    const FindPictures::Outcome* outcome = m_pictures.of(row);
    QPainterPath outline;
    outline.addRoundedRect(frame, radius, radius);
    const bool hasPicture = outcome != nullptr && outcome->failure.isEmpty();
    painter.fillPath(outline, hasPicture ? Qt::black : theme.control);
    if (hasPicture) {
        const auto& [levels, side, top] = outcome->picture;
        const auto width = static_cast<int>(levels.columns());
        QImage image(levels.cells().data(), width, static_cast<int>(levels.rows()), width,
                     QImage::Format_Indexed8);
        image.setColorTable(colours);
        painter.save();
        painter.setClipPath(outline);
        painter.setOpacity(find.verdict == Verdict::Rejected && !isCurrent ? 0.35 : 1);
        painter.drawImage(frame, image);
        const QMarginsF margins(side * frame.width(), top * frame.height(), side * frame.width(),
                                top * frame.height());
        painter.setBrush(Qt::NoBrush);
        painter.setPen(withAlpha(Qt::white, isCurrent ? 150 : 45));
        painter.drawRect(QRectF(frame.marginsRemoved(margins).toRect()).translated(0.5, 0.5));
        painter.restore();
    } else if (outcome != nullptr) {
        painter.setPen(theme.quietText);
        painter.drawText(frame, Qt::AlignCenter, tr("Cannot be read"));
    }
    if (find.verdict != Verdict::None) {
        paintVerdict(painter, frame, find);
    }
    if (isCurrent) {
        painter.strokePath(outline, QPen(hasFocus() ? theme.accent : theme.quietText, 3));
    }
    const QString score = Words::score(find.event.score);
    const QRectF caption(tile.left() + 2, frame.bottom(), tile.width() - 4, captionHeight);
    painter.setPen(m_review.counts(find) ? theme.text : theme.quietText);
    painter.drawText(caption, Qt::AlignVCenter, score);
    const int room = static_cast<int>(caption.width()) -
                     painter.fontMetrics().horizontalAdvance(score) - tileGap;
    painter.setPen(theme.quietText);
    painter.drawText(caption, Qt::AlignVCenter | Qt::AlignRight | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(whenOf(find, m_review), Qt::ElideLeft, room));
}

} // namespace stemma
