#pragma once

#include <functional>
#include <span>

#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/stepping/tissue_setup.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// What may change between ticks. Levels are in mV.
struct TissueSettings {
  std::map<Label, std::vector<double>> constants;
  double step = 0;
  std::map<Label, int> longSteps;  ///< The most steps that each region may take as one.
  double diffusion = 0;            ///< tissue.diffusion * step / dx^2
  double frontLevel = 0;
  double lagWeight = 0;  ///< How far the lagging potential moves towards the potential in a tick.
  double activationLevel = 0;
  bool needsActivations = false;  ///< If not, a solver may leave tissue_array::activation as it is.
};

/// After each step, raises the potential of the nodes by `amount`, but not beyond `ceiling`.
struct Injection {
  NodeList nodes;  ///< A solver may keep its own copy for as long as the pointer is the same.
  double amount = 0;
  double ceiling = 0;

  bool operator==(const Injection&) const = default;
};

/// The arithmetic of a tissue, on the host or on devices. Calls may be queued; those that return something
/// wait for the ones before them. A new solver takes configure(), couple() and write() for every array, in
/// that order.
class TissueSolver {
 public:
  static constexpr double blowUpMillivolts = 1000;
  static constexpr int mostPendingObservations = 16;

  /// The values of some nodes, for each of tissue_array.
  using NodeValues = std::vector<std::vector<double>>;

  /// What couple() would do with another coupling. Even if it keeps the arrays, the nodes that get another
  /// cell have to be written.
  enum class Fit : std::uint8_t { KeepsArrays, LosesArrays, NeedsAnotherSolver };

  virtual ~TissueSolver() = default;

  virtual void configure(const TissueSettings& settings) = 0;
  virtual Fit fitFor(const Coupling& coupling) const = 0;
  /// setSampledNodes() has to follow.
  virtual void couple(const Coupling& coupling) = 0;
  virtual void setSampledNodes(const std::vector<std::int32_t>& nodes) = 0;

  /// `array` is one of tissue_array. What is read has no meaning at nodes whose cell has no such state.
  virtual void write(std::size_t array, std::span<const double> values) = 0;
  virtual std::vector<double> read(std::size_t array) = 0;
  /// The same for the few nodes of a brush stroke, in ascending order. Unless a solver has a better way,
  /// these go through whole arrays.
  virtual NodeValues readNodes(const std::vector<std::size_t>& nodes, std::size_t arrayCount);
  virtual void writeNodes(const std::vector<std::size_t>& nodes, const NodeValues& values);

  /// A copy of an array that stays on the device; null if the solver cannot make one.
  virtual std::shared_ptr<const HeldArray> hold(std::size_t /*array*/) { return nullptr; }
  virtual void takeBack(std::size_t array, const HeldArray& held) { write(array, held.values()); }

  /// Takes so many steps from `time`. They lie within one tick.
  virtual void step(double time, int steps, std::span<const Injection> injections) = 0;
  /// Ends a tick: samples, counts, finds tips, and then moves the lagging potential.
  virtual void observe() = 0;
  virtual std::vector<Observation> takeObservations() = 0;

  /// An array for display, with NaN where there is no tissue, and for the states where there is another model
  /// than the main one.
  virtual std::shared_ptr<const Field> field(std::size_t array) = 0;
  /// The wave front and the filaments of a solid.
  virtual Interior interior() { return {}; }
  /// Fills in the method and the sizes.
  virtual Statistics statistics() const = 0;
};

/// Chooses the way of stepping that suits a coupling. The choice has to follow from the coupling alone, so
/// that a replay makes the same one.
using SolverFactory = std::function<std::unique_ptr<TissueSolver>(const Coupling&)>;

/// The plain solver, against which the kernels are tested: double precision, OpenMP, a sparse matrix, and
/// interpreted cell models.
SolverFactory hostTissueSolver(std::shared_ptr<const TissueSetup> setup);

}  // namespace rotorlab
