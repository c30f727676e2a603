#include <fmt/core.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/support/errors.h"
#include "lib/formats/mesh/mesh_files.h"
#include "lib/formats/vtk_writing.h"

namespace rotorlab {
namespace {

void setVtkPoints(vtkUnstructuredGrid& grid, const std::vector<Point>& points) {
  const vtkNew<vtkDoubleArray> coordinates;
  coordinates->SetNumberOfComponents(3);
  double* next = coordinates->WritePointer(0, 3 * std::ssize(points));
  for (const Point& point : points) next = std::ranges::copy(std::array{point.x, point.y, point.z}, next).out;
  const vtkNew<vtkPoints> holder;
  holder->SetData(coordinates);
  grid.SetPoints(holder);
}

template <typename Indices>
void setVtkCells(vtkUnstructuredGrid& grid, const std::vector<Element>& elements) {
  constexpr std::array<unsigned char, 5> typeOfSize = {0, 0, VTK_LINE, VTK_TRIANGLE, VTK_TETRA};
  const vtkNew<Indices> offsets;
  const vtkNew<Indices> nodes;
  const vtkNew<vtkUnsignedCharArray> types;
  auto* offset = offsets->WritePointer(0, std::ssize(elements) + 1);
  auto* node = nodes->WritePointer(0, 4 * std::ssize(elements));
  unsigned char* type = types->WritePointer(0, std::ssize(elements));
  typename Indices::ValueType used = 0;
  for (const Element& element : elements) {
    *offset++ = used;
    *type++ = typeOfSize.at(element.size());
    for (const std::int32_t corner : element.corners()) node[used++] = corner;
  }
  *offset = used;
  nodes->SetNumberOfValues(used);
  const vtkNew<vtkCellArray> cells;
  cells->SetData(offsets.Get(), nodes.Get());
  grid.SetCells(types, cells);
}

}  // namespace

std::string formatVtkMesh(const Mesh& mesh, const std::vector<MeshArray>& arrays,
                          const std::map<std::string, std::string>& notes) {
  const vtkNew<vtkUnstructuredGrid> grid;
  setVtkPoints(*grid, mesh.points);
  // Narrow indices halve the bytes to compress.
  if (mesh.elements.size() < std::numeric_limits<std::int32_t>::max() / 4) {
    setVtkCells<vtkTypeInt32Array>(*grid, mesh.elements);
  } else {
    setVtkCells<vtkTypeInt64Array>(*grid, mesh.elements);
  }
  for (const MeshArray& array : arrays) {
    if (array.values.size() !=
        array.components * (array.isOnNodes ? mesh.points.size() : mesh.elements.size()))
      throw RunError(fmt::format("The array '{}' does not fit the mesh.", array.name));
    const vtkNew<vtkFloatArray> values;
    values->SetName(array.name.c_str());
    values->SetNumberOfComponents(static_cast<int>(array.components));
    std::ranges::copy(array.values, values->WritePointer(0, std::ssize(array.values)));
    vtkDataSetAttributes& owner =
        *grid->GetAttributes(array.isOnNodes ? vtkDataObject::POINT : vtkDataObject::CELL);
    owner.AddArray(values);
    // ParaView colours by the active array when it opens the file.
    if (array.components == 1 && owner.GetScalars() == nullptr) owner.SetActiveScalars(array.name.c_str());
  }
  // Python's meshio cannot read a file that has an array of strings, so the notes are arrays of bytes.
  for (const auto& [name, text] : notes) {
    const vtkNew<vtkUnsignedCharArray> note;
    note->SetName(name.c_str());
    std::ranges::copy(text, note->WritePointer(0, std::ssize(text)));
    grid->GetFieldData()->AddArray(note);
  }
  return bytesOfVtkFile(*vtkNew<vtkXMLUnstructuredGridWriter>(), *grid, {});
}

std::string formatNodeValues(std::span<const float> values) {
  std::string text;
  for (const float value : values)
    fmt::format_to(std::back_inserter(text), "{}\n", std::isfinite(value) ? value : -1);
  return text;
}

}  // namespace rotorlab
