#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/cardiac/anatomy/heart_landmarks.h"
#include "core/cardiac/anatomy/mesh_source.h"
#include "core/geometry/placement.h"
#include "core/mesh/indexed_mesh.h"
#include "core/simulation/outputs.h"
#include "core/simulation/solid.h"

namespace rotorlab {

/// Names a region. Every label but `outside` and `scar` is living tissue with cells of its own.
using Label = std::uint16_t;

namespace label {
inline constexpr Label outside = 0;
inline constexpr Label tissue = 1;
inline constexpr Label border = 2;
inline constexpr Label scar = 3;
inline constexpr Label firstNamed = 10'000;  ///< Those below it are for files to use.
}  // namespace label

inline bool isLiving(Label value) {
  return value != label::outside && value != label::scar;
}

/// The axes along which opposite edges are joined.
struct Periodicity {
  bool x = false;
  bool y = false;
};

/// How much tissue an element of a mesh stands for.
struct Section {
  /// Times its measure, this is its volume: a thickness for a triangle, and a cross-section for a line.
  float bulk = 1;
  /// The same for how well it conducts. It is less than `bulk` in a sliver. A link, which is a line that only
  /// joins two layers, has no bulk, and this is its cross-section over its length.
  float stiffness = 1;

  bool isLink() const { return bulk == 0; }
};

/// Where the tissue is: on a grid of one, two or three dimensions, or on a mesh.
///
/// A *place* is a grid point, whether there is tissue at it or not, and a *node* is a place at which the
/// potential is computed. An *element* is the segment, square or voxel between neighbouring nodes. A *site*
/// is what has a label and a fibre, and is what the user sees: a node with the pixel round it in a cable or a
/// sheet, and a voxel in a solid. Elements and voxels are numbered by the place of their lowest corner.
///
/// A mesh has no places, and its sites are its elements. Its `grid` is only a solid box round it, whose
/// spacing is its mean edge.
struct Domain {
  Grid grid;
  Periodicity periodic;
  std::vector<Label> labels;                         ///< By site, as are the next two.
  std::vector<Direction> fibres;                     ///< Of unit length; empty if all run along x.
  std::map<std::string, std::vector<float>> fields;  ///< What formulas may use besides x, y and z.
  std::vector<std::int32_t> nodeAtPlace;             ///< -1 where there is none.
  std::vector<std::uint32_t> placeOfNode;
  bool isExtruded =
      false;  ///< Every layer along z has the same nodes, as in a sheet, a slab or a picture with a depth.
  double radius = 0;  ///< From the middle of the grid to the farthest node.
  Placement placement;
  bool isPlacedByFile = false;  ///< The shape's file has coordinates of its own, unlike a picture.
  bool isInFileFrame =
      false;  ///< Positions are the file's coordinates in mm, and not measured from a corner.
  /// By site, as a file numbers them. Empty if the shape has no such numbers.
  std::vector<std::int32_t> fileLabels;

  std::shared_ptr<const IndexedMesh> mesh;  ///< Null on a grid.
  std::vector<Section> sections;            ///< By element of the mesh.
  std::optional<MeshSource> source;         ///< These two are there if the shape's file has a mesh.
  std::shared_ptr<const FileMesh> fileMesh;
  bool isInsideSurface = false;  ///< That mesh is only the closed surface round the voxels.
  Results facts;                 ///< Counts and sizes, for the summary.

  std::map<Label, std::string> regionNames;  ///< Of the regions that a built-in shape brings with it.
  std::optional<VentricleFrame> ventricles;  ///< If it has two ventricles with their coordinates.
  std::optional<AtrialLandmarks> atria;      ///< Only the built-in heart has these.
  Scenery scenery;

  /// Of a mesh, that of its largest elements.
  std::size_t dimensions() const {
    if (mesh) return mesh->dimensions();
    return 1 + (grid.ny > 1 || grid.isSolid() ? 1 : 0) + (grid.isSolid() ? 1 : 0);
  }
  int cornerCount() const { return 1 << dimensions(); }
  std::size_t nodeCount() const { return mesh ? mesh->points.size() : placeOfNode.size(); }
  bool isBox() const { return !mesh && nodeCount() == grid.nodeCount(); }
  bool isPeriodic() const { return periodic.x || periodic.y; }
  NodeIndex siteCounts() const;
  Bounds bounds() const { return mesh ? mesh->bounds() : Bounds{grid.origin, grid.farCorner()}; }

  NodeIndex indexOf(std::size_t node) const { return grid.indexOf(placeOfNode[node]); }
  Point positionOf(std::size_t node) const {
    return mesh ? mesh->points[node] : grid.positionOf(indexOf(node));
  }
  Point positionOfSite(std::size_t site) const;
  /// In the coordinates and the unit of the shape's file.
  Point placeInFile(Point position) const;
  /// The node at the nearest place, or a mesh's nearest node if that is within an edge or so; or else -1.
  std::int32_t nodeNear(Point point) const;
  /// Whether the node has a cell before anything is painted.
  bool touchesLivingSite(std::size_t node) const;
  /// Such as "(3, 4.5) mm", for messages.
  std::string nameOf(Point point) const;

  /// An index may lie a little beyond a periodic edge. These give -1 if there is nothing there.
  std::int64_t placeAt(NodeIndex index) const {
    if (periodic.x) index.x = (index.x + grid.nx) % grid.nx;
    if (periodic.y) index.y = (index.y + grid.ny) % grid.ny;
    return grid.contains(index) ? static_cast<std::int64_t>(grid.nodeAt(index)) : -1;
  }
  std::int32_t nodeAt(NodeIndex index) const {
    const std::int64_t place = placeAt(index);
    return place < 0 ? -1 : nodeAtPlace[static_cast<std::size_t>(place)];
  }

  /// Calls visit(place, corner) for those corners of an element that the grid has. Bit k of `corner` is set
  /// if it is the upper one along axis k.
  template <typename Visit>
  void forEachCorner(std::size_t element, Visit visit) const {
    forEachOffset(grid.indexOf(element), 1, visit);
  }
  /// Calls visit(element, corner) for the elements round a node, where the node is that corner. On a mesh,
  /// `corner` is always 0.
  template <typename Visit>
  void forEachElementAt(std::size_t node, Visit visit) const {
    if (!mesh) {
      forEachOffset(indexOf(node), -1, visit);
      return;
    }
    for (const std::int32_t element : mesh->elementsAt()[node]) visit(static_cast<std::size_t>(element), 0);
  }
  /// Calls visit(node) for the corners of an element that are nodes.
  template <typename Visit>
  void forEachNodeIn(std::size_t element, Visit visit) const {
    if (mesh) {
      for (const std::int32_t node : mesh->elements[element].corners()) visit(static_cast<std::size_t>(node));
      return;
    }
    forEachCorner(element, [&](std::size_t place, int /*corner*/) {
      if (nodeAtPlace[place] >= 0) visit(static_cast<std::size_t>(nodeAtPlace[place]));
    });
  }

  /// The direction away from the nodes within `reach` spacings: the outward normal at a surface, or z in a
  /// sheet.
  Point outwardsAt(Point point, int reach) const;

 private:
  template <typename Visit>
  void forEachOffset(NodeIndex from, int sign, Visit& visit) const {
    for (int corner = 0, corners = cornerCount(); corner < corners; ++corner) {
      const std::int64_t place = placeAt(
          {from.x + sign * (corner & 1), from.y + sign * (corner >> 1 & 1), from.z + sign * (corner >> 2)});
      if (place >= 0) visit(static_cast<std::size_t>(place), corner);
    }
  }
};

struct Site {
  Label label = label::outside;
  std::optional<Direction> fibre;
  double depth = 0;  ///< In a solid, from 0 on the inner or lower side of the wall to 1 on the other.
};

/// The label that most have. The lowest wins a tie.
template <typename Number>
Number commonestOf(std::span<const Number> labels) {
  Number commonest = 0;
  std::ptrdiff_t most = 0;
  for (const Number candidate : labels) {
    if (most > 0 && candidate == commonest) continue;
    const std::ptrdiff_t count = std::ranges::count(labels, candidate);
    if (count == std::ssize(labels)) return candidate;
    if (count < most || (count == most && candidate > commonest)) continue;
    commonest = candidate;
    most = count;
  }
  return commonest;
}

/// The solid grid that is centred on a box and covers it.
Grid gridRound(const Bounds& box, double spacing);

/// The grid whose voxels cover a box from the origin. Throws InputError, naming `origin`, if the computer
/// cannot hold it.
Grid solidGridOver(Point extent, double spacing, Periodicity periodic, const std::string& origin);

/// Asks what is at the centre of each site, measured from the corner of the first. Throws InputError, naming
/// `origin`, if there is no living tissue.
Domain sampleDomain(const Grid& grid, Periodicity periodic, const std::string& origin,
                    const std::function<Site(Point centre)>& siteAt);

}  // namespace rotorlab
