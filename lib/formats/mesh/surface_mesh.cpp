#include "lib/formats/mesh/surface_mesh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/errors.h"
#include "core/support/files.h"
#include "lib/formats/surface_reader.h"

namespace rotorlab {
namespace {

void checkSurface(const Surface& surface, const std::string& origin) {
  if (surface.triangles.empty())
    throw InputError(origin, "the file has no triangles. Export a closed surface.");
  if (surface.points.size() > std::numeric_limits<std::int32_t>::max())
    throw InputError(origin, "the file has more points than can be held in memory. Use a coarser mesh.");
  for (const auto& triangle : surface.triangles) {
    if (std::ranges::max(triangle) >= surface.points.size())
      throw InputError(origin, "a face names a point that the file does not have. Export it again.");
  }
  for (const Point& point : surface.points) {
    if (!std::isfinite(point.x + point.y + point.z))
      throw InputError(origin, "a point of the surface is not a finite number. Export it again.");
  }
}

}  // namespace

void readSurfaceMesh(const std::filesystem::path& file, MeshBuilder& builder) {
  std::vector<MeshArray> properties;
  Surface surface = readSurfaceAsWritten(file, &properties);
  checkSurface(surface, file.string());
  const auto written = surface.triangles;
  dropRepeatedFaces(surface);
  std::size_t kept = 0;
  for (const auto& triangle : written) {
    if (kept == surface.triangles.size() || triangle != surface.triangles[kept]) {
      builder.skipCell();
      continue;
    }
    std::array<std::int32_t, 3> corners{};
    std::ranges::transform(triangle, corners.begin(),
                           [](std::size_t corner) { return static_cast<std::int32_t>(corner); });
    builder.addCell(CellShape::Triangle, corners);
    ++kept;
  }
  if (kept < written.size())
    builder.notice(
        fmt::format("Triangles that repeat others ({} in the file) are left out.", written.size() - kept));
  // A property falls short only if the header has two kinds of vertex or of face.
  for (MeshArray& array : properties) {
    if (array.values.size() == (array.isOnNodes ? surface.points.size() : written.size()))
      builder.addArray(std::move(array));
  }
  MeshFile& mesh = builder.mesh();
  mesh.points = std::move(surface.points);
  const std::map<std::string, std::string> formats = {{".stl", "STL"}, {".ply", "PLY"}, {".obj", "OBJ"}};
  mesh.format = formats.at(contentExtensionOf(file));
  mesh.firstNumber = mesh.format == "OBJ" ? 1 : 0;
}

}  // namespace rotorlab
