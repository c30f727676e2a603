#pragma once

#include <filesystem>

namespace rotorlab {

/// Writes a .vtu file of a block with so many cubes of 0.3 mm along each side, each cut into six tetrahedra.
/// As in a mesh from a generator, its nodes are irregular and in no order, and its fibres turn.
void writeBlockOfTetrahedra(int cubes, const std::filesystem::path& file);

/// The same for half an ellipsoidal shell as large as a left ventricle, with nodes 0.4 mm apart.
void writeVentricleOfTetrahedra(const std::filesystem::path& file);

}  // namespace rotorlab
