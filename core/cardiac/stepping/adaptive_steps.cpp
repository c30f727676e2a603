#include "core/cardiac/stepping/adaptive_steps.h"

#include <algorithm>
#include <cstdlib>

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

double tuned(const char* name, double usual) {
  const char* text = std::getenv(name);
  return text ? std::atof(text) : usual;
}

}  // namespace

StepPlan planSteps(int steps, int longSteps) {
  const int count = (steps + longSteps - 1) / longSteps;
  const bool hasSlow = longSteps > 1 && count > 1;
  StepPlan plan{.endsInSecond = count % 2 == 1};
  if (hasSlow) plan.passes.push_back({Pace::Slow, 0, steps / count, steps});
  for (int i = 0; i < count; ++i) {
    const int first = steps * i / count;
    const int length = steps * (i + 1) / count - first;
    const bool goesBack = i % 2 == 1;
    plan.passes.push_back(
        {longSteps > 1 ? Pace::Long : Pace::Short, first, length, length, goesBack, hasSlow});
    // The nodes that are left are the same in both arrays. So the short steps can begin with whichever array
    // lets them end where the long one did.
    for (int step = 0; step < length && longSteps > 1; ++step)
      plan.passes.push_back({Pace::Short, first + step, 1, 1, goesBack != ((length - step) % 2 == 0), true});
  }
  return plan;
}

// The limits are in mV/ms. They were chosen by trial, to keep well within the errors that docs/adaptive.md
// promises. Diffusion has the tighter ones, because it is how a node learns that a front is coming.
PassRule ruleOf(const StepPass& pass, const TissueSettings& settings) {
  const double step = settings.step * pass.length;
  PassRule rule{step, settings.step * pass.cellLength, settings.diffusion * pass.length};
  if (pass.pace == Pace::Short) return rule;
  const bool isSlow = pass.pace == Pace::Slow;
  rule.mostByCurrents = (isSlow ? tuned("RC", 0.5) : tuned("LC", 2)) * rule.cellStep;
  rule.mostByDiffusion = (isSlow ? tuned("RP", 0.1) : tuned("LD", 0.7)) * step;
  rule.wakesFrom = tuned("RD", 0.5) * step;
  rule.mostShare = tuned("RS", 0.02);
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
