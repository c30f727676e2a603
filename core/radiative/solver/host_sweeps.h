#pragma once

#include "core/radiative/solver/transfer_solver.h"

// The host solver's work along rays.
namespace rotorlab {

struct Swept {
  std::vector<double> excess;  ///< The sum over the rays of weight times (I - S).
  std::array<double, 2> flux{};
};

/// `incoming` gives the intensity with which a ray enters a column.
Swept sweepOnHost(const Lattice& lattice, const std::vector<double>& extinction,
                  const std::vector<double>& source, const std::vector<Ray>& rays, Tracing tracing,
                  const std::function<double(const Ray&, std::size_t)>& incoming);

std::vector<double> operatorOnHost(const Lattice& lattice, const std::vector<double>& extinction,
                                   const std::vector<Ray>& rays, Tracing tracing);

/// `source` is that of the band.
std::vector<float> imageOnHost(const Lattice& lattice, const Medium& medium, const Band& band,
                               const std::vector<double>& source, Point direction);

inline double incomingOf(const Medium& medium, Point direction, std::size_t column) {
  return direction.z > 0 ? medium.fromBelow[column] + direction.z * medium.slopeBelow[column]
                         : medium.fromAbove[column];
}

}  // namespace rotorlab
