#pragma once

#include <filesystem>

#include "core/radiative/solver/medium.h"
#include "core/simulation/cubes.h"
#include "core/simulation/scenario.h"

namespace rotorlab {

/// Throws InputError.
using CubeReader = Cubes (*)(const std::filesystem::path&);

std::vector<std::string> cubeExtensions();

/// The user's own cubes, checked, with the bottom plane first. Epsilon and B may be empty.
struct UserMedium {
  Lattice lattice;
  Medium medium;
  /// Where the first voxel lies in the file, and which way the axes run there.
  Placement placement;
  std::string lengthUnit;
};

/// Declares the files of epsilon and B, and reads them all. Throws InputError.
UserMedium declareUserMedium(ParameterReader& reader, Scenario& scenario, const std::filesystem::path& file,
                             CubeReader readCubes);

}  // namespace rotorlab
