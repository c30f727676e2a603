#include <fmt/core.h>

#include <algorithm>

#include "core/calcium/branched_tubule.h"
#include "core/calcium/cytosol.h"
#include "core/geometry/surface_making.h"
#include "core/geometry/vectors.h"
#include "core/simulation/linked_files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

CellShape builtInShape(ParameterReader& reader, bool isBranched, std::vector<std::string>& notices) {
  const double width =
      reader.number({"geometry.width", "Width", "µm", 2.0, 0.2, 20, "Of the box, along x and y."});
  const double depth = reader.number(
      {"geometry.depth", "Depth", "µm", 7.0, 0.2, 50, "Of the box, along z. Its top is the outer membrane."});
  const double across = reader.number(
      {"geometry.tubule_width", "Tubule width", "µm", std::min(isBranched ? 0.26 : 0.2, width / 2), 0,
       width / 2,
       "The side of the square tubule, or the mean diameter of the branched one. At 0 there is none."});
  const double length =
      reader.number({"geometry.tubule_length", "Tubule length", "µm", std::round((depth - 0.2) * 1e6) / 1e6,
                     0, depth, "From the outer membrane down."});
  CellShape shape{
      .box = {width, width, depth}, .hasOuterMembrane = true, .origin = reader.originOf("grid.h")};
  constexpr double thinnestBranch = 0.02;
  TubuleGrowth growth{shape.box, std::max(across, thinnestBranch), length};
  if (isBranched) {
    growth.branches = static_cast<int>(reader.number({.key = "geometry.branches",
                                                      .label = "Branches",
                                                      .initial = 5.0,
                                                      .minimum = 0,
                                                      .maximum = 50,
                                                      .help = "How many leave the trunk.",
                                                      .whole = true}));
    growth.seed = reader.number({.key = "geometry.seed",
                                 .label = "Seed",
                                 .initial = 1.0,
                                 .minimum = 0,
                                 .maximum = 1e15,
                                 .help = "The same seed gives the same tubule, at any spacing.",
                                 .whole = true});
  }
  if (across == 0 || length == 0) return shape;
  if (isBranched && across < thinnestBranch) {
    notices.push_back(
        fmt::format("geometry.tubule_width = {} µm is raised to {} µm, the least for a branched tubule.",
                    across, thinnestBranch));
  }
  shape.squareTubule = isBranched ? 0 : across;
  const double near = (width - across) / 2;
  shape.tubule = isBranched
                     ? growTubule(growth)
                     : boxSurface({near, near, depth - length}, {width - near, width - near, depth + 1});
  shape.isPapersBox = !isBranched && width == 2 && depth == 7 && across == 0.2 && length == 6.8;
  return shape;
}

/// The micrometres in one unit of the file. Mesh files do not state their unit, so an unlikely size is
/// refused.
double declareMembraneUnit(ParameterReader& reader, double longestSide, const std::string& file) {
  const std::map<std::string, double> micrometresIn = {{"nm", 1e-3}, {"um", 1}, {"mm", 1e3}, {"m", 1e6}};
  const bool isGiven = reader.isGiven("geometry.unit");
  const std::string unit = reader.text({.key = "geometry.unit",
                                        .label = "Unit of the file",
                                        .initial = "um",
                                        .help = "The unit of the lengths in the file.",
                                        .choices = {"nm", "um", "mm", "m"}});
  const double side = longestSide * micrometresIn.at(unit);
  if (isGiven ? side >= 0.005 && side <= 1000 : side >= 0.05 && side <= 100) return micrometresIn.at(unit);
  throw InputError(
      file,
      fmt::format("the surface is {:.4g} units long, which is unlikely for a part of a cell if they are {}. "
                  "Say what they are with geometry.unit (nm, um, mm or m).",
                  longestSide, unit));
}

CellShape importedShape(ParameterReader& reader, Surface surface, const std::string& file,
                        std::vector<std::string>& notices) {
  requireClosed(surface, file);
  const auto [low, high] = surface.bounds();
  const glm::dvec3 size = vectorOf(high) - vectorOf(low);
  const double longest = std::max({size.x, size.y, size.z});
  const bool encloses = reader.text({.key = "geometry.cytosol",
                                     .label = "Cytosol is",
                                     .initial = "outside",
                                     .help = "The side of the surface on which the cytosol lies.",
                                     .choices = {"outside", "inside"}}) == "inside";
  const double factor = declareMembraneUnit(reader, longest, file);
  const double margin =
      encloses
          ? 0
          : reader.number({"geometry.margin", "Margin", "µm", truncateToDigits(longest * factor / 4, 1), 0,
                           250, "The cytosol round the surface. The sides of the box let nothing through."});
  if (!reader.isGiven("geometry.unit")) {
    notices.push_back(
        fmt::format("The surface's file has no unit, so its lengths are taken as µm, and it is {:.4g} "
                    "µm long. geometry.unit says which unit it has.",
                    longest));
  }
  const Point corner = pointOf(vectorOf(low) - margin / factor);
  if (vectorOf(corner) != glm::dvec3(0)) {
    notices.push_back(
        fmt::format("Places in events are measured from the point ({:.5g}, {:.5g}, {:.5g}) of the "
                    "surface's file. Saved fields are in the file's own coordinates.",
                    corner.x, corner.y, corner.z));
  }
  for (Point& point : surface.points) point = pointOf((vectorOf(point) - vectorOf(low)) * factor + margin);
  return {.box = pointOf(size * factor + 2 * margin),
          .tubule = std::move(surface),
          .enclosesCytosol = encloses,
          .usualSpacing = truncateToDigits((longest * factor + 2 * margin) / 30, 1),
          .origin = file,
          .placement = {.origin = corner, .scale = pointOf(glm::dvec3(1 / factor))}};
}

}  // namespace

CellShape declareCellShape(ParameterReader& reader, Scenario& scenario, SurfaceReader readSurface) {
  reader.beginGroup("Geometry");
  const std::string shape = reader.text(
      {.key = "geometry.shape",
       .label = "Shape",
       .initial = "box",
       .help = "The square tubule of Liu et al., a branched one, or a file with a closed surface.",
       .choices = {"box", "branched"},
       .fileExtensions = {".stl", ".ply", ".obj"}});
  if (shape == "box" || shape == "branched")
    return builtInShape(reader, shape == "branched", scenario.notices);
  const std::filesystem::path file = locateFile(reader, scenario, "geometry.shape");
  return importedShape(reader, readSurface(file), file.string(), scenario.notices);
}

}  // namespace rotorlab
