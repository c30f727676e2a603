#include "core/cardiac/cell/cell_parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/cardiac/cell/cell_state.h"
#include "core/cardiac/cell/cell_survey.h"
#include "core/cardiac/cell/dose.h"
#include "core/cardiac/cell/formats/cell_roles.h"
#include "core/cardiac/cell/formats/cellml_reader.h"
#include "core/cardiac/cell/known_currents.h"
#include "core/cardiac/cell/pacing.h"
#include "core/support/files.h"
#include "core/support/resources.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

constexpr const char* modelFolder = "resources/cells/";
constexpr std::string_view setPrefix = "set_";

std::string keyOf(const CellVariable& constant) {
  return "cell." + constant.name;
}

ParameterSpec prefixed(ParameterSpec spec, const std::string& prefix, bool inherits) {
  if (inherits) spec.sameAs = spec.key;
  spec.key = prefix + spec.key;
  if (!spec.alias.empty()) spec.alias = lowerCase(prefix) + spec.alias;
  return spec;
}

MmtDocument documentOf(const std::string& name, Scenario& scenario, const std::string& origin) {
  if (const auto text = findResource(modelFolder + name + ".mmt")) return parseMmtDocument(*text, name);
  try {
    scenario.attach(name);
  } catch (const InputError& error) {
    throw InputError(origin == name ? "" : origin, error.what());
  }
  if (extensionOf(name) == ".mmt") return parseMmtDocument(scenario.files.at(name), name);
  return readCellml(
      name, [&](const std::string& fileName) -> const std::string& { return scenario.attach(fileName); });
}

CellRoles declareRoles(ParameterReader& reader, const MmtDocument& document, const std::string& prefix) {
  ParameterSpec potential{.key = "cell.potential",
                          .label = "Potential",
                          .initial = "auto",
                          .help =
                              "The state that is the membrane potential. With auto it is the one that the "
                              "file marks, or else the likeliest.",
                          .choices = {"auto"}};
  ParameterSpec stimulus{.key = "cell.stimulus",
                         .label = "Stimulus",
                         .initial = "auto",
                         .help =
                             "The model's own stimulus, which is off in tissue. With auto it is the one that "
                             "the file marks, and whatever depends on time alone.",
                         .choices = {"auto"}};
  for (const MmtVariable& variable : document.variables) {
    if (variable.isState) potential.choices.push_back(variable.name);
    if (!variable.isState &&
        (isNamedLikeACurrent(variable.name) || lowerCase(variable.name).find("stim") != std::string::npos))
      stimulus.choices.push_back(variable.name);
  }
  const auto chosen = [&](const ParameterSpec& spec) {
    const std::string name =
        reader.text(prefixed(spec, prefix, hasSameChoice(reader.declared(), prefix, "cell.model")));
    return name == "auto" ? "" : name;
  };
  return {chosen(potential), chosen(stimulus)};
}

/// The NAME of each annotation "set_NAME".
std::vector<std::string> setsOf(const Annotations& notes) {
  std::vector<std::string> sets;
  for (const auto& entry : notes.entries) {
    if (entry.first.starts_with(setPrefix)) sets.push_back(entry.first.substr(setPrefix.size()));
  }
  if (std::erase(sets, "columns") == 0) return {};
  std::ranges::stable_sort(sets, {}, &std::string::size);
  return sets;
}

/// What cell.set calls it. The key of an annotation can hold no hyphen.
std::string choiceOfSet(const Annotations& notes, const std::string& set) {
  return notes.text("name_of_" + set, set);
}

std::string setOfChoice(const Annotations& notes, const std::string& choice) {
  for (const std::string& set : setsOf(notes)) {
    if (choiceOfSet(notes, set) == choice) return set;
  }
  return choice;
}

/// The constants to which a set gives values.
std::vector<std::string> columnsOfSet(const Annotations& notes, const std::string& set) {
  return split(notes.text("columns_of_" + set, notes.text("set_columns")), ',');
}

/// The annotation "set_columns" names constants, and each other "set_NAME" lists their values.
void declareSet(ParameterReader& reader, CellModel& model, const std::string& prefix) {
  const Annotations& notes = model.annotations;
  std::vector<std::string> choices;
  std::map<std::string, std::string> labels;
  for (const std::string& set : setsOf(notes)) {
    choices.push_back(choiceOfSet(notes, set));
    labels[choices.back()] = notes.text("title_of_" + set, choices.back());
  }
  if (choices.empty()) return;
  const std::string chosen = setOfChoice(
      notes,
      reader.text(prefixed({.key = "cell.set",
                            .label = "Parameter set",
                            .initial = matchWord(notes.text("default_set"), choices).value_or(choices[0]),
                            .help = notes.text("sets", "A named set of the model's constants."),
                            .choices = choices,
                            .choiceLabels = labels},
                           prefix, hasSameChoice(reader.declared(), prefix, "cell.model"))));
  const std::vector<std::string> names = columnsOfSet(notes, chosen);
  const std::vector<std::string> values = split(notes.text(std::string(setPrefix) + chosen), ',');
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto constant = std::ranges::find(model.constants, trim(names[i]), &CellVariable::name);
    const std::optional<double> value = values.size() == names.size() ? parseNumber(values[i]) : std::nullopt;
    if (constant == model.constants.end() || !value) {
      throw InputError(model.origin,
                       fmt::format("set_{} needs one number for each constant in {}.", chosen,
                                   notes.entries.contains("columns_of_" + chosen) ? "columns_of_" + chosen
                                                                                  : "set_columns"));
    }
    constant->value = *value;
  }
}

/// The constants that the set of the tissue or that of the region gives.
std::vector<std::string> constantsOfSets(const Parameters& declared, const Annotations& notes,
                                         const std::string& prefix) {
  std::vector<std::string> names;
  for (const std::string& key : {std::string("cell.set"), prefix + "cell.set"}) {
    const std::string set = declared.contains(key) ? setOfChoice(notes, declared.text(key)) : "";
    for (const std::string& name : columnsOfSet(notes, set)) names.push_back(name);
  }
  return names;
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

/// Shows the factor on a current as the block by a drug, which it names if there is a class of them.
ParameterSpec asDrug(ParameterSpec spec, const CellVariable& factor) {
  const KnownCurrent* known = knownCurrentOf(factor);
  const std::string current = currentNameOf(factor);
  spec.isShownAsBlock = true;
  spec.sliderMaximum = 1;
  spec.help = fmt::format("A factor on the current {}: 1 leaves it whole, and 0 is 100 % block.", current);
  if (known == nullptr) return spec;
  spec.label = fmt::format("{} current", known->label);
  if (*known->drugClass == 0) return spec;
  spec.label = fmt::format("Class {} drug: {} ({})", known->drugClass, known->drug, known->label);
  spec.help += fmt::format(" That is the main action of {}, in class {} of Vaughan Williams. {}", known->drug,
                           known->drugClass, known->effect);
  return spec;
}

/// A built-in model has its title on a line of its own, near the top.
std::map<std::string, std::string> titlesOfBuiltInModels() {
  constexpr std::string_view lead = "title: ";
  std::map<std::string, std::string> titles;
  for (const std::string& name : builtInCellModels()) {
    for (const std::string& line : split(resource(modelFolder + name + ".mmt"), '\n')) {
      if (line.starts_with(lead)) titles[name] = line.substr(lead.size());
    }
  }
  return titles;
}

}  // namespace

bool hasSameChoice(const Parameters& declared, const std::string& prefix, const std::string& key) {
  if (prefix.empty() || declared.contains(key) != declared.contains(prefix + key)) return false;
  return !declared.contains(key) || declared.value(prefix + key) == declared.value(key);
}

std::string regionNameOf(const std::string& prefix) {
  if (prefix.empty()) return {};
  const std::string name = prefix.substr(0, prefix.size() - 1);
  return name.substr(name.rfind('.') + 1);
}

std::vector<std::string> builtInCellModels() {
  return resourceNames(modelFolder);
}

CellModel declareCellEquations(ParameterReader& reader, Scenario& scenario, const std::string& prefix) {
  const std::string name = reader.text(prefixed({.key = "cell.model",
                                                 .label = "Model",
                                                 .initial = "fenton-karma",
                                                 .help = "The equations of one cell.",
                                                 .choices = builtInCellModels(),
                                                 .fileExtensions = cellModelExtensions(),
                                                 .choiceLabels = titlesOfBuiltInModels()},
                                                prefix, !prefix.empty()));
  const MmtDocument document = documentOf(name, scenario, reader.originOf(prefix + "cell.model"));
  const bool isBuiltIn = extensionOf(name).empty();
  CellModel model =
      buildCellModel(document, name, isBuiltIn ? CellRoles() : declareRoles(reader, document, prefix));
  declareSet(reader, model, prefix);
  const Parameters& declared = reader.declared();
  declareCellState(
      reader, scenario, model, prefix,
      hasSameChoice(declared, prefix, "cell.model") && hasSameChoice(declared, prefix, "cell.set"));
  return model;
}

CellModel declareCellModel(ParameterReader& reader, Scenario& scenario, const std::string& prefix) {
  CellModel model = declareCellEquations(reader, scenario, prefix);
  surveyIfImported(model);
  return model;
}

void surveyIfImported(CellModel& model) {
  if (!extensionOf(model.origin).empty()) survey(model);
}

void declareCellConstants(ParameterReader& reader, CellModel& model, const CellProgram& program,
                          const std::string& prefix) {
  const bool hasSameModel = hasSameChoice(reader.declared(), prefix, "cell.model");
  const bool hasSameSet = hasSameChoice(reader.declared(), prefix, "cell.set");
  const std::vector<std::string> namesInSets = constantsOfSets(reader.declared(), model.annotations, prefix);
  // A drug reaches every region that has its current. Other constants are inherited within one model, but for
  // those that either set gives, if the region has its own.
  const auto inherits = [&](std::size_t index) {
    const CellVariable& constant = model.constants[index];
    if (prefix.empty() || !reader.declared().contains(keyOf(constant))) return false;
    const bool isInSets = std::ranges::count(namesInSets, constant.name, trim) > 0;
    return index >= model.firstDrug || (hasSameModel && (hasSameSet || !isInSets));
  };
  std::vector<bool> isUsed(model.constants.size());
  for (const Expr expr : program.graph.reachable(program.next)) {
    if (program.graph[expr].op == Op::Constant) isUsed[program.graph[expr].index] = true;
  }
  const auto declareConstant = [&](std::size_t index) {
    if (!isUsed[index]) return;
    ParameterSpec spec = specOf(model.constants[index]);
    if (index >= model.firstDrug) spec = asDrug(spec, model.constants[index]);
    // Where a current is the variable I of its component, as in ikr.I, the component's name is enough.
    if (index >= model.firstDrug && spec.key.ends_with(".I"))
      spec.alias = lowerCase(spec.key.substr(0, spec.key.size() - 2));
    const auto alike = [&](const CellVariable& other) {
      return lowerCase(keyOf(other)) == lowerCase(spec.key);
    };
    spec.caseMatters = std::ranges::count_if(model.constants, alike) > 1;
    reader.declare(prefixed(spec, prefix, inherits(index)));
  };
  for (std::size_t index = 0; index < model.firstDrug; ++index) declareConstant(index);
  const double beats = reader.number(prefixed(
      {.key = "cell.prepace",
       .label = "Pre-pacing",
       .unit = "beats",
       .minimum = 0,
       .maximum = 10'000,
       .help = "The cell is paced on its own before the run, until it is steady or for this many beats.",
       .whole = true},
      prefix, !prefix.empty()));
  const double period = reader.number(prefixed({"cell.prepace_period", "Its period", "ms", 1000.0, 50, 10'000,
                                                "From one beat of the pre-pacing to the next."},
                                               prefix, !prefix.empty()));
  if (prefix.empty()) reader.beginGroup("Drugs");
  const bool hasDose = declareDose(reader, model);
  std::ranges::for_each(drugsInOrder(model), declareConstant);
  if (hasDose) declareBlockByDose(reader, model);
  if (beats > 0)
    prepace(model, constantsOf(model, reader.declared(), prefix), period, static_cast<int>(beats),
            regionNameOf(prefix));
}

std::vector<std::string> cellModelExtensions() {
  return {".mmt", ".cellml", ".xml"};
}

std::string sourceOfCellModel(const std::string& name, Scenario scenario) {
  if (const auto text = findResource(modelFolder + name + ".mmt")) return *text;
  return extensionOf(name) == ".mmt" ? scenario.attach(name) : formatMmt(documentOf(name, scenario, name));
}

SourceOutput sourceOfCells(const std::string& modelName, const Scenario& scenario) {
  return {.file = extensionOf(modelName) == ".mmt"
                      ? modelName
                      : std::filesystem::path(modelName).stem().string() + "-edited.mmt",
          .make = [modelName,
                   files = Scenario{.files = scenario.files}] { return sourceOfCellModel(modelName, files); },
          .key = "cell.model"};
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
    if (index >= model.firstDrug) values[index] *= shareLeftByDose(model.constants[index], parameters);
  }
  return values;
}

}  // namespace rotorlab
