#include "core/simulation/field_data.h"

#include <cmath>

namespace rotorlab {

Cube cubeOf(const std::string& name, const Field& field, const Grid& grid,
            const std::vector<std::int32_t>* nodeAtPlace) {
  const std::span<const float> values = field.values();
  if (nodeAtPlace == nullptr) return {name, {grid.nx, grid.ny, grid.nz}, {values.begin(), values.end()}};
  Cube cube{name, {grid.nx, grid.ny, grid.nz}};
  cube.values.reserve(nodeAtPlace->size());
  for (const std::int32_t node : *nodeAtPlace)
    cube.values.push_back(node < 0 ? NAN : values[static_cast<std::size_t>(node)]);
  return cube;
}

NodeColumns::NodeColumns(const Grid& grid, const std::vector<std::int32_t>* nodeAtPlace,
                         const FileMesh* fileMesh) {
  std::vector<Point> points;
  if (fileMesh != nullptr) {
    indices = fileMesh->valueIndices;
    points = fileMesh->mesh->points;
  }
  for (std::size_t place = 0; fileMesh == nullptr && place < grid.nodeCount(); ++place) {
    const std::int32_t node =
        nodeAtPlace != nullptr ? (*nodeAtPlace)[place] : static_cast<std::int32_t>(place);
    if (node < 0) continue;
    indices.push_back(node);
    points.push_back(grid.positionOf(grid.indexOf(place)));
  }
  for (const auto& [name, axis] : {std::pair{"x", &Point::x}, {"y", &Point::y}, {"z", &Point::z}}) {
    Cube& cube = coordinates.emplace_back(
        Cube{.name = name, .size = {static_cast<int>(points.size()), 1, 1}, .dimensions = 1});
    for (const Point& point : points) cube.values.push_back(point.*axis);
  }
}

std::vector<double> NodeColumns::rowOf(std::span<const float> field) const {
  std::vector<double> row;
  row.reserve(indices.size());
  for (const std::int32_t index : indices)
    row.push_back(index < 0 ? NAN : field[static_cast<std::size_t>(index)]);
  return row;
}

std::string columnKeyOf(const FieldInfo& field) {
  std::string key = field.key + (field.unit.empty() ? "" : "_" + field.unit);
  for (const auto& [sign, letters] : {std::pair<std::string, std::string>{"/", "_per_"}, {"µ", "u"}}) {
    for (std::size_t at = 0; (at = key.find(sign, at)) != std::string::npos;)
      key.replace(at, sign.size(), letters);
  }
  return key;
}

}  // namespace rotorlab
