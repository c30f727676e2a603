#include "core/psystem/host_solver_base.h"

#include <fmt/core.h>

#include <algorithm>

namespace rotorlab::psystem {
namespace {

Count saturatedSum(Count first, Count second) {
  return first + std::min(second, ~first);
}

}  // namespace

void HostSolverBase::moveTo(Configuration configuration, std::uint32_t step, std::vector<RulesUsed> used) {
  now_ = std::move(configuration);
  steps_ = step;
  last_ = std::move(used);
  census_ = {now_.size()};
  for (const Compartment& membrane : now_) {
    census_.stocks += membrane.contents.size();
    for (const Stock stock : membrane.contents) census_.objects = saturatedSum(census_.objects, stock.count);
  }
  census_.canStep = select();
}

void HostSolverBase::finishStep(Configuration next, std::vector<RulesUsed> used,
                                std::vector<Descent>& descents) {
  linkUp(next);
  for (std::size_t index = 0; index < descents.size(); ++index) {
    descents[index].parent = next[index].parent;
    descents[index].size = next[index].size;
  }
  moveTo(std::move(next), nextStep(), std::move(used));
}

void HostSolverBase::tidyOrFail(Multiset& stocks, Id membrane) const {
  if (const Id object = tidy(stocks); object != none)
    failOnOverflow(setup_.book->system(), nextStep(), membrane, now_[membrane].label, object);
}

Statistics HostSolverBase::statistics() const {
  const std::size_t bytes = census_.stocks * sizeof(Stock) + now_.size() * sizeof(Compartment);
  return {.stateBytes = bytes, .solverBytes = copiesKept * bytes, .method = "host solver"};
}

std::shared_ptr<const Field> HostSolverBase::field(Aspect aspect) {
  std::vector<float> values(now_.size());
  std::ranges::transform(now_, values.begin(), [aspect](const Compartment& membrane) {
    if (aspect.of != Aspect::Of::Copies)
      return static_cast<float>(aspect.of == Aspect::Of::Label ? membrane.label
                                                               : static_cast<Id>(membrane.charge));
    Count count = 0;
    for (const Stock stock : membrane.contents)
      count = saturatedSum(count, aspect.object == none || aspect.object == stock.object ? stock.count : 0);
    return static_cast<float>(count);
  });
  return std::make_shared<HostField>(std::move(values));
}

void failOnOverflow(const System& system, std::uint32_t step, Id membrane, Id label, Id object) {
  throw RunError(
      fmt::format("Step {} was not taken: the count of {} in membrane {} (label {}) would overflow 64 bits.",
                  step, system.objects[object], membrane, system.labels[label]));
}

void failOnMemory(std::uint32_t step, double membranes, double needed, double allowed) {
  throw RunError(
      fmt::format("Step {} was not taken: it makes {:.0f} membranes and needs {:.3g} GB of memory, and at "
                  "most {:.3g} GB can be used (limits.memory).",
                  step, membranes, needed / 1e9, allowed / 1e9));
}

}  // namespace rotorlab::psystem
