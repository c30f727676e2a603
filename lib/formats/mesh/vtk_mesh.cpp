#include "lib/formats/mesh/vtk_mesh.h"

#include <fmt/core.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDataSetReader.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include <cmath>

#include "core/support/platform.h"
#include "lib/formats/mesh/vtk_mesh_checks.h"
#include "lib/formats/trial_reading.h"
#include "lib/formats/vtk_xml_reader.h"

namespace rotorlab {
namespace {

constexpr const char* vtkMeshKind = "a VTK mesh";

struct LoadedVtkMesh {
  vtkSmartPointer<vtkDataSet> data;
  std::size_t pieces = 1;
};

template <typename Reader>
LoadedVtkMesh loadXmlMesh(const ReadableFile& file) {
  const vtkNew<CheckedXmlReader<Reader>> reader;
  std::size_t pieces = 0;
  reader->read(file, [&](vtkXMLDataElement& root) { pieces = checkXmlMesh(root, file); });
  return {reader->GetOutput(), pieces};
}

LoadedVtkMesh loadVtkMesh(const ReadableFile& file) {
  if (contentExtensionOf(file.name()) == ".vtu") return loadXmlMesh<vtkXMLUnstructuredGridReader>(file);
  if (contentExtensionOf(file.name()) == ".vtp") return loadXmlMesh<vtkXMLPolyDataReader>(file);
  const vtkNew<vtkDataSetReader> reader;
  reader->SetFileName(file.path());
  reader->ReadAllScalarsOn();
  reader->ReadAllVectorsOn();
  reader->ReadAllNormalsOn();
  reader->ReadAllTensorsOn();
  reader->ReadAllColorScalarsOn();
  reader->ReadAllTCoordsOn();
  reader->ReadAllFieldsOn();
  file.attempt([&] { reader->Update(); });
  if (reader->GetOutput() == nullptr) file.refuse("It has no dataset. Export it again.");
  return {reader->GetOutput()};
}

std::optional<CellShape> shapeOfVtkCell(int type) {
  switch (type) {
    case VTK_VERTEX:
    case VTK_POLY_VERTEX: return CellShape::Vertex;
    case VTK_POLY_LINE: return CellShape::Polyline;
    case VTK_TRIANGLE_STRIP: return CellShape::Strip;
    case VTK_POLYGON: return CellShape::Polygon;
    case VTK_PIXEL: return CellShape::Pixel;
    case VTK_VOXEL: return CellShape::Voxel;
    case VTK_LINE:
    case VTK_QUADRATIC_EDGE:
    case VTK_CUBIC_LINE:
    case VTK_LAGRANGE_CURVE:
    case VTK_BEZIER_CURVE: return CellShape::Line;
    case VTK_TRIANGLE:
    case VTK_QUADRATIC_TRIANGLE:
    case VTK_BIQUADRATIC_TRIANGLE:
    case VTK_LAGRANGE_TRIANGLE:
    case VTK_BEZIER_TRIANGLE: return CellShape::Triangle;
    case VTK_QUAD:
    case VTK_QUADRATIC_QUAD:
    case VTK_BIQUADRATIC_QUAD:
    case VTK_QUADRATIC_LINEAR_QUAD:
    case VTK_LAGRANGE_QUADRILATERAL:
    case VTK_BEZIER_QUADRILATERAL: return CellShape::Quadrilateral;
    case VTK_TETRA:
    case VTK_QUADRATIC_TETRA:
    case VTK_LAGRANGE_TETRAHEDRON:
    case VTK_BEZIER_TETRAHEDRON: return CellShape::Tetrahedron;
    case VTK_PYRAMID:
    case VTK_QUADRATIC_PYRAMID:
    case VTK_TRIQUADRATIC_PYRAMID:
    case VTK_LAGRANGE_PYRAMID:
    case VTK_BEZIER_PYRAMID: return CellShape::Pyramid;
    case VTK_WEDGE:
    case VTK_QUADRATIC_WEDGE:
    case VTK_QUADRATIC_LINEAR_WEDGE:
    case VTK_BIQUADRATIC_QUADRATIC_WEDGE:
    case VTK_LAGRANGE_WEDGE:
    case VTK_BEZIER_WEDGE: return CellShape::Wedge;
    case VTK_HEXAHEDRON:
    case VTK_QUADRATIC_HEXAHEDRON:
    case VTK_TRIQUADRATIC_HEXAHEDRON:
    case VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON:
    case VTK_LAGRANGE_HEXAHEDRON:
    case VTK_BEZIER_HEXAHEDRON: return CellShape::Hexahedron;
    default: return std::nullopt;
  }
}

/// Copies what VTK has loaded. VTK does not check that the parts agree, so nothing here relies on that.
class VtkMeshCopier {
 public:
  VtkMeshCopier(vtkDataSet& data, const ReadableFile& file, MeshBuilder& builder)
      : data_(data), file_(file), builder_(builder), ghosts_(data.GetCellGhostArray()) {}

  void copy() {
    copyPoints();
    copyCells();
    copyArrays(*data_.GetPointData(), true, builder_.mesh().points.size());
    copyArrays(*data_.GetCellData(), false, builder_.cellCount());
    if (skipped_ > 0) {
      builder_.notice(fmt::format(
          "Cells that are empty, hidden, or copies from another piece ({} in the file) are left out.",
          skipped_));
    }
  }

 private:
  void checkGridSize() {
    const auto lengthOf = [](vtkDataArray* array) {
      return array == nullptr ? -1 : array->GetNumberOfTuples();
    };
    bool fits = true;
    if (auto* grid = vtkRectilinearGrid::SafeDownCast(&data_)) {
      const int* size = grid->GetDimensions();
      fits = lengthOf(grid->GetXCoordinates()) == size[0] && lengthOf(grid->GetYCoordinates()) == size[1] &&
             lengthOf(grid->GetZCoordinates()) == size[2];
      constexpr double bytesOfCutVoxel = 6 * bytesToReadACell + bytesToReadANode;
      if (bytesOfCutVoxel * size[0] * size[1] * size[2] > static_cast<double>(physicalMemoryBytes()))
        file_.refuse("Its cells are more than the memory can hold. Use a coarser grid.");
    } else if (auto* bent = vtkStructuredGrid::SafeDownCast(&data_)) {
      const int* size = bent->GetDimensions();
      fits = 1.0 * size[0] * size[1] * size[2] == static_cast<double>(bent->GetNumberOfPoints());
    }
    if (!fits) file_.refuse("Its DIMENSIONS do not fit its coordinates. Export it again.");
  }

  void copyPoints() {
    checkGridSize();
    std::vector<Point>& points = builder_.mesh().points;
    points.resize(static_cast<std::size_t>(data_.GetNumberOfPoints()));
    for (vtkIdType i = 0; i < std::ssize(points); ++i) {
      std::array<double, 3> place{};
      data_.GetPoint(i, place.data());
      if (!std::ranges::all_of(place, [](double part) { return std::isfinite(part); }))
        file_.refuse(
            fmt::format("Point {} has a coordinate that is not a finite number. Export it again.", i));
      points[static_cast<std::size_t>(i)] = {place[0], place[1], place[2]};
    }
  }

  void copyCells() {
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(&data_)) {
      vtkUnsignedCharArray* types = grid->GetCellTypesArray();
      if (grid->GetCells() == nullptr) return;
      if (types == nullptr || types->GetNumberOfValues() != grid->GetCells()->GetNumberOfCells())
        file_.refuse("It does not have one type for each cell. Copy or export it again.");
      builder_.expectCells(static_cast<std::size_t>(types->GetNumberOfValues()));
      copyCellList(*grid->GetCells(), [&](vtkIdType cell) { return types->GetValue(cell); });
    } else if (auto* surface = vtkPolyData::SafeDownCast(&data_)) {
      // This is the order of the values in the arrays.
      copyCellList(*surface->GetVerts(), [](vtkIdType) { return VTK_POLY_VERTEX; });
      copyCellList(*surface->GetLines(), [](vtkIdType) { return VTK_POLY_LINE; });
      copyCellList(*surface->GetPolys(), [](vtkIdType) { return VTK_POLYGON; });
      copyCellList(*surface->GetStrips(), [](vtkIdType) { return VTK_TRIANGLE_STRIP; });
    } else {
      const vtkNew<vtkIdList> nodes;
      for (vtkIdType cell = 0; cell < data_.GetNumberOfCells(); ++cell) {
        data_.GetCellPoints(cell, nodes);
        copyCell(data_.GetCellType(cell), std::span(nodes->begin(), nodes->end()));
      }
    }
  }

  template <typename TypeOf>
  void copyCellList(vtkCellArray& cells, const TypeOf& typeOf) {
    cells.Visit([&](auto& list) {
      const std::span nodes(list.GetConnectivity()->GetPointer(0),
                            static_cast<std::size_t>(list.GetConnectivity()->GetNumberOfValues()));
      for (vtkIdType cell = 0; cell < list.GetNumberOfCells(); ++cell) {
        const vtkIdType start = list.GetBeginOffset(cell);
        const vtkIdType end = list.GetEndOffset(cell);
        if (start < 0 || end < start || end > std::ssize(nodes)) refuseCell("lies outside the list of nodes");
        copyCell(typeOf(cell),
                 nodes.subspan(static_cast<std::size_t>(start), static_cast<std::size_t>(end - start)));
      }
    });
  }

  bool isGhost() const {
    const auto cell = static_cast<vtkIdType>(builder_.cellCount());
    return ghosts_ != nullptr && cell < ghosts_->GetNumberOfValues() &&
           (ghosts_->GetValue(cell) &
            (vtkDataSetAttributes::DUPLICATECELL | vtkDataSetAttributes::HIDDENCELL)) != 0;
  }

  template <typename Index>
  void copyCell(int type, std::span<Index> nodes) {
    const std::optional<CellShape> shape = shapeOfVtkCell(type);
    if (type == VTK_EMPTY_CELL || isGhost() ||
        (shape && factsOf(*shape).hasAnyNumber && nodes.size() < factsOf(*shape).corners)) {
      ++skipped_;
      builder_.skipCell();
      return;
    }
    if (!shape) {
      file_.refuse(
          fmt::format("Cell {} is of VTK's type {}{}, which is not read. In ParaView, apply Tetrahedralize "
                      "and save that.",
                      builder_.cellCount(), type, type == VTK_POLYHEDRON ? ", a polyhedron" : ""));
    }
    const CellFacts& facts = factsOf(*shape);
    const bool mayHaveMore = facts.hasAnyNumber || type > VTK_PYRAMID;
    if (nodes.size() < facts.corners || (nodes.size() > facts.corners && !mayHaveMore))
      refuseCell(fmt::format("has {} points, but {} have {}", nodes.size(), facts.plural, facts.corners));
    const std::int64_t count = std::ssize(builder_.mesh().points);
    cell_.clear();
    for (const Index node : nodes) {
      if (node < 0 || node >= count)
        refuseCell(fmt::format("names the point {}, but the file has {}, which count from 0", node, count));
      cell_.push_back(static_cast<std::int32_t>(node));
    }
    builder_.addCell(*shape, cell_);
  }

  [[noreturn]] void refuseCell(const std::string& fault) const {
    file_.refuse(fmt::format("Cell {} {}. Export it again.", builder_.cellCount(), fault));
  }

  void copyArrays(vtkFieldData& arrays, bool onNodes, std::size_t rows) {
    for (int i = 0; i < arrays.GetNumberOfArrays(); ++i) {
      const char* name = arrays.GetArrayName(i);
      MeshArray array{name == nullptr ? "unnamed" : decodeText(name), onNodes, 0};
      if (isVtkBookkeeping(array.name)) continue;
      if (vtkDataArray* source = arrays.GetArray(i)) {
        if (static_cast<std::size_t>(source->GetNumberOfTuples()) != rows) {
          file_.refuse(fmt::format("The array '{}' has {} values for {} {}. Export it again.", array.name,
                                   source->GetNumberOfTuples(), rows, onNodes ? "points" : "cells"));
        }
        const vtkNew<vtkFloatArray> floats;
        floats->ShallowCopy(source);
        array.components = static_cast<std::size_t>(source->GetNumberOfComponents());
        array.values.assign(floats->GetPointer(0), floats->GetPointer(floats->GetNumberOfValues()));
      }
      builder_.addArray(std::move(array));
    }
  }

  vtkDataSet& data_;
  const ReadableFile& file_;
  MeshBuilder& builder_;
  vtkUnsignedCharArray* ghosts_;
  std::vector<std::int32_t> cell_;
  std::size_t skipped_ = 0;
};

}  // namespace

void readVtkMesh(const std::filesystem::path& path, MeshBuilder& builder, const ReadingProgress& progress) {
  const ReadableFile file(path, vtkMeshKind);
  if (contentExtensionOf(path) == ".vtk") {
    const std::string type = legacyDatasetOf(file);
    if (type.empty()) file.refuse("It has no line DATASET near its start. Export it again.");
    if (type == "structured_points") file.refuse("It holds an image, and not a mesh.");
    checkLegacyMesh(file);
  }
  progress(0.1);
  requireSoundFile(file, TrialReader::Mesh);
  progress(0.5);
  const LoadedVtkMesh loaded = loadVtkMesh(file);
  progress(0.9);
  builder.mesh().format = "VTK";
  VtkMeshCopier(*loaded.data, file, builder).copy();
  if (loaded.pieces > 1)
    builder.notice(fmt::format("The file has {} pieces. Their nodes are numbered on from one to the next.",
                               loaded.pieces));
}

void tryVtkMesh(const std::filesystem::path& path) {
  loadVtkMesh(ReadableFile(path, vtkMeshKind));
}

}  // namespace rotorlab
