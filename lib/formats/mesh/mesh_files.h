#pragma once

#include "core/mesh/mesh_readers.h"

// Meshes in and out. The readers throw InputError, naming the file and the place in it.
namespace rotorlab {

/// VTK (.vtu, .vtp, .vtk), openCARP (.pts, .elem), TetGen (.node, .ele), Gmsh (.msh), STL, PLY or OBJ. Other
/// cells are cut into triangles and tetrahedra, and those of a higher order keep only their corners.
MeshFile readMesh(const MeshPaths& paths);

/// Whether a legacy .vtk file has an image, and not a mesh.
bool vtkFileHoldsImage(const std::filesystem::path& file);

/// The node numbers in an openCARP .vtx file, or the values in a .dat file, one to a line.
std::vector<double> readNodeNumbers(const std::filesystem::path& file);

/// The bytes of a .vtu file. `notes` go into its field data.
std::string formatVtkMesh(const Mesh& mesh, const std::vector<MeshArray>& arrays,
                          const std::map<std::string, std::string>& notes);

/// The bytes of an openCARP .dat file: a value on each line, and -1 for one that is not finite.
std::string formatNodeValues(std::span<const float> values);

}  // namespace rotorlab
