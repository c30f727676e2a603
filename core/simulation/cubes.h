#pragma once

#include <map>
#include <vector>

#include "core/geometry/placement.h"

namespace rotorlab {

/// An array of three dimensions, x fastest.
struct Cube {
  std::string name;
  NodeIndex size;
  std::vector<double> values;
  std::string unit;            ///< As the file spells it; empty if it gives none.
  std::size_t components = 1;  ///< Only a VTK file can be given vectors.
  std::size_t dimensions = 3;  ///< With fewer, an HDF5 file leaves out z, and then y.
};

/// Arrays on a grid whose planes may be unevenly spaced, as they go into a file or come out of one.
struct Cubes {
  std::vector<Cube> arrays;
  Point spacing{1, 1, 1};
  std::vector<double> heights;  ///< Of the planes; empty if they are evenly spaced, by spacing.z.
  std::string extension;        ///< Of the file that they should go into, with the dot.
  bool needsDoubles = false;
  std::map<std::string, std::string> notes;  ///< Provenance, for the file's header.
  std::string name = "cubes";
  /// Of the first voxel's centre. Only a VTK file turns the axes; the others have negative spacings instead.
  Placement placement;
  std::string lengthUnit;            ///< Empty if the file gives none.
  std::vector<std::string> notices;  ///< What its reader had to assume.
};

}  // namespace rotorlab
