#include "core/cardiac/tissue/places.h"

#include <fmt/core.h>

#include "core/cardiac/anatomy/selection.h"
#include "core/geometry/vectors.h"
#include "core/simulation/place_arguments.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// A place on the true surface may lie a little outside the voxels. One far outside is in another unit or
/// frame.
void fitToFileFrame(ParameterSpec& spec, const Domain& domain, bool mayBeFar) {
  constexpr double bodyLength = 2000;
  const Bounds box = domain.bounds().widenedBy(mayBeFar ? bodyLength : domain.bounds().longestSide() / 10);
  const int axis = spec.key[0] - 'x';
  spec.minimum = std::floor(vectorOf(box.low)[axis]);
  spec.maximum = std::ceil(vectorOf(box.high)[axis]);
  if (!spec.sameAs) spec.help = "In the coordinates of the shape's file, converted to mm.";
}

std::vector<ParameterSpec> withAllAxes(std::vector<ParameterSpec> arguments, const Domain& domain,
                                       bool mayBeFar) {
  const Grid& grid = domain.grid;
  const bool isStroke = std::ranges::count(arguments, "x2", &ParameterSpec::key) > 0;
  if (!grid.isSolid()) arguments.push_back({.key = "z", .label = "z", .unit = "mm"});
  if (!grid.isSolid() && isStroke)
    arguments.push_back({.key = "z2", .label = "z2", .unit = "mm", .sameAs = "z"});
  for (ParameterSpec& spec : arguments) {
    if (domain.isInFileFrame) fitToFileFrame(spec, domain, mayBeFar);
    if (spec.key == "z") {
      spec.required = false;
      spec.initial = domain.bounds().middle().z;
    }
    if ((spec.key[0] == 'z' && !grid.isSolid()) || (spec.key[0] == 'y' && grid.isCable())) {
      spec.maximum = ParameterSpec::unbounded;
      spec.help = "This shape has no such axis, so it is ignored.";
    }
  }
  return arguments;
}

Settings placeOfNodeNumber(const Settings& given, const ParameterSpec& spec, const MeshSource& source) {
  const auto find = [&](const std::string& key) {
    return std::ranges::find(given, key, [](const auto& entry) { return lowerCase(entry.first); });
  };
  if (find(spec.key) == given.end()) return {};
  const Setting& setting = find(spec.key)->second;
  const auto number = static_cast<std::int64_t>(std::get<double>(checked(spec, setting)));
  if (number < 0) return {};
  if (find("x") != given.end() || find("y") != given.end() || find("z") != given.end())
    throw InputError(setting.origin, "the event has both a node and coordinates. Keep one.");
  const MeshFile& mesh = *source.file;
  const std::int64_t index = mesh.nodeNumbers.empty()
                                 ? number - mesh.firstNumber
                                 : std::ranges::find(mesh.nodeNumbers, number) - mesh.nodeNumbers.begin();
  if (index < 0 || index >= std::ssize(mesh.points))
    throw InputError(setting.origin,
                     fmt::format("the mesh has no node {}. It has {} nodes, numbered from {}.", number,
                                 mesh.points.size(), mesh.firstNumber));
  const glm::dvec3 place = vectorOf(mesh.points[static_cast<std::size_t>(index)]) * source.millimetres;
  return {
      {"x", {place.x, setting.origin}}, {"y", {place.y, setting.origin}}, {"z", {place.z, setting.origin}}};
}

}  // namespace

std::vector<ParameterSpec> pointArgumentsOn(const Domain& domain, bool mayBeFar) {
  return withAllAxes(placeArguments(domain.grid), domain, mayBeFar);
}

std::vector<ParameterSpec> strokeArgumentsOn(const Domain& domain) {
  return withAllAxes(strokeArguments(domain.grid), domain, false);
}

Point placeOn(const Grid& grid, const Parameters& arguments, const std::string& suffix) {
  const Point given = placeIn(arguments, suffix);
  return {given.x, grid.isCable() ? 0 : given.y, grid.isSolid() ? given.z : 0};
}

bool isOnTissue(const Domain& domain, Point place) {
  const double reach = 2 * domain.grid.spacing;
  return domain.bounds().distanceTo(place) <= reach &&
         !Selection::stroke(domain, place, place, reach).nodes(domain).empty();
}

void offerNodeNumbers(ActionSpec& action, const std::shared_ptr<const Domain>& domain) {
  const std::optional<MeshSource>& ofFile = domain->source;
  if (!ofFile || std::ranges::count(action.arguments, "x", &ParameterSpec::key) == 0) return;
  const ParameterSpec node{.key = "node",
                           .label = "Node",
                           .initial = -1.0,
                           .minimum = -1,
                           .maximum = 1e15,
                           .help = "A node's number in the mesh's file, in place of x, y and z; -1 for none.",
                           .whole = true};
  action.arguments.push_back(node);
  action.derive = [node, source = std::shared_ptr<const MeshSource>(domain, &*ofFile)](
                      const Settings& given) { return placeOfNodeNumber(given, node, *source); };
}

}  // namespace rotorlab
