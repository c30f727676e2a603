// Resolves the names of a .mmt document and builds the cell model.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/cardiac/cell/formats/cell_roles.h"
#include "core/cardiac/cell/formats/mmt_expression.h"
#include "core/cardiac/cell/formats/potential.h"
#include "core/cardiac/cell/model/algebra.h"
#include "core/cardiac/cell/model/evaluator.h"
#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string componentOf(const std::string& name) {
  return name.substr(0, name.find('.'));
}

class ModelBuilder {
 public:
  ModelBuilder(const MmtDocument& document, const std::string& origin, CellRoles roles,
               std::vector<std::string> currents = {}, std::size_t firstDrug = 0)
      : document_(document),
        roles_(std::move(roles)),
        currents_(std::move(currents)),
        firstDrug_(firstDrug),
        model_{.origin = origin},
        reader_(model_.graph, document_.functions) {
    for (const MmtVariable& variable : document_.variables) {
      variables_[variable.name] = &variable;
      if (variable.binding == "time")
        millisecondsPerUnit_ = 1000 * sizeOfUnit(unitOf(variable), "s").value_or(1e-3);
    }
  }

  /// The names of the currents. `model` must be the one that build() returned.
  std::vector<std::string> currentsIn(const CellModel& model) const {
    std::map<std::string, Expr> values = formulas_;
    std::erase_if(values, [&](const auto& entry) {
      return variables_.at(entry.first)->isState || entry.second == model.stimulus;
    });
    return currentsOf(model, values);
  }

  CellModel build() {
    listStates();
    // Variables are resolved in the file's order, so that the constants keep that order and unused variables
    // are checked too.
    for (const MmtVariable& variable : document_.variables) formulaOf(variable);
    addDrugs();
    findStimulus();
    for (const MmtVariable* state : states_) {
      model_.rates.push_back(
          model_.graph.divide(formulaOf(*state), model_.graph.number(millisecondsPerUnit_)));
      const double initial = initialValueOf(*state);
      model_.states.push_back({state->name, state->unit, state->annotations, initial});
    }
    model_.potential = potentialScale();
    followMarkedPotential();
    for (const MmtVariable& variable : document_.variables) {
      const Expr formula = formulas_.at(variable.name);
      if (!variable.isState && variable.binding.empty() && model_.graph[formula].level > Level::Uniform)
        model_.variables.push_back({{variable.name, variable.unit, variable.annotations}, formula});
    }
    model_.annotations = document_.annotations;
    for (const Pulse& pulse : document_.protocol) {
      model_.protocol.push_back({pulse.level, pulse.start * millisecondsPerUnit_,
                                 pulse.length * millisecondsPerUnit_, pulse.period * millisecondsPerUnit_,
                                 pulse.count});
    }
    return std::move(model_);
  }

 private:
  void addDrugs() {
    model_.firstDrug = model_.constants.size();
    for (const std::string& current : currents_) {
      const auto lastName = [](const std::string& name) { return name.substr(name.rfind('.') + 1); };
      const bool isUnique =
          std::ranges::count(currents_, lowerCase(lastName(current)),
                             [&](const std::string& name) { return lowerCase(lastName(name)); }) == 1;
      std::string name = "drug." + (isUnique ? lastName(current) : current);
      while (variables_.contains(name)) name += '_';
      model_.constants.push_back(
          {name,
           "×",
           {{{"title", variables_.at(current)->annotations.text("title", name.substr(5))},
             {"minimum", "0"},
             {"slider_from", "0"}}},
           1});
    }
  }

  void findStimulus() {
    for (const MmtVariable& variable : document_.variables) {
      const bool isLabelled = variable.label == "stimulus_current" ||
                              variable.annotations.text("oxmeta") == "membrane_stimulus_current";
      const bool isMeant = roles_.stimulus.empty() ? isLabelled : variable.name == roles_.stimulus;
      if (isMeant && !variable.isState && model_.graph[formulaOf(variable)].op != Op::Number)
        model_.stimulus = formulaOf(variable);
    }
  }

  void listStates() {
    for (const MmtVariable& variable : document_.variables) {
      if (variable.isState) states_.push_back(&variable);
    }
    const auto likeness = [&](const MmtVariable* state) {
      if (!roles_.potential.empty()) return state->name == roles_.potential ? 100.0 : 0.0;
      const auto given = document_.initialValues.find(state->name);
      return likenessToPotential(*state, given == document_.initialValues.end()
                                             ? 1
                                             : parseNumber(split(given->second.text, '[')[0]).value_or(1));
    };
    const auto potential = std::ranges::max_element(states_, {}, likeness);
    hasLikelyState_ = potential != states_.end() && likeness(*potential) >= 2;
    if (potential == states_.end() || (!hasLikelyState_ && markedFormula() == nullptr))
      throw InputError(model_.origin,
                       "no state looks like the membrane potential. Name it with cell.potential.");
    std::rotate(states_.begin(), potential, potential + 1);
    for (const auto& [name, formula] : document_.initialValues) {
      if (find(name, "", formula.place).isState) continue;
      throw InputError(formula.place, fmt::format("{} has an initial value, but no dot() equation.", name));
    }
  }

  /// The variable that the file marks as the potential, if that is not a state and the user names none.
  const MmtVariable* markedFormula() const {
    const auto marked = std::ranges::find_if(document_.variables, isMarkedAsPotential);
    return marked == document_.variables.end() || marked->isState || !roles_.potential.empty() ? nullptr
                                                                                               : &*marked;
  }

  /// Makes a marked potential the first state, unless that state gives it already, by its scale.
  void followMarkedPotential() {
    const MmtVariable* marked = markedFormula();
    if (marked == nullptr) return;
    const Expr formula = formulaOf(*marked);
    const PotentialScale scale{.factor = 1000 * sizeOfUnit(marked->unit, "V").value_or(1e-3)};
    const auto isGiven = [&](double potential) {
      const double millivolts = scale.toMillivolts(valueAtStart(model_, formula, potential));
      return std::abs(millivolts - model_.potential.toMillivolts(potential)) < 1e-6;
    };
    const bool isOfFirst = statesIn(model_.graph, formula) == std::set<std::size_t>{0};
    const bool isAlias = formula == model_.graph.leaf(Op::State, 0);
    if (isAlias || (hasLikelyState_ && isOfFirst && isGiven(0) && isGiven(1))) return;
    if (makePotentialAState(model_, formula, {marked->name, marked->unit, marked->annotations}, formulas_)) {
      model_.notices.clear();
      model_.potential = scaleOfPotential(model_, {});
    } else if (hasLikelyState_) {
      model_.notices.push_back(fmt::format(
          "The file marks {} as the potential, but that is not linear in any state, so {} is taken for it.",
          marked->name, model_.states[0].name));
    } else {
      throw InputError(
          marked->formula.place,
          fmt::format("the potential {} has to be a state, or linear in one, and must not depend on "
                      "time or pacing.",
                      marked->name));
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
    if (const auto again = std::ranges::find(begun_, variable.name); again != begun_.end()) {
      throw InputError(variable.formula.place,
                       fmt::format("{0} depends on itself: {1} -> {0}. Algebraic loops are not supported.",
                                   variable.name, join({again, begun_.end()}, " -> ")));
    }
    begun_.push_back(variable.name);
    Expr value = read(variable.formula, variable.name);
    begun_.pop_back();
    if (!variable.isState) value = meaningOf(variable, value);
    for (std::size_t drug = 0; drug < currents_.size(); ++drug) {
      if (targetOfDrug(currents_[drug]) == variable.name)
        value = model_.graph.multiply(value, model_.graph.leaf(Op::Constant, firstDrug_ + drug));
    }
    return formulas_[variable.name] = value;
  }

  /// What a current's factor multiplies. A current that has parts, each of which moves its own ions, names
  /// something that they share.
  const std::string& targetOfDrug(const std::string& current) const {
    const MmtVariable& variable = *variables_.at(current);
    const std::string shared = variable.annotations.text("drug_acts_on");
    return shared.empty() ? current : find(shared, current, variable.formula.place).name;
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
    model_.constants.push_back({variable.name, unitOf(variable), variable.annotations, graph[written].value});
    return graph.leaf(Op::Constant, model_.constants.size() - 1);
  }

  static std::string unitOf(const MmtVariable& variable) {
    if (!variable.unit.empty()) return variable.unit;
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
    std::vector<Expr> candidates;
    for (const auto& [name, value] : formulas_) {
      if (!variables_.at(name)->isState && model_.graph[value].level == Level::Potential &&
          matchWord(name.substr(name.rfind('.') + 1), {"Vm", "V_m", "V", "V_mV"}))
        candidates.push_back(value);
    }
    return scaleOfPotential(model_, candidates);
  }

  const MmtDocument& document_;
  CellRoles roles_;
  std::vector<std::string> currents_;  ///< Each gets a factor, among the constants from `firstDrug_` on.
  std::size_t firstDrug_;
  CellModel model_;
  FormulaReader reader_;
  double millisecondsPerUnit_ = 1;
  bool hasLikelyState_ = false;
  std::map<std::string, const MmtVariable*> variables_;
  std::vector<const MmtVariable*> states_;
  std::map<std::string, Expr> formulas_;
  std::vector<std::string> begun_;
};

}  // namespace

CellModel buildCellModel(const MmtDocument& document, const std::string& origin, const CellRoles& roles) {
  ModelBuilder first(document, origin, roles);
  const CellModel plain = first.build();
  return ModelBuilder(document, origin, roles, first.currentsIn(plain), plain.constants.size()).build();
}

CellModel parseMmt(const std::string& text, const std::string& origin) {
  return buildCellModel(parseMmtDocument(text, origin), origin);
}

}  // namespace rotorlab
