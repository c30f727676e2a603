#pragma once

#include <map>

#include "lib/formats/mesh/cell_shapes.h"

namespace rotorlab {

/// Roughly the memory that a node or a cell takes while a mesh is read, for refusing one that is too large.
constexpr std::size_t bytesToReadANode = 64;
constexpr std::size_t bytesToReadACell = 64;

/// Turns the cells and arrays of a file, of any format, into a MeshFile. A cell is what the file lists; it
/// becomes any number of elements. Until finish(), arrays that are not on nodes have values for each cell.
class MeshBuilder {
 public:
  /// A reader fills in all of it but the elements and the arrays.
  MeshFile& mesh() { return mesh_; }
  void notice(std::string sentence) { mesh_.notices.push_back(std::move(sentence)); }

  void expectCells(std::size_t count);
  /// The nodes exist, and are no fewer than the shape's corners. Any further ones are those of a curved cell.
  void addCell(CellShape shape, std::span<const std::int32_t> nodes);
  /// Counts a cell that gives no element, so that the arrays stay in step.
  void skipCell() { ++cellCount_; }
  std::size_t cellCount() const { return cellCount_; }
  /// The cells that gave tetrahedra; or if there are none, triangles; or else lines.
  std::vector<std::uint32_t> cellsOfHighestDimension() const;
  /// Keeps the first of the elements that have the same nodes, and returns how many went.
  std::size_t dropRepeatedElements();

  /// The array may have any number of components. One that is of no use is left out, with a notice.
  void addArray(MeshArray array);
  /// False if there is none of that name.
  bool removeArray(const std::string& name);

  /// Throws InputError, naming `origin`, if there are no elements.
  MeshFile finish(const std::string& origin);

 private:
  void spreadArraysOverElements();
  void joinComponents();
  void noteWhatWasChanged();

  MeshFile mesh_;
  std::vector<std::uint32_t> cellOfElement_;
  std::size_t cellCount_ = 0;
  std::size_t curvedCount_ = 0;
  std::size_t collapsedCount_ = 0;
  std::map<CellShape, std::size_t> cutCounts_;
  std::vector<std::string> unusedArrays_;
};

}  // namespace rotorlab
