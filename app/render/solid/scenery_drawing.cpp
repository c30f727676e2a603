#include "app/render/solid/scenery_drawing.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "app/render/gl/opengl.h"
#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

constexpr std::size_t floatsAWire = 8;

void sweepTube(SolidMesh& mesh, const Scenery::Tube& tube, glm::dvec3 origin) {
  const std::uint32_t sides = tube.radii[0] > 3 ? 28 : 8;
  const std::size_t last = tube.centres.size() - 1;
  glm::dvec3 right = sidesOf(vectorOf(tube.centres[1]) - vectorOf(tube.centres[0]))[0];
  for (std::size_t ring = 0; ring <= last; ++ring) {
    const glm::dvec3 along = glm::normalize(vectorOf(tube.centres[std::min(ring + 1, last)]) -
                                            vectorOf(tube.centres[ring == 0 ? 0 : ring - 1]));
    // Each ring turns as little as it can from the last, so that the tube does not twist.
    right = glm::normalize(right - glm::dot(right, along) * along);
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::uint32_t side = 0; side < sides; ++side) {
      const double angle = 2 * std::numbers::pi * side / sides;
      const glm::dvec3 normal = std::cos(angle) * right + std::sin(angle) * glm::cross(along, right);
      mesh.vertices.push_back(
          {vectorOf(tube.centres[ring]) - origin + tube.radii[ring] * normal, normal, glm::vec2(0), 0});
      const std::uint32_t here = first + side;
      const std::uint32_t next = first + (side + 1) % sides;
      if (ring > 0)
        mesh.corners.insert(mesh.corners.end(), {here - sides, next - sides, next, here - sides, next, here});
    }
  }
}

bool liesBehindTube(Point place, const SolidCamera& camera, const Scenery& scenery) {
  return std::ranges::any_of(scenery.tubes, [&](const Scenery::Tube& tube) {
    for (std::size_t i = 0; i < tube.centres.size() && tube.radii[0] > 3; ++i) {
      const glm::dvec3 offset = camera.rotation() * (vectorOf(tube.centres[i]) - vectorOf(place));
      if (std::hypot(offset.x, offset.y) < tube.radii[i] && offset.z > tube.radii[i] &&
          !camera.isCutAway(tube.centres[i]))
        return true;
    }
    return false;
  });
}

/// Those nearest to their middle come first.
std::vector<Pixel> pixelsInSight(const Scenery::Label& label, const SolidCamera& camera,
                                 const Scenery& scenery, bool seesThrough) {
  constexpr double thinnestWall = 2;
  std::vector<Pixel> pixels;
  Pixel sum(0);
  for (const Point place : label.places) {
    if (camera.isCutAway(place) ||
        (!seesThrough && (camera.depthOf(place) > thinnestWall || liesBehindTube(place, camera, scenery))))
      continue;
    sum += pixels.emplace_back(camera.pixelOf(place) - camera.frame().low);
  }
  // A glimpse of a large part does not earn its name.
  if (pixels.size() * 25 < label.places.size()) return {};
  std::ranges::sort(pixels, {}, [&](Pixel pixel) {
    return glm::distance(pixel, sum / static_cast<double>(pixels.size()));
  });
  return pixels;
}

}  // namespace

void SceneryDrawing::take(const Grid& grid, const Frame& frame) {
  if (!frame.solid->scenery) return;
  const glm::dvec3 origin = vectorOf(grid.origin);
  if (std::exchange(scenery_, frame.solid->scenery) != frame.solid->scenery) {
    std::map<std::uint32_t, SolidMesh> meshes;
    for (const Scenery::Tube& tube : scenery_->tubes) sweepTube(meshes[tube.colour], tube, origin);
    tubes_.clear();
    for (const auto& [colour, mesh] : meshes) {
      tubes_[colour].upload(mesh);
      tubes_[colour].paintPlain(Colour::fromHex(colour));
    }
  }
  std::vector<float> floats;
  for (std::size_t i = 0; i < frame.glow.size(); ++i) {
    if (frame.glow[i] == wire_glow::absent) continue;
    const Scenery::Wire& wire = scenery_->wires.at(i);
    const glm::vec3 from = vectorOf(wire.from) - origin;
    const glm::vec3 to = vectorOf(wire.to) - origin;
    floats.insert(floats.end(),
                  {from.x, from.y, from.z, to.x, to.y, to.z, static_cast<float>(wire.width), frame.glow[i]});
  }
  wires_.upload(std::make_shared<HostField>(std::move(floats)));
}

void SceneryDrawing::drawTubes(const Stage& stage, const FieldBuffer& values,
                               PaintedMesh::Finish finish) const {
  for (const auto& entry : tubes_) entry.second.draw(stage, values, finish);
}

void SceneryDrawing::drawWires(const Stage& stage) const {
  if (wires_.size() == 0) return;
  program_.use();
  glBindTexture(GL_TEXTURE_BUFFER, wires_.texture());
  stage.applyTo(program_);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(wires_.size() / floatsAWire * 6));
}

void drawSceneryLabels(Canvas& canvas, const SolidCamera& camera, const Scenery& scenery,
                       const RenderSettings& settings) {
  const double size = 12 * settings.scale;
  std::vector<Box> taken;
  for (const Scenery::Label& label : scenery.labels) {
    const Pixel half(0.31 * size * static_cast<double>(label.text.size()), 0.7 * size);
    const auto isFree = [&](Pixel middle) {
      const Box room{half, camera.frame().size() - half};
      return room.contains(middle) && std::ranges::none_of(taken, [&](const Box& box) {
               return Box{box.low - half, box.high + half}.contains(middle);
             });
    };
    const auto write = [&](Pixel spot) {
      // The text stands beside its dot, away from the middle if it can.
      const double outwards = spot.x > camera.frame().size().x / 2 ? 1 : -1;
      for (const double side : {outwards, -outwards}) {
        const Pixel middle = spot + Pixel(side * (half.x + 0.5 * size), 0);
        if (!isFree(middle)) continue;
        taken.push_back(
            {glm::min(middle - half, spot - 0.4 * size), glm::max(middle + half, spot + 0.4 * size)});
        canvas.disc(spot, 0.3 * size, inkColour);
        canvas.disc(spot, 0.18 * size, paletteColour(neutralColour));
        canvas.text(label.text, spot + Pixel(side * 0.5 * size, 0),
                    {.size = size,
                     .colour = paletteColour(neutralColour),
                     .align = side > 0 ? Canvas::Align::Left : Canvas::Align::Right,
                     .backed = true});
        return true;
      }
      return false;
    };
    for (const Pixel spot :
         pixelsInSight(label, camera, scenery, settings.view.look == View::Look::Through)) {
      if (write(spot)) break;
    }
  }
}

}  // namespace rotorlab
