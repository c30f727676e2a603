#include <fmt/core.h>

#include <numbers>

#include "core/cardiac/heart/heart_scenery.h"
#include "core/cardiac/shapes/file_frame.h"
#include "core/cardiac/shapes/shape_parts.h"

namespace rotorlab {
namespace {

using HeartPart = HeartGeometry::Part;

constexpr Label atrialLabel = 4;

bool isAtrial(HeartPart part) {
  return part == HeartPart::LeftAtrium || part == HeartPart::RightAtrium;
}

bool isVentricular(HeartPart part) {
  return part == HeartPart::LeftVentricle || part == HeartPart::RightVentricle;
}

HeartGeometry::Sizes declareHeartSizes(ParameterReader& reader, double spacing,
                                       std::vector<std::string>& notices) {
  // A thinner wall of voxels has holes.
  const double thinnest = std::ceil(100 * std::numbers::sqrt3 * spacing) / 100;
  const auto wall = [&](const char* key, const char* label, double usual, double most, const char* help) {
    const double wanted =
        reader.number({key, label, "mm", std::max(usual, thinnest), 1, std::max(most, thinnest), help});
    if (wanted < thinnest)
      notices.push_back(
          fmt::format("{} = {:g} mm is raised to {:g} mm, since a thinner wall would have holes at "
                      "tissue.dx = {:g} mm.",
                      key, wanted, thinnest, spacing));
    return std::max(wanted, thinnest);
  };
  reader.beginGroup("Heart");
  return {wall("heart.left_wall", "Left wall", 7.5, 20,
               "The thickness of the left ventricle's wall, and of the septum."),
          wall("heart.right_wall", "Right wall", 3.2, 10, "The thickness of the right ventricle's wall."),
          wall("heart.atrial_wall", "Atrial wall", 2, 5, "The thickness of the walls of the atria."),
          reader.number({"heart.dilation", "Dilation", "×", 1.0, 0.8, 1.5,
                         "The width of the left ventricle's cavity, over the usual one."})};
}

std::vector<HeartPart> partsOfVoxels(const HeartGeometry& heart, const Grid& grid) {
  std::vector<HeartPart> parts(grid.nodeCount());
#pragma omp parallel for collapse(2) schedule(dynamic, 16)
  for (int k = 0; k < grid.nz - 1; ++k) {
    for (int j = 0; j < grid.ny - 1; ++j) {
      for (int i = 0; i < grid.nx - 1; ++i) {
        const auto [part, clearance] = heart.find(vectorOf(grid.positionOf({i, j, k})) + grid.spacing / 2);
        parts[grid.nodeAt(i, j, k)] = part;
        i += static_cast<int>(clearance / 2 / grid.spacing);
      }
    }
  }
  return parts;
}

/// Voxels that share a corner conduct to one another, so those of the atria that touch a ventricle become
/// fibrous.
void insulateAtria(std::vector<HeartPart>& parts, const Grid& grid) {
  forEachNodeOf(grid, [&](glm::ivec3 index, std::size_t voxel) {
    if (!isAtrial(parts[voxel])) return;
    forEachBetween(grid, index - 1, index + 1, [&](glm::ivec3 /*other*/, std::size_t near) {
      if (isVentricular(parts[near])) parts[voxel] = HeartPart::ValveRing;
    });
  });
}

/// Makes the picture hold the vessels too.
void frameScenery(Domain& domain) {
  std::vector<Point> points;
  for (std::size_t node = 0; node < domain.nodeCount(); node += 7) points.push_back(domain.positionOf(node));
  for (const Scenery::Tube& tube : domain.scenery.tubes)
    std::ranges::copy(tube.centres, std::back_inserter(points));
  Bounds box;
  for (const Point point : points) box.add(point);
  const glm::dvec3 middle = vectorOf(box.middle());
  domain.scenery.shift = pointOf(middle - vectorOf(domain.bounds().middle()));
  domain.radius = 0.56 * box.longestSide();
}

}  // namespace

Domain heartShape(ParameterReader& reader, Scenario& scenario) {
  const double spacing = declareSpacing(reader, 1.5);
  const std::string origin = reader.originOf("tissue.dx");
  if (spacing > 2.5)
    throw InputError(
        origin,
        fmt::format("tissue.dx = {:g} mm is too coarse for the walls of the heart. It takes 2.5 mm at most.",
                    spacing));
  const FibreRule fibres(reader, 120);
  declareAnisotropy(reader, true, scenario.notices);
  const HeartGeometry heart(declareHeartSizes(reader, spacing, scenario.notices));
  const Bounds box = heart.bounds();
  Grid grid = solidGridOver(box.sides(), spacing, {}, origin);
  grid.origin = box.low;
  std::vector<HeartPart> parts = partsOfVoxels(heart, grid);
  insulateAtria(parts, grid);

  const VentricleFrame frame = VentricleFrame::inBody();
  std::map<std::string, std::vector<float>> fields;
  for (const char* name : {"apicobasal", "rotation", "ventricle", "atrium"})
    fields[name].resize(parts.size());
  Domain domain = sampleDomain(grid, {}, origin, [&](Point centre) {
    const std::size_t voxel = grid.nodeAt(nodeOf(glm::floor(vectorOf(centre) / spacing)));
    const HeartPart part = parts[voxel];
    if (part == HeartPart::None) return Site();
    const glm::dvec3 place = vectorOf(centre) + vectorOf(grid.origin);
    const glm::dvec3 own = HeartGeometry::inVentricles(place);
    fields.at("apicobasal")[voxel] = static_cast<float>(std::clamp(1 + own.z / frame.length, 0.0, 1.0));
    fields.at("rotation")[voxel] = static_cast<float>(glm::degrees(std::atan2(own.y, own.x)));
    if (part == HeartPart::ValveRing) return Site{label::scar};
    const bool isLeft = part == HeartPart::LeftVentricle || part == HeartPart::LeftAtrium;
    fields.at(isAtrial(part) ? "atrium" : "ventricle")[voxel] = isLeft ? 1 : 2;
    const HeartGeometry::InWall wall = heart.inWall(place, part);
    const glm::dvec3 round = glm::normalize(glm::cross(vectorOf(frame.basal), wall.outwards));
    // In the atria the fibres run round the valves.
    Site site = fibres.siteAt(isAtrial(part) ? 0.5 : wall.turn, round, glm::cross(wall.outwards, round));
    site.depth = wall.transmural;
    if (isAtrial(part)) site.label = atrialLabel;
    return site;
  });
  domain.fields.merge(fields);
  placeInFileFrame(domain, 1);
  domain.regionNames[atrialLabel] = "atria";
  domain.ventricles = frame;
  domain.atria = atrialLandmarksOf(heart);
  domain.scenery = vesselsOf(heart);
  frameScenery(domain);
  domain.facts.emplace_back(
      "ventricular_volume_mm3",
      static_cast<double>(std::ranges::count_if(parts, isVentricular)) * std::pow(spacing, 3));
  return domain;
}

}  // namespace rotorlab
