#pragma once

#include <filesystem>

#include "core/mesh/mesh.h"

namespace rotorlab {

/// The files of one mesh. Any of them may be gzipped.
struct MeshPaths {
  std::filesystem::path file;
  /// The other half of a mesh in two files: .pts for .elem, .node for .ele, or the other way round.
  std::filesystem::path partner;
  std::filesystem::path fibres;  ///< An openCARP .lon file; may be empty.
};

/// Readers of meshes. They need libraries that `core` does without, and throw InputError.
struct MeshReaders {
  MeshFile (*mesh)(const MeshPaths&) = nullptr;
  /// Whether a legacy .vtk file has an image, and not a mesh.
  bool (*holdsImage)(const std::filesystem::path&) = nullptr;
  /// The node numbers in an openCARP .vtx file, or the values in a .dat file.
  std::vector<double> (*numbers)(const std::filesystem::path&) = nullptr;
};

}  // namespace rotorlab
