#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataWriter.h>

#include <algorithm>

#include <vtkCellArray.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataWriter.h>
#include "core/geometry/vectors.h"
#include "core/support/files.h"
#include "lib/formats/cube_files.h"
#include "lib/formats/vtk_reading.h"
#include "lib/formats/vtk_writing.h"

namespace rotorlab {
namespace {

template <typename Visit>
void forEachScalarArray(vtkFieldData& arrays, const Visit& visit) {
  for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
    vtkDataArray* array = arrays.GetArray(i);
    if (array == nullptr || array->GetNumberOfComponents() != 1) continue;
    if (array->GetName() != nullptr && isVtkBookkeeping(array->GetName())) continue;
    std::vector<double> values(static_cast<std::size_t>(array->GetNumberOfTuples()));
    for (std::size_t at = 0; at < values.size(); ++at)
      values[at] = array->GetComponent(static_cast<vtkIdType>(at), 0);
    visit(decodeText(array->GetName() == nullptr ? "" : array->GetName()), std::move(values));
  }
}

void addArray(vtkFieldData& arrays, const std::string& name, const std::vector<double>& values,
              bool inDoubles, std::size_t components = 1) {
  const auto array =
      vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(inDoubles ? VTK_DOUBLE : VTK_FLOAT));
  array->SetName(name.c_str());
  array->SetNumberOfComponents(static_cast<int>(components));
  array->SetNumberOfValues(std::ssize(values));
  for (std::size_t at = 0; at < values.size(); ++at)
    array->SetComponent(static_cast<vtkIdType>(at / components), static_cast<int>(at % components),
                        values[at]);
  arrays.AddArray(array);
}

}  // namespace

Cubes readVtkCubes(const std::filesystem::path& file) {
  Cubes cubes;
  visitImageData(file, [&](vtkImageData& image, const ReadableFile& readable) {
    cubes.spacing = {std::abs(image.GetSpacing()[0]), std::abs(image.GetSpacing()[1]),
                     std::abs(image.GetSpacing()[2])};
    cubes.placement = placementOf(image, readable);
    for (const int less : {0, 1}) {
      // The values of cells belong to their centres.
      if (less == 1 && cubes.arrays.empty())
        cubes.placement = cubes.placement.startingAt(pointOf(vectorOf(cubes.spacing) / 2.0));
      const auto along = [&](int axis) { return std::max(1.0, 0.0 + image.GetDimensions()[axis] - less); };
      vtkFieldData& arrays =
          less == 0 ? static_cast<vtkFieldData&>(*image.GetPointData()) : *image.GetCellData();
      forEachScalarArray(arrays, [&](const std::string& name, std::vector<double> values) {
        Cube& cube = cubes.arrays.emplace_back(emptyCube(name, {along(0), along(1), along(2)}, file));
        if (values.size() != cube.values.size())
          readable.refuse("The array '" + name + "' does not fill the image.");
        cube.values = std::move(values);
      });
    }
    forEachScalarArray(*image.GetFieldData(),
                       [&](const std::string& name, const std::vector<double>& values) {
                         takeCoordinates(cubes, name, values, file);
                       });
  });
  return cubes;
}

std::string formatVtkCubes(const Cubes& cubes) {
  const vtkNew<vtkImageData> image;
  const NodeIndex size = cubes.arrays.at(0).size;
  image->SetDimensions(size.x, size.y, size.z);
  image->SetSpacing(cubes.spacing.x, cubes.spacing.y, cubes.spacing.z);
  const auto& [x, y, z] = cubes.placement.axes;
  image->SetDirectionMatrix(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z);
  image->SetOrigin(cubes.placement.origin.x, cubes.placement.origin.y, cubes.placement.origin.z);
  for (const Cube& cube : cubes.arrays)
    addArray(*image->GetPointData(), cube.name, cube.values, cubes.needsDoubles, cube.components);
  image->GetPointData()->SetActiveScalars(cubes.arrays[0].name.c_str());
  if (!cubes.heights.empty()) addArray(*image->GetFieldData(), "z", cubes.heights, true);
  return bytesOfVtkFile(*vtkNew<vtkXMLImageDataWriter>(), *image, cubes.notes);
}

std::string formatVtkTree(const Hierarchy& hierarchy, const Cubes& fields) {
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> lines;
  std::vector<double> parents;
  for (const TreeNode& nest : hierarchy.now) {
    const vtkIdType own = points->InsertNextPoint(
        static_cast<double>(parents.size()) / static_cast<double>(hierarchy.now.size()), -0.1 * nest.depth,
        0);
    lines->InsertNextCell({nest.parent == noIndex ? own : nest.parent, own});
    parents.push_back(nest.parent == noIndex ? -1.0 : nest.parent);
  }
  const vtkNew<vtkPolyData> tree;
  tree->SetPoints(points);
  tree->SetLines(lines);
  for (const Cube& cube : fields.arrays) addArray(*tree->GetPointData(), cube.name, cube.values, false);
  addArray(*tree->GetPointData(), "parent", parents, true);
  return bytesOfVtkFile(*vtkNew<vtkXMLPolyDataWriter>(), *tree, fields.notes);
}

}  // namespace rotorlab
