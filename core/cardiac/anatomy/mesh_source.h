#pragma once

#include <memory>

#include "core/mesh/mesh.h"
#include "core/simulation/solid.h"

namespace rotorlab {

/// The mesh of a file, and how a domain lies in it. It carries the file's arrays over to the domain, whether
/// that is the same mesh, a refined one or voxels.
struct MeshSource {
  /// How the values on an element's corners give the value at a point of it.
  enum class Blend : std::uint8_t {
    Linear,
    Nearest,  ///< For whole numbers, which name things: that of the corners with the most weight.
    Lowest    ///< For whole numbers too: a point between a node of a set and one outside it is outside.
  };

  std::shared_ptr<const MeshFile> file;
  double millimetres = 1;                   ///< In the file's unit.
  std::vector<std::int32_t> elementOfSite;  ///< The file's; -1 for a site outside it.
  /// The arrays of one component that formulas can use, by names that they can spell.
  std::map<std::string, std::shared_ptr<const MeshArray>> arrays;

  /// `place`, in mm, lies in or near the site.
  float valueAt(const MeshArray& array, std::size_t site, Point place, Blend blend) const;
  /// Of unit length, or zero if the array has no direction there.
  Direction fibreAt(const MeshArray& array, std::size_t site, Point place) const;
};

bool holdsWholeNumbers(const MeshArray& array);

}  // namespace rotorlab
