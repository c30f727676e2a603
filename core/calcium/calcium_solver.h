#pragma once

#include "core/calcium/chemistry.h"
#include "core/calcium/membranes.h"
#include "core/simulation/simulation.h"

namespace rotorlab {

struct CalciumObservation {
  Amounts rise{};               ///< The volume mean of each amount's departure from rest.
  bool isValid = true;          ///< Every concentration is a number, and none is negative.
  std::vector<double> calcium;  ///< At the sampled nodes.
  std::vector<double> dye;
};

/// Takes explicit steps of diffusion and the fluxes, with binding linearly implicit node by node. It starts
/// at rest.
class CalciumSolver {
 public:
  virtual ~CalciumSolver() = default;

  virtual void configure(const Chemistry& chemistry) = 0;

  /// The rate, in µM/ms, at which calcium is released at each site; empty for none.
  virtual void setRelease(const std::vector<double>& rates) = 0;
  virtual void setSampledNodes(const std::vector<std::int32_t>& nodes) = 0;

  virtual void step(double duration, const Drive& drive) = 0;
  virtual CalciumObservation observe() = 0;

  /// The field of one amount. Sites beside the cytosol take the value of their Discretisation::standIns.
  virtual std::shared_ptr<const Field> field(std::size_t index) = 0;

  /// Everything that a step depends on, in the solver's own layout.
  virtual std::vector<double> state() = 0;
  /// The shape of that array, slowest index first.
  virtual std::vector<std::size_t> stateShape() const = 0;
  /// Where that array has one amount of one node.
  virtual std::size_t placeInState(std::size_t index, std::size_t node) const = 0;
  virtual void load(const std::vector<double>& state) = 0;

  virtual Statistics statistics() const = 0;
};

std::unique_ptr<CalciumSolver> makeHostCalciumSolver(std::shared_ptr<const Discretisation> nodes,
                                                     const Chemistry& chemistry);

}  // namespace rotorlab
