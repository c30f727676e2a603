#pragma once

#include "core/calcium/cytosol.h"
#include "core/calcium/scan/microscope.h"

namespace rotorlab {

/// The nodes of a cytosol and the Laplacian on them. They are numbered as the sites of its lattice, which
/// keeps neighbours close in memory; a site with no volume has no node.
struct Discretisation {
  Grid grid;
  std::vector<double> volumes;
  std::vector<double> tubuleAreas;
  std::vector<double> outerAreas;
  std::vector<Point> shifts;  ///< From their sites; empty unless the nodes are scattered.

  /// The Laplacian at node i is the sum over k < width of weights[i * width + k] * (u[neighbour] - u[i]).
  std::size_t width = 6;
  std::vector<std::int32_t> neighbours;
  std::vector<double> weights;

  /// For finite volumes, the same Laplacian in four arrays with a byte for each site: how many eighths of its
  /// cube are cytosol, and how many quarters of a face it shares with the next site along x, y and z.
  std::vector<std::uint8_t> fractions;

  /// For drawing: each site's own node, or else a neighbouring node, or else -1.
  std::vector<std::int32_t> standIns;

  std::size_t nodeCount() const;
  Point positionOf(std::size_t node) const;
  bool isShifted(std::size_t node) const;
  bool hasMembrane(std::size_t node) const { return tubuleAreas[node] + outerAreas[node] > 0; }

  /// No mode of the Laplacian decays faster than twice this, in 1/µm².
  double fastestExchange() const;

  /// The nodes round a point, with positive shares. If none is close, it gives the nearest node alone.
  Blend spreadOver(Point point) const;

  /// The weights that interpolate a value at a point.
  Blend interpolationAt(Point point) const;

  void findStandIns();
};

/// Vertex-centred finite volumes, which conserve calcium.
Discretisation finiteVolumes(const Cytosol& cytosol);

struct MeshlessOptions {
  double shape = 300;  ///< Of the multiquadric, in µm.
  double scatter = 0;  ///< The largest shift along an axis, as a share of the spacing.
  std::size_t stencil = 27;
  double seed = 1;
};

/// The collocation of Liu et al. 2014 on their point sets. Throws InputError if too few nodes are left.
Discretisation meshless(const Cytosol& cytosol, const MeshlessOptions& options);

}  // namespace rotorlab
