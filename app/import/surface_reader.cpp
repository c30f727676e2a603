#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkOBJReader.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>

#include "app/import/shape_readers.h"
#include "app/import/vtk_reading.h"
#include "core/geometry/ply.h"
#include "core/support/files.h"

namespace rotorlab {
namespace {

template <typename Reader>
Surface readWith(const std::filesystem::path& path, const char* kind) {
  const ReadableFile file(path, kind);
  const vtkNew<Reader> reader;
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

}  // namespace

Surface readSurface(const std::filesystem::path& file) {
  if (extensionOf(file) == ".stl") return readWith<vtkSTLReader>(file, "an STL file");
  if (extensionOf(file) == ".ply")
    return parsePly(readFile(ReadableFile(file, "a PLY file").path()), file.string());
  return readWith<vtkOBJReader>(file, "an OBJ file");
}

}  // namespace rotorlab
