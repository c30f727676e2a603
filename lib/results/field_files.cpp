#include "lib/results/field_files.h"

#include "core/simulation/field_data.h"
#include "lib/formats/cube_files.h"
#include "lib/formats/mesh/mesh_files.h"

namespace rotorlab {

namespace {

// The one place that says how each kind of output with fields is written.

struct FieldWriter {
  std::string extension;
  /// Adds the fields to arrays that hold only the notes, and gives the file's content.
  std::function<std::string(Run& run, const std::vector<std::size_t>& fields, Cubes cubes)> format;
};

FieldWriter writerOnMesh(const std::shared_ptr<const FileMesh>& onFile) {
  return {".vtu", [onFile](Run& run, const std::vector<std::size_t>& fields, const Cubes& cubes) {
            std::vector<MeshArray> arrays;
            for (const std::size_t index : fields) {
              const FieldSample field = fieldOf(run, index);
              arrays.push_back(onFile->arrayOf(columnKeyOf(field.info), numbersOf(field).values()));
            }
            return formatVtkMesh(*onFile->mesh, arrays, cubes.notes);
          }};
}

FieldWriter writerOf(const MeshOutput& output) {
  return writerOnMesh(output.fileMesh);
}

FieldWriter writerOf(const GridOutput& output) {
  if (output.fileMesh) return writerOnMesh(output.fileMesh);
  return {".vti", [grid = output.grid, placement = output.placement](
                      Run& run, const std::vector<std::size_t>& fields, Cubes cubes) {
            const Point scale = placement.scale;
            cubes.spacing = {grid.spacing * scale.x, grid.spacing * scale.y, grid.spacing * scale.z};
            cubes.placement = {placement.origin, placement.axes};
            for (const std::size_t index : fields) {
              const auto [field, solid, glow] = std::get<GridField>(sceneOf(run, index));
              cubes.arrays.push_back(cubeOf(columnKeyOf(field.info), numbersOf(field), grid,
                                            solid ? solid->valueIndices.get() : nullptr));
            }
            return formatVtkCubes(cubes);
          }};
}

FieldWriter writerOf(const TreeOutput& /*output*/) {
  return {".vtp", [](Run& run, const std::vector<std::size_t>& fields, Cubes cubes) {
            for (const std::size_t index : fields) {
              const FieldSample field = fieldOf(run, index);
              cubes.arrays.push_back(cubeOf(columnKeyOf(field.info), *field.values, {}, nullptr));
            }
            return formatVtkTree(*std::get<TreeField>(sceneOf(run, 0)).tree->hierarchy, cubes);
          }};
}

FieldWriter writerFor(const Description& description) {
  return visitScene(description, [](const auto& output) { return writerOf(output); });
}

}  // namespace

HostField numbersOf(const FieldSample& field) {
  std::vector<float> values(field.values->values().begin(), field.values->values().end());
  const std::vector<double>& numbers = field.info.categoryNumbers;
  for (float& value : values) {
    if (value < static_cast<float>(numbers.size()) && !numbers.empty())
      value = static_cast<float>(numbers[static_cast<std::size_t>(value)]);
  }
  return HostField(std::move(values));
}

std::string fieldFileExtension(const Description& description) {
  return writerFor(description).extension;
}

std::string formatFieldFile(Run& run, const std::vector<std::size_t>& fields,
                            const std::map<std::string, std::string>& notes) {
  return writerFor(run.experiment().description()).format(run, fields, {.notes = notes});
}

}  // namespace rotorlab
