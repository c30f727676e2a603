#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "core/mesh/topology.h"

namespace rotorlab {

/// A mesh that is numbered for a solver, and can be searched by place. Every node is part of an element.
///
/// The nodes follow a Morton curve, so that neighbours lie close in memory. Within each block of 256 they are
/// sorted by their number of neighbours, so that the rows of a sparse matrix which are stored together are
/// about equally long. The elements follow their nodes. A search looks only into the blocks of nodes or of
/// elements whose boxes it meets.
class IndexedMesh : public Mesh {
 public:
  /// How the numbers of the mesh that it was made from have changed.
  struct Renumbering {
    std::vector<std::int32_t> newOfNode;  ///< -1 for a node that no element uses.
    std::vector<std::int32_t> oldOfElement;
  };
  using BoxTest = std::function<bool(const Bounds&)>;

  IndexedMesh(Mesh mesh, Renumbering& renumbering);

  const NodeRows& elementsAt() const { return elementsAt_; }
  const NodeRows& neighbours() const { return neighbours_; }
  const Bounds& bounds() const { return bounds_; }
  /// 3 if it has any tetrahedra, 2 if it has triangles, and 1 if only lines.
  std::size_t dimensions() const { return dimensions_; }
  /// It is found when it is first asked for, by any thread.
  const std::vector<BoundaryFace>& boundary() const;

  /// These visit, in ascending order, all of each block whose box passes the test.
  template <typename Visit>
  void forEachNodeNear(const BoxTest& test, const Visit& visit) const {
    forEachInBlocks(nodeBoxes_, points.size(), test, visit);
  }
  template <typename Visit>
  void forEachElementNear(const BoxTest& test, const Visit& visit) const {
    forEachInBlocks(elementBoxes_, elements.size(), test, visit);
  }

  /// Among those that `accepts` takes, or among all if that is null. Empty if there is none.
  std::optional<std::size_t> nearestNode(Point place,
                                         const std::function<bool(std::size_t)>& accepts = {}) const;

 private:
  static constexpr std::size_t blockSize = 256;

  template <typename Visit>
  static void forEachInBlocks(const std::vector<Bounds>& boxes, std::size_t count, const BoxTest& test,
                              const Visit& visit) {
    for (std::size_t block = 0; block < boxes.size(); ++block) {
      if (!test(boxes[block])) continue;
      for (std::size_t item = block * blockSize; item < std::min(count, (block + 1) * blockSize); ++item)
        visit(item);
    }
  }

  /// Keeps the nodes of `order`, in that order, and returns the new number of each old node.
  std::vector<std::int32_t> reorderNodes(const std::vector<std::int32_t>& order);
  std::vector<std::int32_t> sortElements();
  std::vector<std::int32_t> nodesByRowLength() const;
  void findBoxes();

  NodeRows elementsAt_;
  NodeRows neighbours_;
  Bounds bounds_;
  std::size_t dimensions_ = 1;
  std::vector<Bounds> nodeBoxes_;
  std::vector<Bounds> elementBoxes_;
  mutable std::once_flag findsBoundary_;
  mutable std::vector<BoundaryFace> boundary_;
};

}  // namespace rotorlab
