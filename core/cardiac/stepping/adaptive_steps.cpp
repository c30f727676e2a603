#include "core/cardiac/stepping/adaptive_steps.h"

#include <algorithm>

namespace rotorlab {
namespace {

NodeList nodesAndNeighbours(const std::vector<std::int32_t>& nodes, const Domain& domain) {
  std::vector<std::int32_t> all = nodes;
  for (const std::int32_t node : nodes) {
    if (domain.mesh) {
      std::ranges::copy(domain.mesh->neighbours()[static_cast<std::size_t>(node)], std::back_inserter(all));
      continue;
    }
    const NodeIndex at = domain.indexOf(static_cast<std::size_t>(node));
    for (int i = 0; i < 27; ++i)
      all.push_back(domain.nodeAt({at.x + i % 3 - 1, at.y + i / 3 % 3 - 1, at.z + i / 9 - 1}));
  }
  std::erase(all, -1);
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return std::make_shared<std::vector<std::int32_t>>(std::move(all));
}

}  // namespace

StepPlan planSteps(int steps, int longSteps) {
  StepPlan plan(static_cast<std::size_t>(steps));
  const auto add = [&](const StepPass& pass) { plan[static_cast<std::size_t>(pass.first)].push_back(pass); };
  const int longest = longSteps - 1 + longSteps % 2;
  if (longest < 3) {
    for (int step = 0; step < steps; ++step) add({.first = step});
    return plan;
  }
  // Odd lengths add up to an even number only if they are an even number themselves.
  int count = (steps + longest - 1) / longest;
  count += (steps - count) % 2;
  const std::int64_t pairs = (steps - count) / 2;
  const auto startOf = [&](int index) { return index + 2 * static_cast<int>(pairs * index / count); };
  const bool hasSlow = count > 1;
  if (hasSlow) add({.pace = Pace::Slow, .length = startOf(1), .cellLength = steps});
  for (int index = 0; index < count; ++index) {
    const int first = startOf(index);
    const int length = startOf(index + 1) - first;
    add({Pace::Long, first, length, length, first, hasSlow});
    for (int step = first; step < first + length; ++step) add({Pace::Short, step, 1, 1, first, true});
  }
  return plan;
}

// The limits are in mV/ms. They were chosen by trial, to keep well within the errors that docs/adaptive.md
// promises. Diffusion has the tighter ones, because it is how a node learns that a front is coming.
PassRule ruleOf(const StepPass& pass, const TissueSettings& settings, const TissueRegion& region) {
  const double step = settings.step * pass.length;
  PassRule rule{step, settings.step * pass.cellLength, settings.diffusion * pass.length};
  if (pass.pace == Pace::Short) return rule;
  const bool isSlow = pass.pace == Pace::Slow;
  rule.mostByCurrents = (isSlow ? 0.5 : 3) * rule.cellStep;
  rule.mostByDiffusion = (isSlow ? 0.1 : 1.2) * step;
  rule.mostAtFoot = std::min(rule.mostByDiffusion, 0.25 * step);
  rule.mostInSpike =
      std::min(rule.mostByCurrents, region.cells->suggested("spike_limit", 0.8) * rule.cellStep);
  rule.wakesFrom = 0.25 * step;
  rule.mostShare = 0.02;
  return rule;
}

std::optional<std::vector<NodeList>> StirredNodes::of(std::span<const Injection> injections) {
  std::erase_if(withNeighbours_, [](const auto& entry) { return entry.first.expired(); });
  std::vector<NodeList> lists;
  if (setup_->fastNodes) lists.push_back(setup_->fastNodes);
  for (const Injection& injection : injections) {
    if (injection.nodes->size() > setup_->domain->nodeCount() / 8) return std::nullopt;
    NodeList& list = withNeighbours_[injection.nodes];
    if (!list) list = nodesAndNeighbours(*injection.nodes, *setup_->domain);
    lists.push_back(list);
  }
  return lists;
}

}  // namespace rotorlab
