#pragma once

#include "core/radiative/medium/medium_builder.h"
#include "core/radiative/medium/spectral_line.h"
#include "core/radiative/solver/transfer_solver.h"

namespace rotorlab {

/// What is seen of the present solution from far away. All that it is given has to outlive it.
class Observer {
 public:
  /// Points of a curve.
  struct Samples {
    std::vector<double> places;
    std::vector<double> intensities;
  };

  Observer(const MediumBuilder& builder, const Medium& medium, TransferSolver& solver,
           const Parameters& parameters);

  /// Towards the observer.
  Point direction() const { return direction_; }
  /// That of the image and of the limb darkening.
  Band band() const;

  /// Of a medium that repeats, it is the top or the bottom, column by column. Of an open one, it lies on a
  /// plane square to the line of sight, with z upwards and the middle of the box at 0.
  Raster image() { return imageIn(band(), 2); }

  /// Against the offset from the line's centre: the mean over the surface of a medium that repeats, over the
  /// disc of a sphere, or over the outline of an open box.
  Samples spectrum();

  /// Against mu, falling: the mean over a ring of a sphere's disc, or else over the top of the box.
  /// With `evenInRadius`, the rings are evenly spaced over the disc, and else mu is.
  Samples limbDarkening(bool evenInRadius = false);
  /// False for a ring of a sphere's disc within a voxel of the edge, which the grid blurs.
  bool resolves(double mu) const;

 private:
  Raster imageIn(const Band& band, double pixelsInVoxel);
  /// The intensity that comes out of an open box along the line through a point.
  double intensityThrough(Point point, Point direction, const Band& band) const;
  /// The point at an offset from the middle of the box, to the observer's right and upwards.
  Point onScreen(double right, double up) const;
  Point size() const;

  const MediumBuilder* builder_;
  const Lattice* lattice_;
  const Medium* medium_;
  TransferSolver* solver_;
  const Parameters* parameters_;
  Point direction_;
  std::vector<double> source_;  ///< Only for an open box.
};

}  // namespace rotorlab
