#include "core/simulation/place_arguments.h"

#include <fmt/core.h>

#include "core/support/text.h"

namespace rotorlab {
namespace {

std::vector<ParameterSpec> pointOn(const Grid& grid, const std::string& suffix) {
  const auto coordinate = [&](const std::string& axis, double origin, int nodes, const char* edge) {
    return ParameterSpec{
        .key = axis + suffix,
        .label = axis + suffix,
        .unit = grid.unit,
        .minimum = origin,
        .maximum = truncateToDigits(origin + (nodes + 0.5) * grid.spacing, 8),
        .help = suffix.empty() ? fmt::format("From the {} edge.", edge) : "The other end of a stroke.",
        .required = suffix.empty(),
        .sameAs = suffix.empty() ? std::nullopt : std::optional(axis)};
  };
  std::vector<ParameterSpec> point = {coordinate("x", grid.origin.x, grid.nx, "left"),
                                      coordinate("y", grid.origin.y, grid.ny, "bottom")};
  if (grid.isCable()) point[1].required = false;
  if (grid.isSolid()) point.push_back(coordinate("z", grid.origin.z, grid.nz, "lowest"));
  return point;
}

}  // namespace

std::vector<ParameterSpec> placeArguments(const Grid& grid) {
  return pointOn(grid, "");
}

std::vector<ParameterSpec> strokeArguments(const Grid& grid) {
  std::vector<ParameterSpec> both = pointOn(grid, "");
  for (ParameterSpec& spec : pointOn(grid, "2")) both.push_back(std::move(spec));
  return both;
}

Point placeIn(const Parameters& arguments, const std::string& suffix) {
  return {arguments.number("x" + suffix), arguments.number("y" + suffix),
          arguments.contains("z" + suffix) ? arguments.number("z" + suffix) : 0};
}

std::optional<Stroke> strokeOf(const Event& event) {
  if (!event.arguments.contains("x") || !event.arguments.contains("y")) return std::nullopt;
  const auto along = [&](const char* key, double otherwise) {
    return event.arguments.contains(key) ? std::get<double>(event.arguments.at(key).value) : otherwise;
  };
  const Point from{along("x", 0), along("y", 0), along("z", 0)};
  return Stroke{from, {along("x2", from.x), along("y2", from.y), along("z2", from.z)}};
}

}  // namespace rotorlab
