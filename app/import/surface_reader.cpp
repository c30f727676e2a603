#include <vtkCellArray.h>
#include <vtkIdList.h>
#include <vtkOBJReader.h>
#include <vtkPLYReader.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>

#include "app/import/shape_readers.h"
#include "app/import/vtk_reading.h"
#include "core/support/files.h"

namespace rotorlab {
namespace {

template <typename Reader>
Surface readWith(const std::filesystem::path& path, const char* kind) {
  const ReadableFile file(path, kind);
  const vtkNew<Reader> reader;
  reader->SetFileName(file.path());
  file.readWith(*reader);
  vtkPolyData& mesh = *reader->GetOutput();

  Surface surface;
  for (vtkIdType i = 0; i < mesh.GetNumberOfPoints(); ++i) {
    const double* point = mesh.GetPoint(i);
    surface.points.push_back({point[0], point[1], point[2]});
  }
  // A fan covers a concave face wrongly, but crosses each ray an even number of times too often.
  const vtkNew<vtkIdList> face;
  const auto corner = [&](vtkIdType i) { return static_cast<std::size_t>(face->GetId(i)); };
  for (mesh.GetPolys()->InitTraversal(); mesh.GetPolys()->GetNextCell(face) != 0;) {
    for (vtkIdType i = 2; i < face->GetNumberOfIds(); ++i)
      surface.triangles.push_back({corner(0), corner(i - 1), corner(i)});
  }
  return surface;
}

}  // namespace

Surface readSurface(const std::filesystem::path& file) {
  if (extensionOf(file) == ".stl") return readWith<vtkSTLReader>(file, "an STL file");
  if (extensionOf(file) == ".ply") return readWith<vtkPLYReader>(file, "a PLY file");
  return readWith<vtkOBJReader>(file, "an OBJ file");
}

}  // namespace rotorlab
