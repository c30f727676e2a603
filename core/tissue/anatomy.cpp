#include "core/tissue/anatomy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <limits>

#include "core/support/errors.h"
#include "core/support/platform.h"

namespace rotorlab {
namespace {

void numberNodes(Anatomy& anatomy) {
  const Grid& grid = anatomy.grid;
  anatomy.nodeAtPlace.assign(grid.nodeCount(), -1);
  for (std::size_t voxel = 0; voxel < grid.nodeCount(); ++voxel) {
    if (anatomy.labels[voxel] == label::outside) continue;
    for (int corner = 0; corner < 8; ++corner)
      anatomy.nodeAtPlace[voxel + grid.nodeAt(corner & 1, corner >> 1 & 1, corner >> 2)] = 0;
  }
  for (std::size_t place = 0; place < grid.nodeCount(); ++place) {
    if (anatomy.nodeAtPlace[place] < 0) continue;
    anatomy.nodeAtPlace[place] = static_cast<std::int32_t>(anatomy.placeOfNode.size());
    anatomy.placeOfNode.push_back(static_cast<std::uint32_t>(place));
    const auto [x, y, z] = grid.indexOf(place);
    const glm::dvec3 offset = glm::dvec3(x, y, z) - (glm::dvec3(grid.nx, grid.ny, grid.nz) - 1.0) / 2.0;
    anatomy.radius = std::max(anatomy.radius, glm::length(offset) * grid.spacing);
  }
}

/// The mixing function of SplitMix64 (Steele, Lea and Flood 2014): the same on every platform.
std::uint64_t mixed(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// Each unit cell has a random point, and a patch is what lies nearest to one. This is a random number of the
/// patch.
double drawOfPatchAt(glm::dvec3 place, std::uint64_t seed) {
  double nearest = std::numeric_limits<double>::infinity();
  double draw = 0;
  for (int neighbour = 0; neighbour < 27; ++neighbour) {
    const glm::ivec3 cell = glm::ivec3(place) + glm::ivec3(neighbour % 3, neighbour / 3 % 3, neighbour / 9);
    const glm::u64vec3 key(cell);
    const std::uint64_t bits = mixed(mixed(seed) ^ (key.x << 42 | key.y << 21 | key.z));
    const auto share = [bits](int part) { return static_cast<double>(bits >> 16 * part & 0xFFFF) / 0x10000; };
    const double distance =
        glm::distance(place + 1.0, glm::dvec3(cell) + glm::dvec3(share(0), share(1), share(2)));
    if (distance >= nearest) continue;
    nearest = distance;
    draw = share(3);
  }
  return draw;
}

}  // namespace

Grid gridOver(Point extent, double spacing, const std::string& origin) {
  constexpr double bytesAPlace = 32;
  constexpr double mostAlongASide = 16384;
  const glm::dvec3 nodes =
      glm::max(glm::round(glm::dvec3(extent.x, extent.y, extent.z) / spacing), 1.0) + 1.0;
  const double room = std::min<double>(static_cast<double>(physicalMemoryBytes()) / bytesAPlace,
                                       std::numeric_limits<std::int32_t>::max());
  const double excess = std::max(std::cbrt(nodes.x * nodes.y * nodes.z / room),
                                 std::max({nodes.x, nodes.y, nodes.z}) / mostAlongASide);
  if (!(excess <= 1)) {
    throw InputError(
        origin,
        fmt::format("{:.4g} x {:.4g} x {:.4g} mm at tissue.dx = {} mm is {:.0f} x {:.0f} x {:.0f} nodes, "
                    "more than this "
                    "computer can hold. Raise tissue.dx to well over {:.2g} mm, or make the tissue smaller.",
                    extent.x, extent.y, extent.z, spacing, nodes.x, nodes.y, nodes.z, spacing * excess));
  }
  return {static_cast<int>(nodes.x), static_cast<int>(nodes.y), spacing, "mm", static_cast<int>(nodes.z)};
}

Anatomy sampleAnatomy(const Grid& grid, const std::string& origin,
                      const std::function<Voxel(Point centre)>& voxelAt) {
  Anatomy anatomy{grid, std::vector<std::uint8_t>(grid.nodeCount()),
                  std::vector<Direction>(grid.nodeCount())};
#pragma omp parallel for
  for (int k = 0; k < grid.nz - 1; ++k) {
    for (int j = 0; j < grid.ny - 1; ++j) {
      for (int i = 0; i < grid.nx - 1; ++i) {
        const Voxel voxel =
            voxelAt({(i + 0.5) * grid.spacing, (j + 0.5) * grid.spacing, (k + 0.5) * grid.spacing});
        anatomy.labels[grid.nodeAt(i, j, k)] = voxel.label;
        anatomy.fibres[grid.nodeAt(i, j, k)] = voxel.fibre;
      }
    }
  }
  if (std::ranges::all_of(anatomy.labels, [](std::uint8_t value) {
        return value == label::outside || value == label::scar;
      })) {
    throw InputError(
        origin,
        fmt::format("no voxel of {} mm lies in living tissue. Lower tissue.dx, or make the tissue thicker.",
                    grid.spacing));
  }
  numberNodes(anatomy);
  return anatomy;
}

std::vector<bool> patchesOf(const Anatomy& anatomy, double share, double size, std::uint64_t seed) {
  std::vector<bool> inPatch(anatomy.grid.nodeCount());
  if (share == 0) return inPatch;
  for (const std::uint32_t place : anatomy.placeOfNode) {
    const NodeIndex index = anatomy.grid.indexOf(place);
    inPatch[place] =
        drawOfPatchAt((glm::dvec3(index.x, index.y, index.z) + 0.5) * anatomy.grid.spacing / size, seed) <
        share;
  }
  return inPatch;
}

}  // namespace rotorlab
