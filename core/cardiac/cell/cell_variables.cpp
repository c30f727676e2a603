#include "core/cardiac/cell/cell_variables.h"

#include "core/cardiac/cell/model/algebra.h"
#include "core/support/errors.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

constexpr const char* potentialName = "Vm";

std::string withoutComponent(const std::string& name) {
  return name.substr(name.rfind('.') + 1);
}

/// Adds it to `graph`, which is a copy of the model's.
std::pair<CellVariable, Expr> variableNamed(const std::string& name, const CellModel& model, Graph& graph) {
  for (std::size_t state = 1; state < model.states.size(); ++state) {
    if (model.states[state].name == name) return {model.states[state], graph.leaf(Op::State, state)};
  }
  for (const auto& variable : model.variables) {
    if (variable.first.name == name) return variable;
  }
  const Expr scaled = graph.multiply(graph.number(model.potential.factor), graph.leaf(Op::State, 0));
  return {{potentialName, "mV", {{{"title", "Membrane potential"}}}},
          graph.add(graph.number(model.potential.offset), scaled)};
}

}  // namespace

std::vector<std::string> variableNamesOf(const CellModel& model) {
  std::vector<std::string> names = {potentialName};
  for (const CellVariable& state : std::span(model.states).subspan(1)) names.push_back(state.name);
  for (const auto& variable : model.variables) names.push_back(variable.first.name);
  return names;
}

std::string fullNameOf(const std::string& name, const CellModel& model, const std::string& origin) {
  const std::vector<std::string> names = variableNamesOf(model);
  if (const auto match = matchWord(name, names)) return *match;
  if (name == model.states[0].name || name == withoutComponent(model.states[0].name)) return potentialName;
  std::vector<std::string> matches;
  // A current may be the variable I of a component that has its name.
  std::ranges::copy_if(names, std::back_inserter(matches), [&](const std::string& full) {
    return withoutComponent(full) == name || lowerCase(full) == lowerCase(name) + ".i";
  });
  if (matches.size() == 1) return matches[0];
  if (name.find(',') != std::string::npos)
    throw InputError(origin, fmt::format("put spaces between the names in '{}'.", name));
  throw InputError(origin, matches.empty() ? fmt::format("the cell model has no variable '{}' that changes "
                                                         "in time. {} 'rotorlab mmt' prints the model.",
                                                         name, suggestion(name, names))
                                           : fmt::format("'{}' could be {}.", name, join(matches, " or ")));
}

std::string shortNameOf(const std::string& fullName) {
  return fullName.ends_with(".I") ? fullName.substr(0, fullName.size() - 2) : withoutComponent(fullName);
}

FieldInfo infoOfVariable(const std::string& fullName, const CellModel& model) {
  Graph graph = model.graph;
  const CellVariable variable = variableNamed(fullName, model, graph).first;
  return {variable.name, variable.annotations.text("title", variable.name),
          variable.unit == "1" ? "" : variable.unit};
}

std::optional<std::size_t> calciumStateOf(const CellModel& model) {
  for (std::size_t state = 1; state < model.states.size(); ++state) {
    std::string name = lowerCase(withoutComponent(model.states[state].name));
    std::erase(name, '_');
    if (name == "cai" || model.states[state].annotations.text("oxmeta") == "cytosolic_calcium_concentration")
      return state;
  }
  return std::nullopt;
}

VariableReader::VariableReader(const CellModel& model, const std::vector<std::string>& fullNames)
    : count_(fullNames.size()), evaluator_(evaluatorOf(model, fullNames)) {
  evaluator_.input(Op::Open)[0] = 1;
}

Evaluator VariableReader::evaluatorOf(const CellModel& model, const std::vector<std::string>& fullNames) {
  Graph graph = model.graph;
  std::vector<Expr> formulas;
  formulas.reserve(fullNames.size());
  for (const std::string& name : fullNames) formulas.push_back(variableNamed(name, model, graph).second);
  // A clamp may hold the potential at the very point where a current is 0/0.
  formulas = regroupProducts(graph, formulas, 1e-4 / std::abs(model.potential.factor));
  return {graph, formulas};
}

std::vector<double> VariableReader::read(std::span<const double> states) {
  for (std::size_t state = 0; state < states.size(); ++state)
    evaluator_.input(Op::State, state)[0] = states[state];
  evaluator_.run();
  std::vector<double> values(count_);
  for (std::size_t index = 0; index < count_; ++index) values[index] = evaluator_.output(index)[0];
  return values;
}

}  // namespace rotorlab
