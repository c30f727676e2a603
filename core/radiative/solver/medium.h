#pragma once

#include <algorithm>

#include "core/simulation/outputs.h"

namespace rotorlab {

/// Voxels that repeat in x and y, or else end in open sides. Plane 0 is the bottom.
struct Lattice {
  Grid grid;  ///< Numbers the voxels. Its spacing is only for display.
  double dx = 1;
  double dy = 1;
  std::vector<double> heights;
  bool isOpen = false;  ///< Rays enter its sides, at the outermost voxels, with no light.

  std::size_t planeSize() const { return grid.nodeAt(0, 0, 1); }
  double heightOf(int plane) const { return heights[static_cast<std::size_t>(plane)]; }
  bool isEven() const;

  /// The plane's share of the depth in the trapezoid rule.
  double thicknessOf(int plane) const {
    return (heightOf(std::min(plane + 1, grid.nz - 1)) - heightOf(std::max(plane - 1, 0))) / 2;
  }

  /// Beyond an open side, the outermost voxel stands in.
  std::size_t voxelAt(int i, int j, int k) const {
    if (isOpen) return grid.nodeAt(std::clamp(i, 0, grid.nx - 1), std::clamp(j, 0, grid.ny - 1), k);
    return grid.nodeAt(wrapped(i, grid.nx), wrapped(j, grid.ny), k);
  }
  static int wrapped(int index, int period) { return (index % period + period) % period; }
};

/// One frequency of a spectral line, or as it stands, all the light of a grey medium.
struct Band {
  double offset = 0;     ///< From the line's centre, in Doppler widths.
  double opacity = 1;    ///< A factor on the extinction.
  double weight = 1;     ///< Its share of the mean intensity that the atoms see.
  double lineShare = 1;  ///< Of its extinction. The rest is a continuum, whose source function is B.

  /// With these weights, the divergence of the flux is what the atoms absorb. Without a continuum they are
  /// the bands' widths.
  double fluxWeight() const { return weight / opacity; }
  /// The source function of line and continuum together.
  double sourceFrom(double ofLine, double thermal) const {
    return ofLine + (1 - lineShare) * (thermal - ofLine);
  }
  bool operator==(const Band&) const = default;
};

/// A medium that scatters isotropically, and the light that falls on it.
struct Medium {
  std::vector<double> extinction;
  std::vector<double> epsilon;  ///< The share of the extinction that is absorption.
  std::vector<double> thermal;  ///< B.

  // For each column. A ray from below has the intensity fromBelow + mu * slopeBelow.
  std::vector<double> fromBelow;
  std::vector<double> slopeBelow;
  std::vector<double> fromAbove;
  std::vector<double> sunlight;  ///< The flux normal to the beam; empty if there is no sun.
  Point sunDirection{0, 0, -1};
  std::vector<Band> bands = {Band()};

  /// The mean share of the continuum, as the atoms see it.
  double continuumShare() const {
    double sum = 0;
    for (const Band& band : bands) sum += band.weight * (1 - band.lineShare);
    return sum;
  }

  std::vector<double> extinctionIn(const Band& band) const {
    std::vector<double> values = extinction;
    for (double& value : values) value *= band.opacity;
    return values;
  }

  /// `source` is that of the line.
  std::vector<double> sourceIn(const Band& band, std::vector<double> source) const {
    for (std::size_t voxel = 0; voxel < source.size(); ++voxel)
      source[voxel] = band.sourceFrom(source[voxel], thermal[voxel]);
    return source;
  }
};

}  // namespace rotorlab
