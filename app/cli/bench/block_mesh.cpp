#include "app/cli/bench/block_mesh.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/mesh/element_shape.h"
#include "core/mesh/voxel_meshes.h"
#include "core/support/files.h"
#include "lib/formats/mesh/mesh_files.h"

namespace rotorlab {

void writeBlockOfTetrahedra(int cubes, const std::filesystem::path& file) {
  constexpr double spacing = 0.3;
  DerivedMesh mesh = tetrahedraOfVoxels({cubes + 1, cubes + 1, spacing, "mm", cubes + 1},
                                        [](std::size_t /*voxel*/) { return true; });
  std::mt19937 random(1);
  std::uniform_real_distribution<double> shift(-0.15 * spacing, 0.15 * spacing);
  std::vector<std::int32_t> numbers(mesh.points.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  const std::vector<Point> regular = mesh.points;
  for (std::size_t node = 0; node < regular.size(); ++node)
    mesh.points[static_cast<std::size_t>(numbers[node])] = {
        regular[node].x + shift(random), regular[node].y + shift(random), regular[node].z + shift(random)};
  std::vector<MeshArray> arrays = {{"fibre", false, 3}};
  for (Element& element : mesh.elements) {
    const auto angle = static_cast<float>(2 * regular[element.node(0)].z / (cubes * spacing));
    arrays[0].values.insert(arrays[0].values.end(), {std::cos(angle), std::sin(angle), 0});
    for (std::int32_t& node : element.nodes) node = numbers[static_cast<std::size_t>(node)];
  }
  writeFile(file, formatVtkMesh(mesh, arrays, {}));
}

}  // namespace rotorlab
