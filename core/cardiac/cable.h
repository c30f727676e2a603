#pragma once

#include <optional>

#include "core/cell/beat.h"

namespace rotorlab {

/// One cycle of a train of waves, as a cell in their path sees it.
struct TravellingBeat {
  Beat beat;
  double speed = 0;  ///< mm/ms

  double length() const { return speed * static_cast<double>(beat.states.size()) * beat.interval; }

  /// The sample of a cell that the front passed so many cycles ago.
  std::size_t sampleAt(double cycles) const;

  /// The sample `lag` ms earlier, but no more than a quarter of a cycle.
  std::size_t sampleBefore(std::size_t sample, double lag) const;
};

struct CablePlan {
  static constexpr double diffusion = 0.1;  ///< mm²/ms. Lengths scale with its square root.

  double spacing = 0.25;  ///< mm
  double step = 0.05;     ///< ms
  double diastole = 40;   ///< ms of rest between waves; it is lengthened if a wave fails.
};

/// Paces a short cable on the host until its waves have settled. Empty if no train of waves gets through.
std::optional<TravellingBeat> paceCable(const CellProgram& program, std::span<const double> constants,
                                        const std::vector<double>& start, const CablePlan& plan);

}  // namespace rotorlab
