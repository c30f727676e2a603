#include "lib/formats/surface_reader.h"

#include <fmt/core.h>
#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>

#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/formats/shape_readers.h"
#include "lib/formats/text_surfaces.h"
#include "lib/formats/vtk_reading.h"

namespace rotorlab {
namespace {

/// The size that a binary STL file would have, by the count of triangles in its header.
std::size_t promisedSizeOfStl(std::string_view bytes) {
  constexpr std::size_t header = 84;
  constexpr std::size_t triangle = 50;
  std::size_t count = 0;
  for (std::size_t at = header; bytes.size() >= header && at-- > header - 4;)
    count = count << 8 | static_cast<unsigned char>(bytes[at]);
  return header + triangle * count;
}

Surface readBinaryStl(const ReadableFile& file) {
  const vtkNew<vtkSTLReader> reader;
  reader->SetFileName(file.path());
  file.attempt([&] { reader->Update(); });
  vtkPolyData& mesh = *reader->GetOutput();

  Surface surface;
  for (vtkIdType i = 0; i < mesh.GetNumberOfPoints(); ++i) {
    const double* point = mesh.GetPoint(i);
    surface.points.push_back({point[0], point[1], point[2]});
  }
  const vtkNew<vtkIdList> face;
  for (mesh.GetPolys()->InitTraversal(); mesh.GetPolys()->GetNextCell(face) != 0;)
    surface.addPolygon({face->begin(), face->end()});
  return surface;
}

Surface readStl(const std::filesystem::path& path) {
  const ReadableFile file(path, "an STL file");
  const std::string bytes = file.bytes();
  const std::size_t promised = promisedSizeOfStl(bytes);
  if (bytes.size() == promised) return readBinaryStl(file);
  // A binary file may begin with "solid" too, so the first word does not tell.
  const std::string text = decodeText(bytes);
  if (lowerCase(text).find("vertex") != std::string::npos) return parseTextStl(text, path.string());
  // Some programs write a wrong count, but whole triangles.
  if (bytes.size() < promised && bytes.size() % 50 != 84 % 50) {
    file.refuse(
        fmt::format("It has no 'vertex' lines, and as a binary file it is cut short, at {} of {} bytes.",
                    bytes.size(), promised));
  }
  return readBinaryStl(file);
}

}  // namespace

Surface readSurfaceAsWritten(const std::filesystem::path& file, std::vector<MeshArray>* properties) {
  if (contentExtensionOf(file) == ".stl") return readStl(file);
  if (contentExtensionOf(file) == ".ply")
    return parsePly(ReadableFile(file, "a PLY file").bytes(), file.string(), properties);
  return parseObj(decodeText(ReadableFile(file, "an OBJ file").bytes()), file.string());
}

Surface readSurface(const std::filesystem::path& file) {
  Surface surface = readSurfaceAsWritten(file, nullptr);
  dropRepeatedFaces(surface);
  return surface;
}

}  // namespace rotorlab
