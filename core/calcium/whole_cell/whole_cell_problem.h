#pragma once

#include "core/calcium/whole_cell/release_solver.h"

namespace rotorlab {

/// What the user can do to a whole cell.
namespace whole_cell_action {
struct Spark {
  Point place;
  double receptors = 0;
};
struct Wave {
  Point place;
  double radius = 0;
  double receptors = 0;
};
struct WaveFromEnd {
  int planes = 0;
  double receptors = 0;
};
struct Cut {
  double y = 0;
};
struct Probe {
  Point place;
};
struct Scan {
  Point from;
  Point to;
};

using Any = std::variant<Spark, Wave, WaveFromEnd, Cut, Probe, Scan>;
}  // namespace whole_cell_action

/// A cell of stochastic calcium release units, after Zhong and Karma.
class WholeCellProblem final : public Problem, public std::enable_shared_from_this<WholeCellProblem> {
 public:
  /// Declares the parameters. Throws InputError.
  WholeCellProblem(ParameterReader& reader, DeviceStarter<WholeCellProblem> startOnDevice);

  const Description& description() const override { return description_; }
  std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& device,
                                      const Parameters& parameters) const override;
  std::unique_ptr<Simulation> start(const Parameters& parameters,
                                    std::unique_ptr<ReleaseSolver> solver) const;

  const UnitLattice& lattice() const { return lattice_; }
  std::uint64_t seed() const { return seed_; }

 private:
  UnitLattice lattice_;
  std::uint64_t seed_ = 0;
  Description description_;
  DeviceStarter<WholeCellProblem> startOnDevice_;
};

SimulationKind wholeCellKind(DeviceStarter<WholeCellProblem> startOnDevice);

}  // namespace rotorlab
