#pragma once

#include <map>

#include "core/cardiac/stepping/tissue_solver.h"

// Adaptive steps, as every solver takes them. A node has one of three paces:
//
// - Slow: its cell changes so little that it takes one step for the whole tick. The potential keeps the rate
// that
//   this gives it, and takes long steps of diffusion alone. Those are what wakes it when a front comes.
// - Long: its cell and its diffusion take long steps.
// - Short: it has turned a long step down, because it moved too much, and takes the same time in short ones.
//
// The choice is made node by node from the present state, so a replay makes the same one, and so does a run
// that is split.
namespace rotorlab {

enum class Pace : std::uint8_t { Slow, Long, Short };

/// One step of the nodes that suit its pace. It reads the potentials from one of two arrays and writes them
/// to the other. A slow pass shares the first long step with the long pass that follows it.
///
/// A node that turns a long step down keeps its states and has its potential copied. The short steps go back
/// and forth between the two arrays. So they see a neighbour that went ahead at the start and at the end of
/// its step in turn, which on average is its middle.
struct StepPass {
  Pace pace = Pace::Short;
  int first = 0;  ///< These three are counted in short steps.
  int length = 1;
  int cellLength = 1;     ///< Of the cell's step, which is longer than the potential's in a slow pass.
  bool goesBack = false;  ///< From the second array to the first.
  bool follows = false;   ///< A pass of the next slower pace has come first, and has dealt with some nodes.
};

struct StepPlan {
  std::vector<StepPass> passes;
  bool endsInSecond = false;
};

/// For TissueSolver::step(). With a `longSteps` of 1, all passes are short and take all nodes.
StepPlan planSteps(int steps, int longSteps);

/// What a pass does to a node, and when the node turns it down. A change of the potential is in mV for the
/// step.
struct PassRule {
  double step = 0;
  double cellStep = 0;
  double diffusion = 0;  ///< As TissueSettings::diffusion.
  double mostByCurrents = HUGE_VAL;
  double mostByDiffusion = HUGE_VAL;
  double wakesFrom = HUGE_VAL;  ///< The change by diffusion at which a slow node joins the others.
  double mostShare = HUGE_VAL;  ///< By which a state other than a gate may change; see `negligibleChange`.

  static constexpr double negligibleChange = 1e-9;
};

PassRule ruleOf(const StepPass& pass, const TissueSettings& settings);

/// Finds the nodes that have to take short steps, whatever their state: those of a stimulus and their
/// neighbours, and those between the shortest edges of a mesh.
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
