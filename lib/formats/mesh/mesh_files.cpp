#include "lib/formats/mesh/mesh_files.h"

#include <fmt/core.h>

#include "core/support/errors.h"
#include "core/support/progress.h"
#include "lib/formats/mesh/gmsh.h"
#include "lib/formats/mesh/opencarp.h"
#include "lib/formats/mesh/surface_mesh.h"
#include "lib/formats/mesh/tetgen.h"
#include "lib/formats/mesh/vtk_mesh.h"
#include "lib/formats/vtk_reading.h"

namespace rotorlab {
namespace {

ReadingProgress partOf(const ReadingProgress& whole, double from, double to) {
  return [=](double share) { whole(from + share * (to - from)); };
}

TextRows rowsOfFile(const std::filesystem::path& file, const char* kind, const ReadingProgress& progress) {
  return {ReadableFile(file, kind).bytes(), file.string(), progress};
}

/// The one of a mesh's two files that has this extension. If none is named, it is looked for beside the
/// other.
std::filesystem::path halfOfMesh(const MeshPaths& paths, const std::string& extension) {
  if (contentExtensionOf(paths.file) == extension) return paths.file;
  if (!paths.partner.empty()) return paths.partner;
  std::filesystem::path plain = paths.file;
  if (extensionOf(plain) == ".gz") plain.replace_extension();
  plain.replace_extension(extension);
  std::error_code ignored;
  for (const std::string& candidate : {plain.string(), plain.string() + ".gz"}) {
    if (std::filesystem::exists(candidate, ignored)) return candidate;
  }
  throw InputError(
      paths.file.string(),
      fmt::format("this is half of a mesh. Put the other half, {}, beside it.", plain.filename().string()));
}

void readCells(const MeshPaths& paths, MeshBuilder& builder, const ReadingProgress& progress) {
  const std::string extension = contentExtensionOf(paths.file);
  const ReadingProgress ofNodes = partOf(progress, 0, 0.2);
  const ReadingProgress ofElements = partOf(progress, 0.2, 1);
  if (extension == ".vtu" || extension == ".vtp" || extension == ".vtk") {
    readVtkMesh(paths.file, builder, progress);
  } else if (extension == ".pts" || extension == ".elem") {
    parseCarpPoints(rowsOfFile(halfOfMesh(paths, ".pts"), "openCARP nodes", ofNodes), builder);
    parseCarpElements(rowsOfFile(halfOfMesh(paths, ".elem"), "openCARP elements", ofElements), builder);
  } else if (extension == ".node" || extension == ".ele") {
    const ReadableFile nodes(halfOfMesh(paths, ".node"), "TetGen nodes");
    const ReadableFile elements(halfOfMesh(paths, ".ele"), "TetGen elements");
    parseTetgen(tetgenRows(nodes.bytes(), nodes.name(), ofNodes),
                tetgenRows(elements.bytes(), elements.name(), ofElements), builder);
  } else if (extension == ".msh") {
    parseGmsh(ReadableFile(paths.file, "a Gmsh mesh").bytes(), paths.file.string(), builder, progress);
  } else if (extension == ".stl" || extension == ".ply" || extension == ".obj") {
    readSurfaceMesh(paths.file, builder);
  } else {
    throw InputError(
        paths.file.string(),
        "this is not a kind of mesh that is read. Convert it to .vtu, .vtp, .vtk, .pts and .elem, .node and "
        ".ele, .msh, .stl, .ply or .obj, as with ParaView or meshio.");
  }
}

}  // namespace

MeshFile readMesh(const MeshPaths& paths) {
  const std::string task = "Reading " + paths.file.filename().string();
  const ReadingProgress progress = [&](double share) { reportProgress(task, share); };
  const double shareOfCells = paths.fibres.empty() ? 1 : 0.6;
  progress(0);
  try {
    MeshBuilder builder;
    readCells(paths, builder, partOf(progress, 0, shareOfCells));
    if (!paths.fibres.empty())
      parseCarpFibres(rowsOfFile(paths.fibres, "openCARP fibres", partOf(progress, shareOfCells, 1)),
                      builder);
    MeshFile mesh = builder.finish(paths.file.string());
    progress(1);
    return mesh;
  } catch (const std::bad_alloc&) {
    throw InputError(paths.file.string(), "the mesh is more than the memory can hold. Use a coarser one.");
  }
}

bool vtkFileHoldsImage(const std::filesystem::path& file) {
  return legacyDatasetOf(ReadableFile(file, "a VTK file")) == "structured_points";
}

std::vector<double> readNodeNumbers(const std::filesystem::path& file) {
  if (contentExtensionOf(file) == ".vtx") return parseCarpNodeList(rowsOfFile(file, "a list of nodes", {}));
  return parseCarpValues(rowsOfFile(file, "a list of values", {}));
}

}  // namespace rotorlab
