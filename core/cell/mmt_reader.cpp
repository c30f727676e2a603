// Resolves the names of a .mmt document and builds the cell model.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/cell/algebra.h"
#include "core/cell/evaluator.h"
#include "core/cell/mmt_expression.h"
#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string componentOf(const std::string& name) {
  return name.substr(0, name.find('.'));
}

class ModelBuilder {
 public:
  ModelBuilder(MmtDocument document, const std::string& origin)
      : document_(std::move(document)), model_{.origin = origin}, reader_(model_.graph, document_.functions) {
    for (const MmtVariable& variable : document_.variables) {
      variables_[variable.name] = &variable;
      if (variable.binding == "time" && variable.unit == "s") millisecondsPerUnit_ = 1000;
    }
  }

  CellModel build() {
    listStates();
    // In the file's order, which the constants then keep, and unused variables are checked too.
    for (const MmtVariable& variable : document_.variables) formulaOf(variable);
    for (const MmtVariable* state : states_) {
      model_.rates.push_back(
          model_.graph.divide(formulaOf(*state), model_.graph.number(millisecondsPerUnit_)));
      const double initial = initialValueOf(*state);
      model_.states.push_back({state->name, state->unit, state->annotations, initial});
    }
    model_.potential = potentialScale();
    model_.annotations = document_.annotations;
    for (const Pulse& pulse : document_.protocol) {
      model_.protocol.push_back({pulse.level, pulse.start * millisecondsPerUnit_,
                                 pulse.length * millisecondsPerUnit_, pulse.period * millisecondsPerUnit_,
                                 pulse.count});
    }
    return std::move(model_);
  }

 private:
  void listStates() {
    for (const MmtVariable& variable : document_.variables) {
      if (variable.isState) states_.push_back(&variable);
    }
    auto potential = std::ranges::find(states_, "membrane_potential", &MmtVariable::label);
    if (potential == states_.end()) potential = std::ranges::find(states_, "membrane.V", &MmtVariable::name);
    if (potential == states_.end()) {
      throw InputError(
          model_.origin,
          "no state is the membrane potential. Put 'label membrane_potential' under its dot() line.");
    }
    std::rotate(states_.begin(), potential, potential + 1);
    for (const auto& [name, formula] : document_.initialValues) {
      if (find(name, "", formula.place).isState) continue;
      throw InputError(formula.place, fmt::format("{} has an initial value, but no dot() equation.", name));
    }
  }

  const MmtVariable& find(const std::string& name, const std::string& user, const std::string& place) const {
    const bool qualified = name.find('.') != std::string::npos;
    std::vector<std::string> prefixes;
    for (std::size_t end = user.size(); !qualified && end > 0 && end != std::string::npos;
         end = user.rfind('.', end - 1)) {
      prefixes.push_back(user.substr(0, end) + ".");
    }
    if (qualified) prefixes.emplace_back();
    for (const std::string& prefix : prefixes) {
      if (const auto found = variables_.find(prefix + name); found != variables_.end()) return *found->second;
    }
    const auto alias = document_.aliases.find(componentOf(user) + "." + name);
    if (alias != document_.aliases.end()) return find(alias->second.text, "", alias->second.place);
    throw InputError(place,
                     fmt::format("unknown variable '{}'. {}", name, suggestion(name, namesSeenFrom(user))));
  }

  std::vector<std::string> namesSeenFrom(const std::string& user) const {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
      const std::size_t dot = name.rfind('.');
      if ((user + ".").starts_with(name.substr(0, dot + 1))) names.push_back(name.substr(dot + 1));
    };
    for (const auto& entry : document_.aliases) add(entry.first);
    for (const auto& entry : variables_) {
      add(entry.first);
      if (std::ranges::count(entry.first, '.') == 1) names.push_back(entry.first);
    }
    return names;
  }

  Expr read(const Formula& formula, const std::string& user) {
    return reader_.read(formula, [&](const std::string& name, bool rate) {
      const MmtVariable& variable = find(name, user, formula.place);
      if (rate && !variable.isState) throw InputError(formula.place, fmt::format("{} is not a state.", name));
      if (rate || !variable.isState) return formulaOf(variable);
      const auto index = std::ranges::find(states_, &variable) - states_.begin();
      return model_.graph.leaf(Op::State, static_cast<std::size_t>(index));
    });
  }

  Expr formulaOf(const MmtVariable& variable) {
    if (const auto done = formulas_.find(variable.name); done != formulas_.end()) return done->second;
    if (!begun_.insert(variable.name).second) {
      throw InputError(variable.formula.place, fmt::format("{} depends on itself.", variable.name));
    }
    const Expr written = read(variable.formula, variable.name);
    return formulas_[variable.name] = variable.isState ? written : meaningOf(variable, written);
  }

  Expr meaningOf(const MmtVariable& variable, Expr written) {
    Graph& graph = model_.graph;
    if (variable.binding == "time") {
      const Expr time = graph.leaf(Op::Time);
      return graph.divide(time, graph.number(millisecondsPerUnit_));
    }
    if (variable.binding == "pace") return graph.leaf(Op::Pace);
    // The tissue adds diffusion to the potential itself.
    if (variable.binding == "diffusion_current") return graph.number(0);
    if (variable.annotations.text("blockable") == "yes") return graph.multiply(written, graph.leaf(Op::Open));
    if (graph[written].op != Op::Number) return written;
    if (!std::isfinite(graph[written].value)) {
      throw InputError(variable.formula.place, fmt::format("{} is not a finite number.", variable.name));
    }
    model_.constants.push_back({variable.name,
                                variable.unit.empty() ? unitOfLiteral(variable) : variable.unit,
                                variable.annotations, graph[written].value});
    return graph.leaf(Op::Constant, model_.constants.size() - 1);
  }

  static std::string unitOfLiteral(const MmtVariable& variable) {
    const std::string_view text = trim(variable.formula.text);
    if (std::ranges::count(text, '[') != 1 || !text.ends_with(']')) return {};
    return std::string(text.substr(text.find('[') + 1, text.size() - text.find('[') - 2));
  }

  double valueOf(Expr uniform) const {
    return evaluateUniforms(model_.graph, {uniform}, model_.defaultConstants())[0];
  }

  double initialValueOf(const MmtVariable& state) {
    const auto given = document_.initialValues.find(state.name);
    if (given == document_.initialValues.end()) {
      throw InputError(state.formula.place,
                       fmt::format("{0} has no initial value. Add '{0} = ...' under [[model]].", state.name));
    }
    const Expr value = read(given->second, "");
    if (model_.graph[value].level > Level::Uniform || !std::isfinite(valueOf(value))) {
      throw InputError(given->second.place, "an initial value must be a finite constant.");
    }
    return valueOf(value);
  }

  PotentialScale potentialScale() {
    const MmtVariable& potential = *states_[0];
    if (potential.unit == "mV") return {};
    if (potential.unit == "V") return {.factor = 1000};
    if (const auto scaled = formulas_.find(componentOf(potential.name) + ".Vm");
        scaled != formulas_.end() && scaled->first != potential.name &&
        model_.graph[scaled->second].level == Level::Potential) {
      const auto line = asLinear(model_.graph, scaled->second, model_.graph.leaf(Op::State, 0));
      if (line && valueOf(line->slope) > 0) return {valueOf(line->offset), valueOf(line->slope)};
    }
    // A resting potential near zero belongs to a model that runs from 0 to 1.
    return std::abs(model_.states[0].value) < 2 ? PotentialScale{-80, 100} : PotentialScale();
  }

  MmtDocument document_;
  CellModel model_;
  FormulaReader reader_;
  double millisecondsPerUnit_ = 1;
  std::map<std::string, const MmtVariable*> variables_;
  std::vector<const MmtVariable*> states_;
  std::map<std::string, Expr> formulas_;
  std::set<std::string> begun_;
};

}  // namespace

CellModel parseMmt(const std::string& text, const std::string& origin) {
  return ModelBuilder(parseMmtDocument(text, origin), origin).build();
}

}  // namespace rotorlab
