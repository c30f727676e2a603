#pragma once

#include <map>

#include "core/cardiac/stepping/tissue_solver.h"

// Adaptive steps, as every solver takes them. A node has one of three paces:
//
// - Slow: its cell changes so little that it takes one step for the whole tick. The potential keeps the
//   rate that this gives it, and takes long steps of diffusion alone. Those wake it when a front comes.
// - Long: its cell and its diffusion take long steps.
// - Short: it has turned a long step down, because it moved too much, and takes the same time in short ones.
//
// The choice is made node by node from the present state, so a replay makes the same one, and so does a run
// that is split.
namespace rotorlab {

enum class Pace : std::uint8_t { Slow, Long, Short };

/// One step of those nodes of a region that suit its pace. The potentials are in two arrays. A pass that
/// begins at an even short step reads the first and writes the second, and one that begins at an odd step
/// goes back.
///
/// A long step is an odd number of short ones, so both ways end in the same array. The short steps see a
/// neighbour that went ahead at the start and at the end of its step in turn, which on average is its middle.
struct StepPass {
  Pace pace = Pace::Short;
  int first = 0;  ///< These four are counted in short steps.
  int length = 1;
  int cellLength = 1;    ///< A slow pass steps the cells further than the potential.
  int firstOfLong = 0;   ///< Where the long step begins that it belongs to.
  bool follows = false;  ///< A pass of the next slower pace has come first, and has dealt with some nodes.
};

/// For each short step of TissueSolver::step(), the passes of one region that begin at it.
using StepPlan = std::vector<std::vector<StepPass>>;

/// With a `longSteps` below 3, all passes are short and take all nodes.
StepPlan planSteps(int steps, int longSteps);

/// What a pass does to a node, and when the node turns it down. A change of the potential is in mV for the
/// step.
struct PassRule {
  double step = 0;
  double cellStep = 0;
  double diffusion = 0;  ///< As TissueSettings::diffusion.
  double mostByCurrents = HUGE_VAL;
  double mostByDiffusion = HUGE_VAL;
  /// Errors count most where a front begins to charge a node, and in the spike and the notch of its action
  /// potential. So the limit on a rise by diffusion is tighter below `footLevel`, and that on the currents
  /// above `spikeLevel`.
  double mostAtFoot = HUGE_VAL;
  double mostInSpike = HUGE_VAL;
  double wakesFrom = HUGE_VAL;  ///< The change by diffusion at which a slow node joins the others.
  double mostShare = HUGE_VAL;  ///< By which a state other than a gate may change; see `negligibleChange`.

  static constexpr double footLevel = -60;
  static constexpr double spikeLevel = -20;
  static constexpr double negligibleChange = 1e-9;
  /// Beside a neighbour with longer steps, a falling potential may rise a little. So a node counts as firing
  /// only if its lagging potential is below the level too, or if it rises by more mV/ms than this.
  static constexpr double clearRise = 10;
};

PassRule ruleOf(const StepPass& pass, const TissueSettings& settings, const TissueRegion& region);

/// Finds the nodes that have to take short steps, whatever their state: those of a stimulus and their
/// neighbours, and TissueSetup::fastNodes.
class StirredNodes {
 public:
  explicit StirredNodes(std::shared_ptr<const TissueSetup> setup) : setup_(std::move(setup)) {}

  /// Nothing if they are so many that all nodes might as well take short steps.
  std::optional<std::vector<NodeList>> of(std::span<const Injection> injections);

 private:
  std::shared_ptr<const TissueSetup> setup_;
  std::map<NodeList::weak_type, NodeList, std::owner_less<>> withNeighbours_;
};

}  // namespace rotorlab
