#include "core/cell/cell_parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/support/resources.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

constexpr const char* modelFolder = "resources/cells/";
constexpr std::string_view setPrefix = "set_";

std::string keyOf(const CellVariable& constant) {
  return "cell." + constant.name;
}

/// Whether a region has made the same choice as the tissue around it.
bool follows(const Parameters& declared, const std::string& prefix, const std::string& key) {
  return !prefix.empty() && (!declared.contains(key) || declared.value(prefix + key) == declared.value(key));
}

ParameterSpec prefixed(ParameterSpec spec, const std::string& prefix, bool inherits) {
  if (inherits) spec.sameAs = spec.key;
  spec.key = prefix + spec.key;
  return spec;
}

CellModel readModel(const std::string& name, Scenario& scenario, const std::string& origin) {
  if (const auto text = findResource(modelFolder + name + ".mmt")) return parseMmt(*text, name);
  try {
    scenario.attach(name);
  } catch (const InputError& error) {
    throw InputError(origin == name ? "" : origin, error.what());
  }
  return parseMmt(scenario.files.at(name), name);
}

/// The annotation "set_columns" names constants, and each other "set_NAME" lists their values.
void declareSet(ParameterReader& reader, CellModel& model, const std::string& prefix) {
  std::vector<std::string> sets;
  for (const auto& entry : model.annotations.entries) {
    if (entry.first.starts_with(setPrefix)) sets.push_back(entry.first.substr(setPrefix.size()));
  }
  if (std::erase(sets, "columns") == 0 || sets.empty()) return;
  std::ranges::stable_sort(sets, {}, &std::string::size);
  const std::string chosen = reader.text(
      prefixed({.key = "cell.set",
                .label = "Parameter set",
                .initial = matchWord(model.annotations.text("default_set"), sets).value_or(sets[0]),
                .help = model.annotations.text("sets", "A named set of the model's constants."),
                .choices = sets},
               prefix, follows(reader.declared(), prefix, "cell.model")));
  const std::vector<std::string> names = split(model.annotations.text("set_columns"), ',');
  const std::vector<std::string> values = split(model.annotations.text(std::string(setPrefix) + chosen), ',');
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto constant = std::ranges::find(model.constants, trim(names[i]), &CellVariable::name);
    const std::optional<double> value = values.size() == names.size() ? parseNumber(values[i]) : std::nullopt;
    if (constant == model.constants.end() || !value) {
      throw InputError(model.origin,
                       fmt::format("set_{} needs one number for each constant in set_columns.", chosen));
    }
    constant->value = *value;
  }
}

ParameterSpec specOf(const CellVariable& constant) {
  const Annotations& notes = constant.annotations;
  const double reach = constant.value == 0 ? 1 : 2 * constant.value;
  return {.key = keyOf(constant),
          .label = notes.text("title", constant.name),
          .unit = constant.unit == "1" ? "" : constant.unit,
          .initial = constant.value,
          .minimum = std::min(constant.value, notes.number("minimum", -ParameterSpec::unbounded)),
          .help = notes.text("desc", "A constant of the cell model."),
          .live = true,
          .sliderMinimum = notes.number("slider_from", std::min(reach, constant.value / 10)),
          .sliderMaximum = notes.number("slider_to", std::max(reach, constant.value / 10))};
}

}  // namespace

std::vector<std::string> builtInCellModels() {
  return resourceNames(modelFolder);
}

CellModel declareCellModel(ParameterReader& reader, Scenario& scenario, const std::string& prefix) {
  const std::string name = reader.text(prefixed({.key = "cell.model",
                                                 .label = "Model",
                                                 .initial = "fenton-karma",
                                                 .help = "The equations of one cell.",
                                                 .choices = builtInCellModels(),
                                                 .fileExtensions = {".mmt"}},
                                                prefix, !prefix.empty()));
  CellModel model = readModel(name, scenario, reader.originOf(prefix + "cell.model"));
  declareSet(reader, model, prefix);
  return model;
}

void declareCellConstants(ParameterReader& reader, const CellModel& model, const CellProgram& program,
                          const std::string& prefix) {
  const bool inherits =
      follows(reader.declared(), prefix, "cell.model") && follows(reader.declared(), prefix, "cell.set");
  for (std::size_t index = 0; index < model.constants.size(); ++index) {
    if (!program.uses(Op::Constant, index)) continue;
    ParameterSpec spec = specOf(model.constants[index]);
    const auto alike = [&](const CellVariable& other) {
      return lowerCase(keyOf(other)) == lowerCase(spec.key);
    };
    spec.caseMatters = std::ranges::count_if(model.constants, alike) > 1;
    reader.declare(prefixed(spec, prefix, inherits));
  }
}

Scheme declareScheme(ParameterReader& reader) {
  reader.declare({.key = "solver.scheme",
                  .label = "Gates",
                  .initial = "rush-larsen",
                  .help = "How gates are stepped. Forward Euler needs far shorter steps.",
                  .choices = {"rush-larsen", "euler"}});
  return schemeOf(reader.declared());
}

Scheme schemeOf(const Parameters& parameters) {
  return parameters.text("solver.scheme") == "euler" ? Scheme::Euler : Scheme::RushLarsen;
}

std::vector<double> constantsOf(const CellModel& model, const Parameters& parameters,
                                const std::string& prefix) {
  std::vector<double> values = model.defaultConstants();
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::string key = prefix + keyOf(model.constants[index]);
    if (parameters.contains(key)) values[index] = parameters.number(key);
  }
  return values;
}

}  // namespace rotorlab
