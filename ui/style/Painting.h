#pragma once

#include "core/document/Source.h"

#include <QFont>
#include <QRectF>

class QPainter;

// Small drawings that several widgets share.
namespace stemma {

QFont smallFont(QFont font);

/// The source's number on its colour, so that nothing rests on colour alone.
void drawBadge(QPainter& painter, const QRectF& box, const Source& source);

/// Fills the outline of values from 0 to 1, spread over a box: upwards, or both ways from the
/// middle.
void drawEnvelope(QPainter& painter, const QRectF& box, const std::vector<double>& values,
                  const QColor& colour, bool mirrored);

} // namespace stemma
