#include "app/cli/bench/meshes.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/mesh/element_shape.h"
#include "core/mesh/voxel_meshes.h"
#include "core/support/files.h"
#include "lib/formats/mesh/mesh_files.h"

namespace rotorlab {

namespace {

/// Moves the nodes a little and shuffles their numbers, as a mesh generator would leave them.
void writeRoughened(DerivedMesh mesh, double spacing, const std::function<Point(Point)>& fibreAt,
                    const std::filesystem::path& file) {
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
    const Point fibre = fibreAt(regular[element.node(0)]);
    for (const double part : {fibre.x, fibre.y, fibre.z})
      arrays[0].values.push_back(static_cast<float>(part));
    for (std::int32_t& node : element.nodes) node = numbers[static_cast<std::size_t>(node)];
  }
  writeFile(file, formatVtkMesh(mesh, arrays, {}));
}

}  // namespace

void writeBlockOfTetrahedra(int cubes, const std::filesystem::path& file) {
  constexpr double spacing = 0.3;
  const auto fibreAt = [&](Point at) {
    const double angle = 2 * at.z / (cubes * spacing);
    return Point{std::cos(angle), std::sin(angle), 0};
  };
  const Grid grid{cubes + 1, cubes + 1, spacing, "mm", cubes + 1};
  writeRoughened(tetrahedraOfVoxels(grid, [](std::size_t /*voxel*/) { return true; }), spacing, fibreAt,
                 file);
}

void writeVentricleOfTetrahedra(const std::filesystem::path& file) {
  constexpr double spacing = 0.4;
  constexpr double radius = 24;
  constexpr double length = 52;
  constexpr double wall = 8;
  // Below 1 inside the ellipsoid that lies so deep under the outer surface.
  const auto levelAt = [](Point at, double depth) {
    return std::hypot((at.x - radius) / (radius - depth), (at.y - radius) / (radius - depth),
                      at.z / (length - depth));
  };
  const auto fibreAt = [&](Point at) {
    const double inwards = (1 - levelAt(at, 0)) / (levelAt(at, wall) - levelAt(at, 0));
    const double helix = 2 * inwards - 1;
    const double round = std::atan2(at.y - radius, at.x - radius);
    return Point{-std::sin(round) * std::cos(helix), std::cos(round) * std::cos(helix), std::sin(helix)};
  };
  const auto across = static_cast<int>(2 * radius / spacing) + 2;
  const Grid grid{across, across, spacing, "mm", static_cast<int>(length / spacing) + 2};
  const auto isFilled = [&](std::size_t voxel) {
    const Point at = grid.positionOf(grid.indexOf(voxel));
    return levelAt(at, 0) < 1 && levelAt(at, wall) > 1;
  };
  writeRoughened(tetrahedraOfVoxels(grid, isFilled), spacing, fibreAt, file);
}

}  // namespace rotorlab
