#pragma once

#include <optional>

#include <cmath>
#include "core/cardiac/cell/beat.h"
#include "core/cardiac/cell/model/evaluator.h"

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
  double length = 16;     ///< mm
  int waves = 5;          ///< That it takes a train to settle.
  double mostShortfall =
      HUGE_VAL;  ///< mV by which a wave may be lower than the first, or it counts as failed.
  /// How much of the diffusion joins nodes that are 1, 2 and so on spacings apart. They add up to 1.
  std::vector<double> shares = {1};
};

/// A fibre of cells, on the host.
class Cable {
 public:
  Cable(const CellProgram& program, std::span<const double> constants, const std::vector<double>& start,
        const CablePlan& plan);

  std::size_t nodes() const { return nodes_; }
  double millivolts(std::size_t node) const { return scale_.toMillivolts(states_[0][node]); }
  std::vector<double> stateOf(std::size_t node) const;
  /// Excites one end.
  void stimulate();
  void advance();

 private:
  std::size_t nodes_;
  std::vector<double> couplings_;  ///< For each of CablePlan::shares.
  PotentialScale scale_;
  Evaluator evaluator_;
  std::vector<std::vector<double>> states_;
};

/// Paces a short cable on the host until its waves have settled. Empty if no train of waves gets through.
std::optional<TravellingBeat> paceCable(const CellProgram& program, std::span<const double> constants,
                                        const std::vector<double>& start, const CablePlan& plan);

}  // namespace rotorlab
