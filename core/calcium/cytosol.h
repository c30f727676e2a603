#pragma once

#include <filesystem>

#include "core/geometry/placement.h"
#include "core/geometry/surface.h"
#include "core/simulation/overlay.h"
#include "core/simulation/scenario.h"
#include "core/simulation/solid.h"

namespace rotorlab {

/// A box of cytosol and the membrane in it, in µm.
struct CellShape {
  Point box;
  Surface tubule;  ///< Closed, though it may stick out of the top.
  bool enclosesCytosol = false;
  bool hasOuterMembrane = false;  ///< Whether the top of the box is membrane too.
  bool isPapersBox = false;
  double usualSpacing = 0.1;
  std::string origin;
  Placement placement;
  double squareTubule = 0;  ///< Its side, if the tubule is square.
};

/// Throws InputError.
using SurfaceReader = Surface (*)(const std::filesystem::path&);

/// Declares geometry.shape and its sizes. Throws InputError.
CellShape declareCellShape(ParameterReader& reader, Scenario& scenario, SurfaceReader readSurface);

/// A shape on a lattice. Each node owns the eight cubes round it, of half the spacing, and each of those is
/// cytosol or not.
class Cytosol {
 public:
  /// Throws InputError if there is no cytosol at this spacing, or too much for the memory.
  Cytosol(CellShape shape, double spacing);

  const CellShape& shape() const { return shape_; }
  const Grid& grid() const { return grid_; }
  bool contains(Point point) const;

  /// How many of the node's cubes are cytosol.
  int eighthsAt(NodeIndex node) const;

  /// How many of those cubes touch cytosol of the next node along an axis.
  int quartersAfter(NodeIndex node, int axis) const;

  /// For each node, the true area of the membrane that its cytosol touches.
  const std::vector<double>& tubuleAreas() const { return tubuleAreas_; }
  const std::vector<double>& outerAreas() const { return outerAreas_; }

  /// Warnings about features that the lattice is too coarse for, with the remedy.
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The cytosol as a body to draw. Every node of the grid has a value index.
  Solid solid() const;
  /// Labels for its membranes and for itself.
  std::vector<Marker> namesOfParts() const;

 private:
  bool isFilled(NodeIndex cube) const { return cubes_.contains(cube) && filled_[cubes_.nodeAt(cube)] != 0; }
  std::optional<std::size_t> ownerNear(Point place) const;
  void shareOutMembranes();
  void warnOfRounding();

  CellShape shape_;
  Grid grid_;
  Grid cubes_;
  std::vector<std::uint8_t> filled_;
  std::vector<double> tubuleAreas_;
  std::vector<double> outerAreas_;
  std::vector<std::string> warnings_;
};

}  // namespace rotorlab
