#include "app/window/menus/shape_picture.h"

#include <QPainter>
#include <glm/gtc/matrix_transform.hpp>

#include "app/qt/theme.h"
#include "core/cardiac/shapes/preview.h"
#include "core/mesh/element_shape.h"

namespace rotorlab {

QColor colourOfTag(std::size_t rank) {
  const std::vector<Colour> colours = categoryColours();
  return toQt(colours[rank == 0 ? 0 : 1 + (rank - 1) % (colours.size() - 1)]);
}

QImage pictureOf(const ShapePreview& preview, int side, QPointF turn) {
  const glm::dmat4 tilt = glm::rotate(glm::dmat4(1), glm::radians(turn.y() - 55), {1, 0, 0});
  const glm::dmat3 rotation(glm::rotate(tilt, glm::radians(turn.x() + 25), {0, 0, 1}));
  Mesh seen = preview.outline;
  for (Point& point : seen.points) point = pointOf(rotation * vectorOf(point));
  const Bounds box = boundsOf(seen);
  const double scale = 0.94 * side / std::max(box.sides().x, box.sides().y);
  std::vector<std::pair<double, std::size_t>> farToNear(seen.elements.size());
  for (std::size_t index = 0; index < farToNear.size(); ++index)
    farToNear[index] = {centreOf(seen, seen.elements[index]).z, index};
  std::ranges::sort(farToNear);
  std::map<std::int32_t, QColor> colours;
  for (const ShapePreview::Tag& tag : preview.tags) colours.emplace(tag.number, colourOfTag(colours.size()));
  const QColor plain = colourOfTag(0);

  QImage image(side, side, QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  for (const auto& [depth, index] : farToNear) {
    const Element& element = seen.elements[index];
    std::array<QPointF, 3> corners;
    for (std::size_t corner = 0; corner < element.size(); ++corner) {
      const glm::dvec3 offset = (cornerOf(seen, element, corner) - vectorOf(box.middle())) * scale;
      corners.at(corner) = {side / 2.0 + offset.x, side / 2.0 - offset.y};
    }
    const double light =
        element.size() == 2
            ? 1
            : std::abs(glm::dot(glm::normalize(areaVectorOf(seen, element)), glm::dvec3(-0.3, 0.45, 0.84)));
    const auto own = preview.tagOfOutline.empty() ? colours.end() : colours.find(preview.tagOfOutline[index]);
    const QColor colour = (own == colours.end() ? plain : own->second)
                              .darker(light >= 0 ? static_cast<int>(100 / (0.35 + 0.65 * light)) : 100);
    painter.setPen(element.size() == 2 ? QPen(colour, side / 300.0) : QPen(Qt::NoPen));
    painter.setBrush(colour);
    painter.drawConvexPolygon(corners.data(), static_cast<int>(element.size()));
  }
  return image;
}

}  // namespace rotorlab
