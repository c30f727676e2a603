#pragma once

#include <map>
#include <memory>

#include "core/cardiac/anatomy/coupling.h"
#include "core/cardiac/cell/cell_type.h"
#include "core/cardiac/measure/recording_plan.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

struct Body;
struct ConductionNetwork;

using NodeList = std::shared_ptr<const std::vector<std::int32_t>>;

/// A factor on a parameter at every node, from `spatial.KEY`.
struct SpatialFactor {
  std::string key;  ///< Of the parameter.
  std::vector<double> values;
  double lowest = 1;  ///< In the living tissue.
  double highest = 1;
};

/// The cells of one region, as a solver steps them.
struct TissueRegion {
  struct VariedConstant {
    std::size_t constant = 0;
    std::shared_ptr<const SpatialFactor> factor;
  };

  std::string name;
  std::shared_ptr<const CellType> cells;
  std::vector<VariedConstant> varied;
  /// The cells' step. Each varied constant is multiplied by one more state, which holds the node's factor and
  /// never changes. So solvers need to know nothing of spatial factors, and the constant's slider stays live.
  CellProgram program;
};

/// What is fixed for the life of a run.
struct TissueSetup {
  std::shared_ptr<const Domain> domain;
  std::map<Label, TissueRegion> regions;
  std::vector<std::shared_ptr<const SpatialFactor>> factors;  ///< All of them, for display.
  Coupling::SiteFactors diffusionFactors;
  Coupling::SiteFactors angleFactors;
  std::shared_ptr<const ConductionNetwork>
      network;  ///< These two are null unless it is a heart that has them.
  std::shared_ptr<const Body> body;

  std::shared_ptr<const Snapshot> savedStart;  ///< From tissue.start_from; null without it.
  RecordingPlan recording;

  double fastestRow = HUGE_VAL;  ///< See Coupling::Rules.
  double addedMass = 0;          ///< The share of the whole that this limit adds at the start.

  /// For adaptive steps: the nodes at which diffusion is too fast for the long step of their region.
  NodeList fastNodes;
  /// On a mesh, the fastest rate of the other nodes in 1/mm², for a diffusion of 1 and the regions as they
  /// start.
  double usualRow = HUGE_VAL;
  std::vector<double> usualConductivities;
  std::map<Label, double> usualAnisotropies;

  bool isAdaptive = false;  ///< See adaptive_steps.h.
  bool doublePrecision = false;
  bool alwaysSparse = false;
  bool favoursSpeed = true;     ///< Over memory.
  double firstDeviceShare = 0;  ///< 0 leaves it to the solver.

  const CellType& mainCells() const { return *regions.at(label::tissue).cells; }
  /// Whether the states of two regions mean the same.
  bool haveSameModel(Label first, Label second) const {
    return regions.at(first).cells->modelName() == regions.at(second).cells->modelName();
  }
  /// The most entries that a node's row needs if diffusion is likely to be a sparse matrix on a device, or
  /// else 0.
  std::size_t sparseRowLength() const {
    if (domain->mesh) return domain->mesh->neighbours().items.size() / domain->nodeCount() + 2;
    const bool hasFewRows = domain->isBox() && !domain->isPeriodic() && !diffusionFactors && !angleFactors;
    return hasFewRows && !alwaysSparse ? 0 : 2 * domain->dimensions() * domain->dimensions();
  }
  /// The largest number of states in any region, spatial factors included.
  std::size_t mostStates() const {
    std::size_t most = 0;
    for (const auto& entry : regions) most = std::max(most, entry.second.program.next.size());
    return most;
  }
};

}  // namespace rotorlab
