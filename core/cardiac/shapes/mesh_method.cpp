#include <fmt/core.h>

#include <numbers>

#include "core/cardiac/shapes/file_frame.h"
#include "core/cardiac/shapes/mesh_plan.h"
#include "core/mesh/element_shape.h"
#include "core/simulation/solver_parameters.h"

namespace rotorlab {
namespace {

/// A grid that is cut into tetrahedra has a mean edge of 1.27 spacings, and counts as fine enough.
constexpr double edgesInASpacing = 1.5;

/// A line without length stays, since it still joins its nodes.
void dropFlatElements(MeshPlan& plan, std::vector<std::string>& notices) {
  DerivedMesh& mesh = plan.tissue;
  const std::size_t dropped = keepElements(mesh, [&](std::size_t index) {
    const Element& element = mesh.elements[index];
    if (element.size() == 2) return element.nodes[0] != element.nodes[1];
    const double edge = meanEdgeOf(mesh, element);
    return ElementShape(mesh, element).measure > 1e-10 * edge * edge * (element.size() == 4 ? edge : 1);
  });
  if (mesh.elements.empty())
    throw InputError(plan.path, "none of the mesh's elements has a size. Export it again.");
  if (dropped > 0)
    notices.push_back(fmt::format("{} of the mesh's elements have no size, and are left out.", dropped));
}

void measureMesh(MeshPlan& plan) {
  std::array<double, 3> edges{};
  plan.counts = {};
  plan.measures = {};
  for (const Element& element : plan.tissue.elements) {
    const std::size_t kind = element.size() - 2;
    ++plan.counts[kind];
    plan.measures[kind] += ElementShape(plan.tissue, element).measure;
    edges[kind] += meanEdgeOf(plan.tissue, element);
  }
  for (std::size_t kind = 0; kind < edges.size(); ++kind) {
    if (plan.counts[kind] > 0) plan.meanEdge = edges[kind] / static_cast<double>(plan.counts[kind]);
  }
  if (!std::isnormal(plan.meanEdge))
    throw InputError(plan.path, "none of the mesh's elements has a size. Export it again.");
}

/// By counting coarse voxels, which needs no agreement on which side of a triangle is outside.
double volumeInside(const MeshPlan& plan) {
  Surface surface = plan.surface();
  const auto [low, high] = surface.bounds();
  for (Point& point : surface.points)
    point = pointOf((vectorOf(point) - vectorOf(low)) * plan.source.millimetres);
  const Bounds box{{}, surface.bounds()[1]};
  const Grid grid = solidGridOver(box.high, box.longestSide() / 128, {}, plan.path);
  return static_cast<double>(std::ranges::count(voxelsInside(surface, grid), 1)) * std::pow(grid.spacing, 3);
}

/// Twice the volume over the area is the thickness of a plate.
double wallThicknessOf(const MeshPlan& plan) {
  double area = 0;
  for (const BoundaryFace& face : boundaryOf(plan.tissue, elementsOfNodes(plan.tissue)))
    area += glm::length(areaVectorOf(plan.tissue, face.triangle));
  return 2 * plan.measures[2] / area;
}

struct Choice {
  MeshPlan::Method method;
  std::string reason;
};

/// A closed surface may be the skin of a wall, or be a thin wall itself. The sphere of the same volume tells
/// them apart: it has a quarter of the area of a pair of ventricles, and most of that of a single chamber.
Choice chooseForClosedSurface(ParameterReader& reader, const MeshPlan& plan, double volume) {
  const bool isRound = std::cbrt(36 * std::numbers::pi * volume * volume) > 0.4 * plan.measures[1];
  if (plan.fibres) return {MeshPlan::Method::Elements, "it is a surface with fibres"};
  if (reader.isGiven("tissue.thickness"))
    return {MeshPlan::Method::Elements, "it is a surface with a thickness"};
  if (!isRound) return {MeshPlan::Method::Filled, "it is closed, and has the shape of a wall's two sides"};
  if (plan.firstAtPlace.empty())
    return {MeshPlan::Method::Elements,
            "it is closed, but round, like a chamber and not like a wall's two sides"};
  return {MeshPlan::Method::Filled, "it is closed; if it is a hollow chamber, that makes a solid lump of it"};
}

/// The openings are counted, because the skin of a solid with one small hole also comes here.
Choice chooseForOpenSurface(const MeshPlan& plan, const std::vector<Point>& openEdges) {
  const glm::dvec3 first = vectorOf(openEdges[0]) * plan.source.millimetres + 0.0;
  return {
      MeshPlan::Method::Elements,
      fmt::format(
          "it has no inside: {} of its edges are open or branch, the first at ({:.4g}, {:.4g}, {:.4g}) mm",
          openEdges.size(), first.x, first.y, first.z)};
}

Choice chooseForOthers(const MeshPlan& plan) {
  if (plan.counts[2] == 0)
    return {MeshPlan::Method::Elements,
            plan.counts[1] > 0 ? "it has triangles and lines" : "it has only lines"};
  if (plan.counts[0] + plan.counts[1] > 0)
    return {MeshPlan::Method::Elements, "it has triangles or lines besides its tetrahedra"};
  if (plan.meanEdge <= edgesInASpacing * plan.spacing)
    return {MeshPlan::Method::Elements, "they are fine enough"};
  if (wallThicknessOf(plan) < 3 * plan.spacing)
    return {MeshPlan::Method::Elements, "its walls are too thin for voxels"};
  return {
      MeshPlan::Method::Voxels,
      fmt::format("its walls are thick, and its edges of {:.2g} mm too long to carry a wave", plan.meanEdge)};
}

void declareRefinement(ParameterReader& reader, MeshPlan& plan) {
  constexpr double mostLevels = 10;
  const double needed = std::ceil(std::log2(plan.meanEdge / (edgesInASpacing * plan.spacing)));
  plan.refinements =
      static_cast<int>(reader.number({.key = "tissue.refine",
                                      .label = "Refinements",
                                      .initial = std::clamp(needed, 0.0, mostLevels) + 0.0,
                                      .minimum = 0,
                                      .maximum = mostLevels,
                                      .help = "How often every edge is halved. Unless you set it, until the "
                                              "mean edge is at most 1.5 times tissue.dx.",
                                      .whole = true}));
  if (!reader.declared().isChosen("tissue.refine")) plan.longestLine = edgesInASpacing * plan.spacing;
}

void declareSizes(ParameterReader& reader, MeshPlan& plan) {
  if (plan.counts[1] > 0)
    plan.thickness = declareLength(reader, "thickness", "Thickness", 1,
                                   "Of the wall that triangles stand for. It weighs them in an ECG, and "
                                   "against other kinds of element.");
  if (plan.counts[0] > 0 && plan.method == MeshPlan::Method::Elements)
    plan.lineArea = reader.number({"tissue.line_area", "Area of lines", "mm²", 1.0, 1e-6, 1000,
                                   "The cross-section of the strands that lines stand for."});
  if (plan.method == MeshPlan::Method::Elements) declareRefinement(reader, plan);
}

void estimateSize(MeshPlan& plan, double enclosed, const ShapeContext& context) {
  constexpr double bytesAnElement = 100;
  constexpr double bytesAPlace = 44;
  constexpr double bytesARow = 380;
  const auto ofFile =
      static_cast<double>(plan.source.file->elements.size() * 64 + plan.source.file->points.size() * 64);
  double fixed = 0;
  if (plan.method == MeshPlan::Method::Elements) {
    const double parts = std::pow(2.0, plan.refinements);
    const double lines = plan.longestLine > 0 ? std::max(static_cast<double>(plan.counts[0]),
                                                         plan.measures[0] / plan.longestLine)
                                              : static_cast<double>(plan.counts[0]) * parts;
    const double triangles = static_cast<double>(plan.counts[1]) * parts * parts;
    const double tetrahedra = static_cast<double>(plan.counts[2]) * parts * parts * parts;
    plan.nodes = triangles + tetrahedra > 0 ? triangles / 2 + tetrahedra / 5.4 : lines;
    // A surface's file may list a node once for each of its triangles.
    if (plan.refinements == 0 && plan.firstAtPlace.empty() && plan.counts[1] + plan.counts[2] > 0)
      plan.nodes = static_cast<double>(plan.tissue.points.size());
    fixed = bytesAnElement * (lines + triangles + tetrahedra);
  } else {
    const double wall = std::max(plan.thickness, 2 * plan.spacing);
    const double volume = plan.method == MeshPlan::Method::Filled
                              ? enclosed
                              : plan.measures[2] + (plan.measures[1] + plan.measures[0] * wall) * wall;
    const glm::dvec3 sides = vectorOf(boundsOf(plan.tissue).sides()) / plan.spacing + 2.0;
    plan.nodes = 1.15 * volume / std::pow(plan.spacing, 3);
    fixed = bytesAPlace * sides.x * sides.y * sides.z;
  }
  plan.bytes = ofFile + fixed + plan.nodes * (bytesARow + static_cast<double>(context.bytesANode));
}

std::string noticeOf(const MeshPlan& plan, const std::string& reason) {
  if (plan.method != MeshPlan::Method::Elements) {
    const bool isFilled = plan.method == MeshPlan::Method::Filled;
    return fmt::format("The {} voxels of {:g} mm, because {}. tissue.method = elements solves on its own {}.",
                       isFilled ? "surface is filled with" : "mesh is turned into", plan.spacing, reason,
                       isFilled ? "triangles, as a thin wall" : "tetrahedra");
  }
  return fmt::format(
      "The mesh is solved {}on its own elements, because {}. tissue.method = voxels is the other way.",
      plan.counts[2] == 0 && plan.counts[1] > 0 ? "as a thin wall " : "", reason);
}

}  // namespace

Surface MeshPlan::surface() const {
  Surface surface{source.file->points};
  for (const Element& triangle : tissue.elements)
    surface.triangles.push_back({triangle.node(0), triangle.node(1), triangle.node(2)});
  return surface;
}

void planMethod(ParameterReader& reader, MeshPlan& plan, const ShapeContext& context,
                std::vector<std::string>& notices) {
  const std::string wanted =
      reader.text({.key = "tissue.method",
                   .label = "Method",
                   .initial = "auto",
                   .help = "Finite elements on the mesh itself, or voxels that carry its tags and fibres. "
                           "With auto, the run says which it takes.",
                   .choices = {"auto", "voxels", "elements"}});
  plan.spacing = declareSpacing(reader, 0.5);
  measureMesh(plan);
  const bool mayBeFilled = wanted != "elements" && plan.counts[0] + plan.counts[2] == 0;
  const std::vector<Point> openEdges = mayBeFilled ? openEdgesOf(plan.surface()) : std::vector<Point>();
  const bool isClosedSurface = mayBeFilled && openEdges.empty();
  const double enclosed = isClosedSurface ? volumeInside(plan) : 0;
  Choice choice{MeshPlan::Method::Elements};
  if (wanted == "auto" && isClosedSurface) {
    choice = chooseForClosedSurface(reader, plan, enclosed);
  } else if (wanted == "auto") {
    choice = openEdges.empty() ? chooseForOthers(plan) : chooseForOpenSurface(plan, openEdges);
  }
  if (wanted == "voxels")
    choice.method = isClosedSurface && !reader.isGiven("tissue.thickness") ? MeshPlan::Method::Filled
                                                                           : MeshPlan::Method::Voxels;
  plan.method = choice.method;
  if (wanted == "auto") notices.push_back(noticeOf(plan, choice.reason));

  if (plan.method == MeshPlan::Method::Filled) {
    // The first release measured such a shape from its corner, and scenarios for it must keep their meaning.
    if (!plan.firstAtPlace.empty()) plan.isInFileFrame = declareFileFrame(reader, false);
  } else {
    dropFlatElements(plan, notices);
    measureMesh(plan);
    declareSizes(reader, plan);
  }
  if (!reader.declared().contains("tissue.frame") && reader.isGiven("tissue.frame") &&
      !declareFileFrame(reader, true))
    throw InputError(reader.originOf("tissue.frame"),
                     "places on a mesh are always its own coordinates, so tissue.frame can only be file.");
  estimateSize(plan, enclosed, context);
  if (context.preview != nullptr) return;
  requireHostMemory(plan.path, plan.bytes,
                    fmt::format("about {:.3g} nodes in a shape that is {:.4g} mm long", plan.nodes,
                                boundsOf(plan.tissue).longestSide()),
                    plan.refinements > 0
                        ? "Raise tissue.dx, lower tissue.refine, or check tissue.unit."
                        : "Raise tissue.dx with tissue.method = voxels, or check tissue.unit.");
  if (constexpr double mostNodes = 8e7; plan.method == MeshPlan::Method::Elements && plan.nodes > mostNodes)
    throw InputError(plan.path,
                     fmt::format("the mesh would have {:.3g} nodes, and the most is {:g}. Raise tissue.dx.",
                                 plan.nodes, mostNodes));
}

}  // namespace rotorlab
