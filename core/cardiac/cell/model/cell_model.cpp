#include "core/cardiac/cell/model/cell_model.h"

#include <algorithm>
#include <cmath>

#include "core/support/text.h"

namespace rotorlab {
namespace {

std::vector<double> valuesOf(const std::vector<CellVariable>& variables) {
  std::vector<double> values(variables.size());
  std::ranges::transform(variables, values.begin(), &CellVariable::value);
  return values;
}

}  // namespace

std::string Annotations::text(const std::string& key, const std::string& otherwise) const {
  const auto entry = entries.find(key);
  return entry == entries.end() ? otherwise : entry->second;
}

double Annotations::number(const std::string& key, double otherwise) const {
  return parseNumber(text(key)).value_or(otherwise);
}

std::vector<double> CellModel::initialState() const {
  return valuesOf(states);
}

std::vector<double> CellModel::defaultConstants() const {
  return valuesOf(constants);
}

std::string CellModel::fingerprint(std::span<const double> values) const {
  Checksum checksum;
  const auto add = [&](const auto& numbers) { checksum.add(std::as_bytes(std::span(numbers))); };
  for (const Expr expr : graph.reachable(rates)) {
    const Node node = graph[expr];
    add(std::array{expr, static_cast<std::size_t>(node.op), node.index, node.arguments[0], node.arguments[1],
                   node.arguments[2], stimulus});
    add(std::array{node.value, potential.offset, potential.factor});
  }
  add(rates);
  add(values);
  add(initialState());
  return checksum.hex();
}

double CellModel::paceAt(double time) const {
  for (const Pulse& pulse : protocol) {
    if (time < pulse.start) continue;
    const double beat = pulse.period > 0 ? std::floor((time - pulse.start) / pulse.period) : 0;
    if (pulse.count > 0 && beat >= pulse.count) continue;
    if (time - pulse.start - beat * pulse.period < pulse.length) return pulse.level;
  }
  return 0;
}

}  // namespace rotorlab
