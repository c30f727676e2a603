#include "core/psystem/psystem_solver.h"

#include <fmt/core.h>

#include <algorithm>

namespace rotorlab::psystem {
namespace {

Count saturatedSum(Count first, Count second) {
  return first + std::min(second, ~first);
}

}  // namespace

Census censusOf(const Configuration& configuration) {
  Census census{configuration.size()};
  for (const Compartment& membrane : configuration) {
    census.stocks += membrane.contents.size();
    for (const Stock stock : membrane.contents) census.objects = saturatedSum(census.objects, stock.count);
  }
  return census;
}

std::shared_ptr<const Field> fieldOf(const Configuration& configuration, Aspect aspect) {
  std::vector<float> values(configuration.size());
  std::ranges::transform(configuration, values.begin(), [aspect](const Compartment& membrane) {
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
