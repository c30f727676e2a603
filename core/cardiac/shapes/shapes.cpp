#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>

#include "core/cardiac/anatomy/heart_surface.h"
#include "core/cardiac/shapes/shape_parts.h"

namespace rotorlab {
namespace {

constexpr double usualSpacing = 0.5;

glm::dvec3 vectorFrom(glm::dvec3 origin, Point point) {
  return glm::dvec3(point.x, point.y, point.z) - origin;
}

/// Anticlockwise round the z axis.
glm::dvec3 roundTheAxis(glm::dvec3 offset) {
  return offset.x == 0 && offset.y == 0 ? glm::dvec3(1, 0, 0)
                                        : glm::normalize(glm::dvec3(-offset.y, offset.x, 0));
}

Domain sampleShape(ParameterReader& reader, glm::dvec3 extent, const std::function<Site(Point)>& siteAt,
                   Periodicity periodic = {}) {
  const double spacing = declareSpacing(reader, usualSpacing);
  const std::string origin = reader.originOf("tissue.dx");
  return sampleDomain(solidGridOver({extent.x, extent.y, extent.z}, spacing, periodic, origin), periodic,
                      origin, siteAt);
}

double declareWall(ParameterReader& reader, double initial, double most) {
  return reader.number(
      {"tissue.wall", "Wall", "mm", std::min(initial, most), 0.001, most, "The thickness of the wall."});
}

Domain cableOrSheet(ParameterReader& reader, const ShapeContext& context, bool isCable) {
  declareFibreAngle(reader, true);
  const bool isSized = (reader.isGiven("tissue.width") || (isCable && reader.isGiven("tissue.length"))) &&
                       (isCable || reader.isGiven("tissue.height")) && reader.isGiven("tissue.dx");
  const auto [side, usualDx] = isSized ? std::pair(100.0, 0.4) : context.usualSheet();
  ParameterSpec width{"tissue.width", isCable ? "Length" : "Width",         "mm", side, 0.01,
                      10'000,         "There are width / dx nodes along x."};
  if (isCable) width.alias = "tissue.length";
  Point extent{reader.number(width)};
  if (!isCable)
    extent.y = declareLength(reader, "height", "Height", side, "There are height / dx nodes along y.");
  const Grid grid = declareFlatGrid(reader, extent, usualDx, context);
  return sampleDomain(grid, declarePeriodicity(reader, isCable ? 1 : 2), reader.originOf("tissue.dx"),
                      [](Point /*centre*/) { return Site{label::tissue}; });
}

Domain slab(ParameterReader& reader) {
  const glm::dvec3 extent{declareLength(reader, "width", "Width", 60, "Along x."),
                          declareLength(reader, "height", "Height", 60, "Along y."),
                          declareLength(reader, "depth", "Depth", 12, "Along z, through the wall.")};
  const FibreRule fibres(reader, 0);
  return sampleShape(
      reader, extent, [&](Point centre) { return fibres.siteAt(centre.z / extent.z); },
      declarePeriodicity(reader, 3));
}

Domain ring(ParameterReader& reader) {
  const double radius = declareLength(reader, "diameter", "Diameter", 40, "The outer one.") / 2;
  const double depth = declareLength(reader, "depth", "Depth", 8, "Along the ring's axis, z.");
  const double wall = declareWall(reader, 5, radius);
  const FibreRule fibres(reader, 0);
  return sampleShape(reader, {2 * radius, 2 * radius, depth}, [&](Point centre) {
    const glm::dvec3 offset = vectorFrom({radius, radius, centre.z}, centre);
    const double through = 1 - (radius - glm::length(offset)) / wall;
    return through < 0 || through > 1 ? Site() : fibres.siteAt(through, roundTheAxis(offset), {0, 0, 1});
  });
}

/// The space between two ellipsoids with one centre.
struct Shell {
  glm::dvec3 outer;
  glm::dvec3 inner;

  /// 0 on the inner side and 1 on the outer; nothing outside the wall.
  std::optional<double> depthAt(glm::dvec3 offset) const {
    const double pastInner = glm::length(offset / inner) - 1;
    const double shortOfOuter = 1 - glm::length(offset / outer);
    if (pastInner < 0 || shortOfOuter <= 0) return std::nullopt;
    return pastInner / (pastInner + shortOfOuter);
  }

  glm::dvec3 normalAt(glm::dvec3 offset, double depth) const {
    const glm::dvec3 axes = glm::mix(inner, outer, depth);
    return glm::normalize(offset / (axes * axes));
  }
};

/// A prolate shell with its apex down, cut off a little above its equator. Its fibres wind round it in
/// helices.
Domain ventricle(ParameterReader& reader) {
  const double radius =
      declareLength(reader, "diameter", "Diameter", 60, "The outer one, where it is widest.") / 2;
  const double length = declareLength(reader, "length", "Length", 70, "From the apex to the base, along z.");
  const glm::dvec3 axes(radius, radius, 0.8 * length);
  const double wall = declareWall(reader, 9, 0.9 * std::min(radius, axes.z));
  const FibreRule fibres(reader, 120);
  const Shell shell{axes, axes - wall};
  return sampleShape(reader, {2 * radius, 2 * radius, length}, [&](Point centre) {
    const glm::dvec3 offset = vectorFrom(axes, centre);
    const std::optional<double> depth = shell.depthAt(offset);
    if (!depth) return Site();
    const glm::dvec3 round = roundTheAxis(offset);
    return fibres.siteAt(*depth, round, glm::cross(shell.normalAt(offset, *depth), round));
  });
}

/// A thin shell with a valve below and four veins above. Its fibres circle the openings.
Domain atrium(ParameterReader& reader) {
  struct Opening {
    glm::dvec3 direction;
    double halfAngle;
  };
  static constexpr std::array<Opening, 5> openings = {{{{0, 0, -1}, 0.55},
                                                       {{0.7, 0.38, 0.6}, 0.17},
                                                       {{0.7, -0.38, 0.6}, 0.17},
                                                       {{-0.7, 0.38, 0.6}, 0.17},
                                                       {{-0.7, -0.38, 0.6}, 0.17}}};
  const glm::dvec3 axes =
      declareLength(reader, "diameter", "Diameter", 56, "The longest outer one, along x.") / 2 *
      glm::dvec3(1, 0.85, 0.8);
  const double wall = declareWall(reader, 2.5, 0.9 * axes.z);
  const FibreRule fibres(reader, 0);
  const Shell shell{axes, axes - wall};
  return sampleShape(reader, 2.0 * axes, [&](Point centre) {
    const glm::dvec3 offset = vectorFrom(axes, centre);
    const std::optional<double> depth = shell.depthAt(offset);
    if (!depth) return Site();
    glm::dvec3 towardsOpenings(1e-6, 2e-6, 3e-6);  // Where their pulls cancel, any direction will do.
    for (const Opening& opening : openings) {
      const glm::dvec3 direction = glm::normalize(opening.direction);
      const double clearance =
          std::acos(std::clamp(glm::dot(direction, glm::normalize(offset / axes)), -1.0, 1.0)) -
          opening.halfAngle;
      if (clearance < 0) return Site();
      towardsOpenings += direction / std::pow(clearance + 0.1, 3);
    }
    const glm::dvec3 normal = shell.normalAt(offset, *depth);
    const glm::dvec3 round = glm::normalize(glm::cross(normal, towardsOpenings));
    return fibres.siteAt(*depth, round, glm::cross(normal, round));
  });
}

/// A side is a whole number of spacings.
void noteRoundedSides(const Parameters& declared, const Domain& domain, std::vector<std::string>& notices) {
  constexpr double tolerableShare = 0.02;
  const NodeIndex counts = domain.siteCounts();
  for (const auto& [key, count] :
       {std::pair{"tissue.width", counts.x}, {"tissue.height", counts.y}, {"tissue.depth", counts.z}}) {
    const double wanted = declared.isChosen(key) ? declared.number(key) : 0;
    const double side = count * domain.grid.spacing;
    if (wanted == 0 || std::abs(side - wanted) <= tolerableShare * wanted) continue;
    notices.push_back(
        fmt::format("{} = {} mm is rounded to {:.4g} mm, a whole number of times tissue.dx = {} mm.", key,
                    wanted, side, domain.grid.spacing));
  }
}

Domain chosenShape(ParameterReader& reader, Scenario& scenario, const ShapeContext& context) {
  if (const auto given = scenario.parameters.find("tissue.shape"); given != scenario.parameters.end())
    refuseUnreadAnatomy(toText(given->second.value));
  const std::string shape =
      reader.text({.key = "tissue.shape",
                   .label = "Shape",
                   .initial = context.prefersSolid ? "slab" : "sheet",
                   .help = "A generated shape. File > Open takes a mesh, a surface, a label image or a mask.",
                   .choices = {"cable", "sheet", "slab", "ring", "ventricle", "atrium", "heart"},
                   .fileExtensions = shapeExtensions()});
  if (shape == "cable" || shape == "sheet") return cableOrSheet(reader, context, shape == "cable");
  if (shape == "slab") return slab(reader);
  if (shape == "ring") return ring(reader);
  if (shape == "ventricle") return ventricle(reader);
  if (shape == "atrium") return atrium(reader);
  if (shape == "heart") return heartShape(reader, scenario);
  return shapeFromFile(reader, scenario, context);
}

}  // namespace

Domain declareShape(ParameterReader& reader, Scenario& scenario, const ShapeContext& context) {
  Domain domain = chosenShape(reader, scenario, context);
  if (!reader.declared().contains("tissue.anisotropy")) declareAnisotropy(reader, false, scenario.notices);
  noteRoundedSides(reader.declared(), domain, scenario.notices);
  if (!domain.ventricles && context.preview == nullptr) domain.ventricles = findVentricles(domain);
  if (domain.grid.isSolid() && !domain.mesh) {
    const auto voxels = std::ssize(domain.labels) - std::ranges::count(domain.labels, label::outside);
    domain.facts.emplace_back("volume_mm3", static_cast<double>(voxels) * std::pow(domain.grid.spacing, 3));
  }
  return domain;
}

bool belongsToShape(const std::string& key) {
  constexpr std::array names = {"width",       "height",        "depth",        "diameter",     "length",
                                "wall",        "unit",          "fibre_angle",  "fibre_turn",   "periodic",
                                "label_array", "fibre_array",   "method",       "refine",       "thickness",
                                "line_area",   "frame",         "faces",        "keep_labels",  "insulate",
                                "fibre_rule",  "surface_array", "surface_tags", "partner_file", "fibre_file"};
  return (key.starts_with("region") && !key.starts_with("region.")) || key.starts_with("tissue.label.") ||
         key.starts_with("heart.") || key.starts_with("conduction.") || key.starts_with("ecg.") ||
         key.starts_with("region.atria.") ||
         std::ranges::any_of(names, [&](const std::string& name) { return key == "tissue." + name; });
}

}  // namespace rotorlab
