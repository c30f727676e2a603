#pragma once

#include <QColor>
#include <QImage>

namespace rotorlab {

struct ShapePreview;

/// The colour of the tag that has this place in ShapePreview::tags.
QColor colourOfTag(std::size_t rank);

/// The outline, lit and coloured by tag, as the camera of a new run would see it after it is turned and
/// tilted by `turn` degrees. It needs no OpenGL, so any thread may draw it.
QImage pictureOf(const ShapePreview& preview, int side, QPointF turn);

}  // namespace rotorlab
