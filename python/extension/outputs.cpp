#include "python/extension/outputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/mesh/indexed_mesh.h"

namespace rotorlab::python {
namespace {

Numbers columnOf(const Series& series, std::size_t column) {
  std::vector<double> values(series.rowCount());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = series.at(row, column);
  return numbersOf(std::move(values));
}

/// A column of text goes as bytes: each cell in UTF-8, and a zero after it.
Numbers textColumnOf(const DataTable& table, std::size_t column) {
  std::vector<std::uint8_t> bytes;
  for (std::size_t row = 0; row < table.rows.rowCount(); ++row) {
    std::ranges::copy(table.columns[column].texts->at(static_cast<std::size_t>(table.rows.at(row, column))),
                      std::back_inserter(bytes));
    bytes.push_back(0);
  }
  return numbersOf(std::move(bytes));
}

std::vector<std::size_t> shapeOf(NodeIndex size) {
  std::vector<std::size_t> shape;
  for (const int nodes : {size.z, size.y}) {
    if (nodes > 1 || !shape.empty()) shape.push_back(static_cast<std::size_t>(nodes));
  }
  shape.push_back(static_cast<std::size_t>(size.x));
  return shape;
}

Columns layoutOfScene(Run& run, const GridOutput& output) {
  const Grid& grid = output.grid;
  Columns layout = {{"size", numbersOf(std::vector{grid.nz, grid.ny, grid.nx})},
                    {"origin", numbersOf(std::vector{grid.origin.x, grid.origin.y, grid.origin.z})},
                    {"spacing", numbersOf(std::vector{grid.spacing})}};
  const auto solid = std::get<GridField>(sceneOf(run, 0)).solid;
  if (solid && solid->valueIndices) layout.emplace_back("sites", numbersOf(*solid->valueIndices));
  if (output.fileMesh) layout.emplace_back("file_nodes", numbersOf(output.fileMesh->valueIndices));
  return layout;
}

Columns layoutOfScene(Run& run, const MeshOutput& output) {
  const auto mesh = std::get<GridField>(sceneOf(run, 0)).solid->mesh;
  std::vector<double> points;
  for (const Point& point : mesh->points) points.insert(points.end(), {point.x, point.y, point.z});
  std::vector<std::int32_t> corners;
  for (const Element& element : mesh->elements) std::ranges::copy(element.nodes, std::back_inserter(corners));
  Columns layout = {{"points", numbersOf(std::move(points), {mesh->points.size(), 3})},
                    {"elements", numbersOf(std::move(corners), {mesh->elements.size(), 4})}};
  if (output.fileMesh) layout.emplace_back("file_nodes", numbersOf(output.fileMesh->valueIndices));
  return layout;
}

Columns layoutOfScene(Run& run, const TreeOutput& /*output*/) {
  const auto hierarchy = std::get<TreeField>(sceneOf(run, 0)).tree->hierarchy;
  std::vector<std::int64_t> parents;
  std::vector<std::int64_t> depths;
  for (const TreeNode& node : hierarchy->now) {
    parents.push_back(node.parent == noIndex ? -1 : std::int64_t{node.parent});
    depths.push_back(node.depth);
  }
  return {{"parents", numbersOf(std::move(parents))}, {"depths", numbersOf(std::move(depths))}};
}

}  // namespace

std::size_t indexOfField(const Run& run, const std::string& key) {
  const std::vector<FieldInfo>& fields = run.experiment().description().fields();
  std::vector<std::string> keys(fields.size());
  std::ranges::transform(fields, keys.begin(), &FieldInfo::key);
  const auto known = matchWord(key, keys);
  if (!known) throw InputError(fmt::format("unknown field '{}'. {}", key, suggestion(key, keys)));
  const auto index = static_cast<std::size_t>(std::ranges::find(keys, *known) - keys.begin());
  const std::string& needs = fields[index].needs;
  if (!needs.empty() && run.parameters().value(needs) != Value("on"))
    throw InputError(fmt::format("The field '{}' has values only while {} is \"on\".", *known, needs));
  return index;
}

Numbers valuesOfField(Run& run, std::size_t index) {
  const FieldSample sample = fieldOf(run, index);
  const std::span<const float> values = sample.values->values();
  return numbersOf(std::vector(values.begin(), values.end()));
}

Columns layoutOf(Run& run) {
  return visitScene(run.experiment().description(),
                    [&](const auto& output) { return layoutOfScene(run, output); });
}

Columns columnsOfSeries(Run& run, const Series& samples) {
  Columns columns;
  for (const std::size_t column : writtenColumnsOf(run))
    columns.emplace_back(run.experiment().description().columns[column].key, columnOf(samples, column));
  return columns;
}

Named<Columns> columnsOfTables(Run& run, const Series& samples) {
  std::map<std::string, Columns> tables;
  const std::vector<ColumnInfo>& ofSeries = run.experiment().description().columns;
  for (std::size_t column = 0; column < ofSeries.size(); ++column) {
    if (ofSeries[column].table.empty()) continue;
    Columns& excerpt = tables[ofSeries[column].table];
    if (excerpt.empty()) excerpt.emplace_back(ofSeries[0].key, columnOf(samples, 0));
    excerpt.emplace_back(ofSeries[column].key, columnOf(samples, column));
  }
  for (const DataTable& table : tablesOf(run)) {
    Columns& columns = tables[table.name];
    for (std::size_t column = 0; column < table.columns.size(); ++column)
      columns.emplace_back(table.columns[column].key, table.columns[column].texts
                                                          ? textColumnOf(table, column)
                                                          : columnOf(table.rows, column));
  }
  return {std::make_move_iterator(tables.begin()), std::make_move_iterator(tables.end())};
}

Named<Columns> arraysOfFiles(Run& run) {
  Named<Columns> files;
  for (Cubes& cubes : arraysOf(run)) {
    Columns& arrays = files.emplace_back(cubes.name, Columns()).second;
    for (Cube& cube : cubes.arrays) {
      std::vector<std::size_t> shape = shapeOf(cube.size);
      // A table with one row is still a table.
      if (cube.dimensions == 2 && shape.size() == 1) shape.insert(shape.begin(), 1);
      if (cube.components > 1) shape.push_back(cube.components);
      arrays.emplace_back(cube.name, numbersOf(std::move(cube.values), shape));
    }
  }
  for (MeshArrays& file : meshArraysOf(run)) {
    Columns& arrays = files.emplace_back(std::filesystem::path(file.file).stem(), Columns()).second;
    for (MeshArray& array : file.arrays) {
      std::vector<std::size_t> shape = {array.values.size() / array.components};
      if (array.components > 1) shape.push_back(array.components);
      arrays.emplace_back(array.name, numbersOf(std::move(array.values), shape));
    }
  }
  return files;
}

}  // namespace rotorlab::python
