// How a TissuePart launches the passes of tissue_adaptive.cl. Its counters are those of the updates, then a
// mark that is never set and one for each step, and then each region's slots.
#include <algorithm>
#include <numeric>

#include "gpu/cardiac/tissue/tissue_part.h"

namespace rotorlab {

void TissuePart::makeRoomForPaces(Population& population) {
  const auto cells = static_cast<std::size_t>(population.cellCount);
  population.slowRates = RealBuffer(queue_, setup_->doublePrecision, cells);
  population.left = Buffer<cl_uchar>(queue_, cells * (shape_ == KernelShape::Gpu ? sizeof(cl_int) : 1));
}

int TissuePart::markOf(int step) {
  return updateCounters + 1 + step;
}

void TissuePart::stir(bool stirs) {
  for (const NodeList& nodes : stretch_.stirred.value_or(std::vector<NodeList>())) {
    const NodeLists::OnDevice& list = listOf(nodes);
    launch(markStirred_, static_cast<std::size_t>(list.count), stirred_.memory(), list.nodes.memory(),
           list.count, stirs ? 1 : 0);
  }
}

void TissuePart::beginAdaptive() {
  // Steps can be taken again only if no other part and no stimulus has gone on from them.
  const bool mayGuess =
      own_.size() == setup_->domain->nodeCount() && stretch_.stirred && stretch_.injections.empty();
  int counters = markOf(stretch_.steps);
  for (auto& [region, cells] : populations_) {
    cells.plan = planSteps(stretch_.steps, stretch_.stirred ? settings_.longSteps.at(region) : 1);
    cells.isQuiet = cells.isQuiet && mayGuess;
    cells.firstSlot = std::exchange(counters, counters + stretch_.steps);
  }
  if (counters_.size() < static_cast<std::size_t>(counters))
    counters_ = Buffer<cl_int>(queue_, static_cast<std::size_t>(counters));
  lastMark_ = markOf(-1);
  stir(true);
}

void TissuePart::stepAdaptive(int step) {
  bool mayStall = false;
  for (auto& [region, cells] : populations_) {
    for (const StepPass& pass : cells.plan[static_cast<std::size_t>(step)]) {
      mayStall = mayStall || (cells.isQuiet && pass.pace == Pace::Long);
      if (!cells.isQuiet || pass.pace != Pace::Short || !pass.follows) takePass(region, cells, pass);
    }
  }
  if (mayStall) lastMark_ = markOf(step);
}

void TissuePart::takePass(Label region, Population& cells, const StepPass& pass) {
  const PassRule rule = ruleOf(pass, settings_, setup_->regions.at(region));
  const Reals ruleArgument(
      setup_->doublePrecision,
      {rule.step, rule.cellStep, rule.diffusion, rule.mostByCurrents, rule.mostByDiffusion, rule.mostAtFoot,
       rule.mostInSpike, PassRule::footLevel, PassRule::spikeLevel, rule.wakesFrom, rule.mostShare,
       PassRule::negligibleChange, settings_.activationLevel, PassRule::clearRise * rule.step});
  const std::array passArgument{static_cast<int>(pass.pace),
                                pass.follows ? 1 : 0,
                                cells.firstSlot + pass.firstOfLong,
                                cells.isQuiet && pass.pace == Pace::Long ? 1 : 0,
                                lastMark_,
                                markOf(pass.first),
                                static_cast<int>(region),
                                halo_,
                                cells.cellCount};
  const bool isShort = pass.pace == Pace::Short;
  // The length of a GPU's list is not known here, so enough work-items to fill the device share it out.
  constexpr std::size_t itemsAUnit = 1024;
  auto items = static_cast<std::size_t>(cells.cellCount);
  if (shape_ == KernelShape::Gpu && isShort && pass.follows)
    items = std::min(items, device_->info().multiprocessors() * itemsAUnit);
  const CellConstants& constants = constantsFor(region, cells, pass.cellLength);
  // Each buffer adds to the cost of a launch, and short passes are the most.
  const cl::Buffer none;
  coupling_.passTo([&](const auto&... coupling) {
    if (pass.pace == Pace::Long && pass.follows && pass.first > 0 && cells.kernels.diffuseSlow) {
      launch(*cells.kernels.diffuseSlow, items, potentialsAt(pass.first).memory(),
             potentialsAt(pass.first + 1).memory(), activation_.memory(), lag_.memory(),
             cells.blocks.memory(), coupling..., cells.slowRates.memory(), counters_.memory(), ruleArgument,
             passArgument, timeAt(pass.first));
    }
    launch(cells.kernels.step, items, potentialsAt(pass.first).memory(),
           potentialsAt(pass.first + 1).memory(), cells.others.memory(), activation_.memory(), lag_.memory(),
           codes_.memory(), cells.blocks.memory(), coupling..., constants.table(), constants.uniforms(),
           isShort ? none : stirred_.memory(), isShort ? none : cells.slowRates.memory(), cells.left.memory(),
           counters_.memory(), ruleArgument, passArgument, timeAt(pass.first));
  });
}

void TissuePart::endAdaptive() {
  std::vector<cl_int> counters = counters_.read(queue_, counters_.size());
  const auto marks = std::span(counters).subspan(static_cast<std::size_t>(markOf(0)),
                                                 static_cast<std::size_t>(stretch_.steps));
  if (const auto stalled = static_cast<int>(std::ranges::find(marks, 1) - marks.begin());
      stalled < stretch_.steps) {
    lastMark_ = markOf(-1);
    for (auto& [region, cells] : populations_) {
      const StepPass& last = cells.plan[static_cast<std::size_t>(stalled)].back();
      if (std::exchange(cells.isQuiet, false) && last.follows) takePass(region, cells, last);
    }
    for (int step = stalled + 1; step < stretch_.steps; ++step) stepAdaptive(step);
    counters = counters_.read(queue_, counters_.size());
  }
  updates_ += std::reduce(counters.begin(), counters.begin() + updateCounters, 0.0);
  for (auto& [region, cells] : populations_) {
    const auto slots = counters.begin() + cells.firstSlot;
    cells.isQuiet = std::all_of(slots, slots + stretch_.steps, [](cl_int left) { return left == 0; });
  }
  counters_.clear(queue_);
  stir(false);
}

}  // namespace rotorlab
