#pragma once

#include <map>

#include "core/cardiac/cell_type.h"
#include "core/simulation/simulation.h"
#include "core/tissue/coupling.h"

namespace rotorlab {

/// What is fixed for the life of a solver.
struct TissueSetup {
  std::shared_ptr<const Anatomy> anatomy;
  std::map<std::uint8_t, CellType> cells;  ///< By the label of their region.
  bool doublePrecision = false;
  bool alwaysSparse = false;
  double firstDeviceShare = 0;  ///< 0 leaves it to the solver.

  std::size_t mostStates() const;

  /// Whether a region's states mean what those of the main cells do.
  bool hasMainModel(std::uint8_t region) const {
    return cells.at(region).modelName() == cells.at(label::tissue).modelName();
  }
};

/// Arrays with a value for each node. Potentials are in mV, whatever the model.
struct TissueState {
  static constexpr std::size_t lag = 0;
  static constexpr std::size_t potential = 1;
  static constexpr std::size_t activation = 2;  ///< When the node last fired; NaN if never.

  /// The array of a cell's state 1, 2 and so on.
  static constexpr std::size_t ofCellState(std::size_t state) { return activation + state; }

  std::vector<std::vector<double>> arrays;
};

/// What may change between ticks.
struct TissueSettings {
  std::map<std::uint8_t, std::vector<double>> constants;
  double step = 0;
  double coupling = 0;  ///< D_l * step / dx^2
  double activationLevel = 0;
  double excitedLevel = 0;
  double lagWeight = 0;
};

/// At each step, raises the potential of the nodes by `amount`, but not beyond `ceiling`.
struct NodeStimulus {
  std::vector<std::int32_t> nodes;  ///< In order; each has a cell.
  double amount = 0;
  double ceiling = 0;

  bool operator==(const NodeStimulus&) const = default;
};

struct TissueObservation {
  std::vector<double> potentials;  ///< At the sampled nodes.
  std::vector<double> activations;
  std::size_t excitedNodes = 0;
  bool someFired = false;
  std::optional<std::size_t> blownUp;
};

/// The arithmetic of a solid tissue, on the host or on devices.
class TissueSolver {
 public:
  static constexpr double blowUpMillivolts = 1000;

  virtual ~TissueSolver() = default;

  /// Comes first, and again whenever the settings change.
  virtual void configure(const TissueSettings& settings) = 0;

  /// It clears the sampled nodes and the stimuli.
  virtual void load(const Coupling& coupling, const TissueState& state) = 0;
  virtual TissueState state() = 0;

  virtual void setSampledNodes(const std::vector<std::int32_t>& nodes) = 0;
  virtual void setStimuli(const std::vector<NodeStimulus>& stimuli) = 0;

  /// Takes so many steps from `time`, moves the lagging potential, and looks.
  virtual TissueObservation advance(double time, int steps) = 0;

  /// An array of the state, with NaN where there is no cell or a cell without that state.
  virtual std::shared_ptr<const Field> field(std::size_t array) = 0;

  /// The wave front and the filaments at the excited level.
  virtual Interior interior() = 0;

  /// Fills in the method and the sizes.
  virtual Statistics statistics() const = 0;
};

/// The plain solver: double precision, OpenMP, a sparse matrix, and interpreted cell models.
std::unique_ptr<TissueSolver> makeHostTissueSolver(std::shared_ptr<const TissueSetup> setup);

}  // namespace rotorlab
