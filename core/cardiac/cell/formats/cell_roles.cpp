#include "core/cardiac/cell/formats/cell_roles.h"

#include <algorithm>
#include <set>

#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string lastNameOf(const std::string& name) {
  return lowerCase(name.substr(name.rfind('.') + 1));
}

class CurrentFinder {
 public:
  CurrentFinder(const Graph& graph, const std::map<std::string, Expr>& values)
      : graph_(graph), needsState_(graph.size()) {
    for (const auto& [name, expr] : values) {
      if (isNamedLikeACurrent(name)) names_.emplace(expr, name);
    }
    for (Expr expr = 0; expr < graph.size(); ++expr) {
      needsState_[expr] = graph[expr].op == Op::State ||
                          std::ranges::any_of(graph[expr].arguments,
                                              [&](Expr part) { return part != noExpr && needsState_[part]; });
    }
  }

  /// Adds the currents in a sum to `found`, and returns whether the sum consists only of currents. A sum with
  /// other terms counts as one current, if it is named like one.
  bool collect(Expr expr, std::vector<std::string>& found) {
    constexpr int mostVisits = 5000;
    if (!needsState_[expr]) return true;
    if (++visits_ > mostVisits) return false;
    const Node node = graph_[expr];
    const auto [a, b, c] = node.arguments;
    const bool isScaled = (node.op == Op::Multiply && !(needsState_[a] && needsState_[b])) ||
                          (node.op == Op::Divide && !needsState_[b]);
    std::vector<std::string> parts;
    bool isWhole = isScaled || node.op == Op::Negate || node.op == Op::Add || node.op == Op::Subtract;
    for (const Expr part : isWhole ? std::vector{a, b} : std::vector<Expr>())
      isWhole = (part == noExpr || collect(part, parts)) && isWhole;
    // A current that is a sum of fluxes, as that of a pump may be, still counts as one current.
    const auto isOfOtherKind = [&](const std::string& part) {
      return lastNameOf(part)[0] != lastNameOf(names_.at(expr))[0];
    };
    const bool isOne = names_.contains(expr) &&
                       (std::ranges::all_of(parts, isOfOtherKind) || (!isWhole && parts.size() == 1));
    if (isOne) parts = {names_.at(expr)};
    for (const std::string& name : parts) {
      if (std::ranges::count(found, name) == 0) found.push_back(name);
    }
    return isOne || isWhole;
  }

 private:
  const Graph& graph_;
  std::vector<bool> needsState_;
  std::map<Expr, std::string> names_;
  int visits_ = 0;
};

}  // namespace

std::optional<double> sizeOfUnit(const std::string& unit, const std::string& base) {
  static const std::map<std::string, double> prefixes = {{"", 1}, {"m", 1e-3}, {"u", 1e-6}};
  const std::vector<std::string> parts = split(unit, '(');
  const std::string name(trim(parts[0]));
  const double multiplier = parts.size() > 1 ? parseNumber(split(parts[1], ')')[0]).value_or(1) : 1;
  if (base == "s" && (name == "minute" || name == "min")) return 60 * multiplier;
  const auto prefix =
      name.ends_with(base) ? prefixes.find(name.substr(0, name.size() - base.size())) : prefixes.end();
  return prefix == prefixes.end() || !(multiplier > 0) ? std::nullopt
                                                       : std::optional(prefix->second * multiplier);
}

bool isMarkedAsPotential(const MmtVariable& variable) {
  return variable.label == "membrane_potential" || variable.annotations.text("oxmeta") == "membrane_voltage";
}

double likenessToPotential(const MmtVariable& state, double initial) {
  static const std::map<std::string, double> names = {
      {"v", 2}, {"u", 2.5}, {"vm", 3}, {"v_m", 3}, {"e", 1.5}, {"em", 2}, {"voltage", 3}, {"potential", 3}};
  if (isMarkedAsPotential(state)) return 100;
  const std::string component = lowerCase(state.name.substr(0, state.name.find('.')));
  double score = names.contains(lastNameOf(state.name)) ? names.at(lastNameOf(state.name)) : 0;
  if (sizeOfUnit(state.unit, "V")) score += 4;
  if ((initial > -110 && initial < -35) || (initial > -0.11 && initial < -0.035)) score += 3;
  if (initial == 0) score += 0.6;
  if (component == "membrane" || component == "cell") score += 1;
  return score;
}

bool isNamedLikeACurrent(const std::string& name) {
  return lastNameOf(name).starts_with('i') || lastNameOf(name).starts_with('j');
}

std::vector<std::string> currentsOf(const CellModel& model, const std::map<std::string, Expr>& values) {
  std::vector<std::string> currents;
  CurrentFinder(model.graph, values).collect(model.rates[0], currents);
  return currents;
}

}  // namespace rotorlab
