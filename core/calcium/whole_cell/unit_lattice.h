#pragma once

#include <array>

#include "core/geometry/grid.h"

namespace rotorlab {

/// The arrays of a whole cell's state, each with a value for every release unit. The kernels have the same
/// numbers in release_units.cl.
namespace unit_array {
/// What moves, in voxels, the cleft and the submembrane space alike. The last three are bound calcium.
enum Mobile : std::uint8_t { Free, Atp, Dye, Egta, MobileCount };
/// The cleft and the submembrane space also have two buffers on the membrane.
inline constexpr std::size_t perSpace = MobileCount + 2;
/// A voxel also has the network reticulum, and from firstFixed on the buffers that do not move.
inline constexpr std::size_t network = MobileCount;
inline constexpr std::size_t firstFixed = network + 1;
inline constexpr std::size_t myosinCalcium = firstFixed + 4;
inline constexpr std::size_t myosinMagnesium = myosinCalcium + 1;
inline constexpr std::size_t perVoxel = myosinMagnesium + 1;

/// The voxel at (x, y, z) within a unit is its corner x + 2 y + 4 z.
inline constexpr std::size_t corners = 8;
/// The corners with which a unit's cleft, submembrane space and junctional reticulum exchange calcium.
inline constexpr std::array<std::size_t, 2> homes = {0, 4};
constexpr std::size_t ofVoxel(std::size_t quantity, std::size_t corner) {
  return quantity * corners + corner;
}

inline constexpr std::size_t cleft = perVoxel * corners;
inline constexpr std::size_t submembrane = cleft + perSpace;
/// Free calcium and that on calsequestrin together.
inline constexpr std::size_t junctionalTotal = submembrane + perSpace;
/// Counts of receptors, which are free of calsequestrin or bound to it.
inline constexpr std::size_t closedFree = junctionalTotal + 1;
inline constexpr std::size_t openFree = closedFree + 1;
inline constexpr std::size_t closedBound = closedFree + 2;
inline constexpr std::size_t openBound = closedFree + 3;
/// An exponential random number, less the rates of transitions that have been integrated since it was drawn.
inline constexpr std::size_t clock = closedFree + 4;
inline constexpr std::size_t count = clock + 1;
}  // namespace unit_array

/// Release units side by side, each of 2 x 2 x 2 voxels. Places are in µm from the centre of the first voxel.
struct UnitLattice {
  static constexpr Point voxelSize = {0.825, 0.38, 0.38};

  Grid units;  ///< Only numbers them.

  std::size_t unitCount() const { return units.nodeCount(); }
  NodeIndex voxels() const { return {2 * units.nx, 2 * units.ny, 2 * units.nz}; }

  /// Where a state has one value. The state is array after array.
  std::size_t placeOf(std::size_t array, std::size_t unit) const { return array * unitCount() + unit; }
  std::size_t placeOfVoxel(std::size_t quantity, NodeIndex voxel) const {
    return placeOf(unit_array::ofVoxel(
                       quantity, static_cast<std::size_t>(voxel.x % 2 + voxel.y % 2 * 2 + voxel.z % 2 * 4)),
                   units.nodeAt(voxel.x / 2, voxel.y / 2, voxel.z / 2));
  }

  /// Between the unit's two home voxels.
  Point cleftOf(std::size_t unit) const {
    const NodeIndex at = units.indexOf(unit);
    return {2 * at.x * voxelSize.x, 2 * at.y * voxelSize.y, (2 * at.z + 0.5) * voxelSize.z};
  }

  /// Fields are drawn on a grid of cubes, so they are interpolated between the longer voxels along x.
  Grid shownGrid() const {
    return {static_cast<int>((voxels().x - 1) * voxelSize.x / voxelSize.y) + 1, voxels().y, voxelSize.y, "µm",
            voxels().z};
  }
};

}  // namespace rotorlab
