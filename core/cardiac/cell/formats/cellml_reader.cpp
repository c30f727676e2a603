#include "core/cardiac/cell/formats/cellml_reader.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <set>

#include "core/cardiac/cell/formats/cellml_structure.h"
#include "core/cardiac/cell/formats/mathml.h"
#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// A name that a .mmt file allows, and that `taken` does not have yet.
std::string freshName(std::string name, std::set<std::string>& taken) {
  static const std::set<std::string> reserved = {"and", "or",   "not",   "in", "use",
                                                 "as",  "bind", "label", "dot"};
  const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::ranges::replace_if(name, [&](char c) { return !isLetter(c) && (c < '0' || c > '9'); }, '_');
  if (!isLetter(name[0])) name = "x" + name;
  while (reserved.contains(name) || !taken.insert(name).second) name += '_';
  return name;
}

std::string scaled(const std::string& text, double factor) {
  return std::abs(factor - 1) < 1e-12 ? text : fmt::format("({:.15g} * {})", factor, text);
}

/// Units of time and voltage get standard names, because they decide the scales of the model. Other units
/// keep the name that the file gives them.
std::string unitText(const CellmlStructure::Variable& variable) {
  for (const auto& [base, sign] : {std::pair{"second", "s"}, {"volt", "V"}}) {
    if (!variable.unit.measuresTheSameAs(standardUnit(base).value_or(Unit()))) continue;
    if (std::abs(variable.unit.factor / 1e-3 - 1) < 1e-9) return std::string("m") + sign;
    return variable.unit.factor == 1 ? sign : fmt::format("{} ({:.15g})", sign, variable.unit.factor);
  }
  std::set<std::string> none;
  std::string name = freshName(attributeOf(variable.node, "units"), none);
  for (std::size_t at = 0; (at = name.find("per_")) != std::string::npos;)
    name.replace(at > 0 ? at - 1 : 0, at > 0 ? 5 : 4, at > 0 ? "/" : "1/");
  return name == "dimensionless" ? "1" : name;
}

class CellmlTranslator {
 public:
  CellmlTranslator(const std::string& fileName, const TextLoader& load)
      : structure_(fileName, load), variables_(structure_.variables()) {}

  MmtDocument run() {
    std::set<std::string> components;
    for (const Component& component : structure_.components()) {
      const std::string scope = freshName(component.name, components);
      std::set<std::string> own;
      for (const auto& [name, index] : component.variables)
        names_[index] = scope + "." + freshName(name, own);
      for (const pugi::xml_node math : elementsIn(component.node, "math")) {
        for (const pugi::xml_node equation : elementsIn(math))
          addEquation(component, withoutSemantics(equation));
      }
    }
    if (!time_) structure_.main().refuse(structure_.main().root(), "the model has no differential equation.");
    for (std::size_t index = 0; index < variables_.size(); ++index) addInitialValue(index);
    for (const auto& [group, index] : initialised_) sources_.try_emplace(group, Source{index});
    sources_.try_emplace(structure_.groupOf(*time_), Source{*time_});

    document_.annotations.entries["name"] = attributeOf(structure_.main().root(), "name");
    readRoles();
    for (std::size_t index = 0; index < variables_.size(); ++index) {
      const auto source = sources_.find(structure_.groupOf(index));
      if (source != sources_.end() && source->second.variable == index) define(source->second);
    }
    return std::move(document_);
  }

 private:
  using Component = CellmlStructure::Component;
  /// In a group of connected variables, the one that gives the group its value.
  struct Source {
    std::size_t variable = 0;
    pugi::xml_node value;
    std::optional<std::size_t> by;  ///< For a derivative, the variable that it is taken by.
  };

  static std::size_t indexOf(const Component& component, pugi::xml_node name) {
    return CellmlStructure::variableOf(component, std::string(trim(name.child_value())), *component.file,
                                       name);
  }

  std::string placeOf(std::size_t index) const {
    return variables_[index].component->file->placeOf(variables_[index].node);
  }

  void addEquation(const Component& component, pugi::xml_node equation) {
    const XmlFile& file = *component.file;
    std::vector<pugi::xml_node> parts = elementsIn(equation);
    if (tagOf(equation) != "apply" || parts.size() != 3 || tagOf(parts[0]) != "eq")
      file.refuse(equation,
                  fmt::format("expected an equation, <apply> with <eq/> and two sides, but found <{}>.",
                              tagOf(parts.empty() ? equation : parts[0])));
    const MathWriter math(file, {});
    if (math.subjectOf(parts[1]).first.empty()) std::swap(parts[1], parts[2]);
    const auto [subject, by] = math.subjectOf(parts[1]);
    if (subject.empty())
      file.refuse(equation,
                  "one side of this equation has to be a variable or a derivative alone. Implicit equations "
                  "are not supported.");
    Source source{indexOf(component, subject), parts[2]};
    if (!by.empty()) {
      source.by = indexOf(component, by);
      if (time_ && structure_.groupOf(*time_) != structure_.groupOf(*source.by))
        file.refuse(by, fmt::format("this derivative is by {}, which is not connected to {}.",
                                    names_[*source.by], names_[*time_]));
      time_ = time_.value_or(*source.by);
    }
    if (!sources_.emplace(structure_.groupOf(source.variable), source).second)
      file.refuse(equation, fmt::format("{} is defined twice.", names_[source.variable]));
  }

  void addInitialValue(std::size_t index) {
    if (attributeOf(variables_[index].node, "initial_value").empty()) return;
    const auto [entry, isNew] = initialised_.emplace(structure_.groupOf(index), index);
    if (!isNew)
      throw InputError(placeOf(index),
                       fmt::format("{} has an initial value, and so has {}, to which it is connected.",
                                   names_[index], names_[entry->second]));
  }

  /// Reads the variables' roles from Oxford metadata, which is given either as RDF or as the variable's
  /// identifier.
  void readRoles() {
    std::map<std::string, std::string> terms;
    for (const pugi::xpath_node found : structure_.main().root().select_nodes("//*[local-name()='is']")) {
      const std::string term = attributeOf(found.node(), "resource");
      const std::string about = attributeOf(found.node().parent(), "about");
      if (term.find("oxford-metadata#") != std::string::npos)
        terms[about.substr(about.find('#') + 1)] = term.substr(term.find('#') + 1);
    }
    for (std::size_t index = 0; index < variables_.size(); ++index) {
      const std::string id = attributeOf(variables_[index].node, "id");
      const std::string term = terms.contains(id) ? terms.at(id) : id;
      if (term == "membrane_voltage") labels_[structure_.groupOf(index)] = "membrane_potential";
      if (term == "membrane_stimulus_current") labels_[structure_.groupOf(index)] = "stimulus_current";
    }
  }

  /// The factor that converts a value from the unit of one variable to the unit of another.
  double factorBetween(std::size_t from, std::size_t to) const {
    const Unit& given = variables_[from].unit;
    const Unit& wanted = variables_[to].unit;
    if (given.measuresTheSameAs(wanted)) return given.factor / wanted.factor;
    // Published files often get the dimensions wrong where the numbers are right.
    if (std::abs(given.factor / wanted.factor - 1) < 1e-9 ||
        attributeOf(variables_[from].node, "units") == "dimensionless" ||
        attributeOf(variables_[to].node, "units") == "dimensionless")
      return 1;
    throw InputError(placeOf(to), fmt::format("{} is in {}, which cannot be had from the {} of {}.",
                                              names_.at(to), attributeOf(variables_[to].node, "units"),
                                              attributeOf(variables_[from].node, "units"), names_.at(from)));
  }

  /// What is added to a value after that factor, where the units have different zeros.
  double shiftBetween(std::size_t from, std::size_t to) const {
    const Unit& given = variables_[from].unit;
    const Unit& wanted = variables_[to].unit;
    if (!given.measuresTheSameAs(wanted)) return 0;
    if (given.offset != wanted.offset || (given.offset != 0 && given.factor != wanted.factor)) {
      throw InputError(
          placeOf(to),
          fmt::format("{} is in {} and {} is in {}. Units that are defined with an offset are not "
                      "converted. Give both variables the same unit.",
                      names_.at(to), attributeOf(variables_[to].node, "units"), names_.at(from),
                      attributeOf(variables_[from].node, "units")));
    }
    return (given.zero - wanted.zero) / wanted.factor;
  }

  std::string converted(const std::string& text, std::size_t from, std::size_t to) const {
    const std::string product = scaled(text, factorBetween(from, to));
    const double shift = shiftBetween(from, to);
    return shift == 0 ? product : fmt::format("({} + {:.15g})", product, shift);
  }

  std::size_t clock() const { return sources_.at(structure_.groupOf(time_.value_or(0))).variable; }

  std::string reference(const Component& component, std::size_t index, std::optional<std::size_t> by,
                        pugi::xml_node user) const {
    const auto source = sources_.find(structure_.groupOf(index));
    if (source == sources_.end())
      component.file->refuse(user, fmt::format("{} is undefined: neither it nor a variable connected to it "
                                               "has an equation or an initial value.",
                                               names_.at(index)));
    const std::size_t origin = source->second.variable;
    std::string name = names_.at(origin);
    if (variables_[origin].component == &component) name.erase(0, name.find('.') + 1);
    return by ? scaled("dot(" + name + ")", factorBetween(origin, index) * factorBetween(*by, clock()))
              : converted(name, origin, index);
  }

  Formula initialValueOf(std::size_t index) const {
    const std::size_t holder = initialised_.at(structure_.groupOf(index));
    const CellmlStructure::Variable& variable = variables_[holder];
    const std::string text = attributeOf(variable.node, "initial_value");
    if (const std::optional<double> value = parseNumber(text))
      return {formatExact(*value * factorBetween(holder, index) + shiftBetween(holder, index)),
              placeOf(holder)};
    const std::size_t other =
        CellmlStructure::variableOf(*variable.component, text, *variable.component->file, variable.node);
    // An empty component is passed, so that the name is written in full, with its own component.
    return {converted(reference({.file = variable.component->file}, other, {}, variable.node), other, index),
            placeOf(holder)};
  }

  void define(const Source& source) {
    const std::size_t index = source.variable;
    const std::size_t group = structure_.groupOf(index);
    const Component& component = *variables_[index].component;
    MmtVariable variable{.name = names_.at(index),
                         .isState = source.by.has_value(),
                         .unit = unitText(variables_[index]),
                         .label = labels_[group]};
    if (index == clock()) {
      variable.formula = {"0", placeOf(index)};
      variable.binding = "time";
    } else if (source.value.empty()) {
      variable.formula = initialValueOf(index);
    } else {
      const MathWriter math(*component.file, [&](pugi::xml_node name, pugi::xml_node by) {
        return reference(component, indexOf(component, name),
                         by.empty() ? std::nullopt : std::optional(indexOf(component, by)), name);
      });
      variable.formula = {math.textOf(source.value), component.file->placeOf(source.value.parent())};
    }
    if (source.by) {
      const double factor = factorBetween(clock(), *source.by);
      if (factor != 1) variable.formula.text = scaled("(" + variable.formula.text + ")", factor);
      if (!initialised_.contains(group))
        throw InputError(placeOf(index), fmt::format("the state {} has no initial_value.", variable.name));
      document_.initialValues[variable.name] = initialValueOf(index);
    }
    document_.variables.push_back(std::move(variable));
  }

  CellmlStructure structure_;
  const std::vector<CellmlStructure::Variable>& variables_;
  std::map<std::size_t, std::string> names_;
  std::optional<std::size_t> time_;
  // The keys of these three maps are groups of connected variables.
  std::map<std::size_t, Source> sources_;
  std::map<std::size_t, std::size_t> initialised_;
  std::map<std::size_t, std::string> labels_;
  MmtDocument document_;
};

}  // namespace

MmtDocument readCellml(const std::string& fileName, const TextLoader& load) {
  return CellmlTranslator(fileName, load).run();
}

}  // namespace rotorlab
