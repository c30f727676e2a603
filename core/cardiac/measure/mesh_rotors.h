#pragma once

#include "core/cardiac/anatomy/region_map.h"
#include "core/cardiac/measure/winding.h"

// Tips on the triangles of a mesh, and filaments in its tetrahedra. mesh_rotors.cl does the same on a device.
namespace rotorlab {

/// Where in a triangle the potential and its lag both have the tip level.
struct TriangleTip {
  int sense = 0;                    ///< As Tip::sense, seen from the triangle's front; 0 if there is no tip.
  std::array<double, 2> weights{};  ///< Of the second corner and the third.
  std::array<double, 2> rises{};    ///< Of the potential, from the first corner to those.
};

Tip tipOnMesh(const Mesh& mesh, std::size_t triangle, const TriangleTip& found);

/// None if the mesh has tetrahedra.
std::vector<Tip> findTipsOnTriangles(const RegionMap& regions, std::span<const double> potential,
                                     std::span<const double> lag, double level);

/// Of tips with the same sense that lie within `reach`, it keeps one. A rotor in a wall of two layers has a
/// tip in each.
std::vector<Tip> withoutTwins(std::vector<Tip> tips, double reach);

/// As findFilaments() does for voxels.
std::vector<float> findFilamentsInTetrahedra(const IndexedMesh& mesh, std::span<const float> potential,
                                             std::span<const float> lag, double level);

}  // namespace rotorlab
