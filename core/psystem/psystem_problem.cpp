#include "core/psystem/psystem_problem.h"

#include <fmt/core.h>

#include "core/psystem/plingua_syntax.h"
#include "core/psystem/psystem_run.h"
#include "core/support/files.h"
#include "core/support/platform.h"

namespace rotorlab::psystem {
namespace {

/// Half of the memory is left for drawing, the history and other programs.
double usableHostBytes() {
  return static_cast<double>(physicalMemoryBytes()) / 2;
}

double declareWhole(ParameterReader& reader, const char* key, const char* label, double initial, double least,
                    double most, const char* help) {
  return reader.number({.key = key,
                        .label = label,
                        .initial = initial,
                        .minimum = least,
                        .maximum = most,
                        .help = help,
                        .whole = true});
}

Formula declareRandomFormula(ParameterReader& reader, std::vector<std::string>& notices) {
  const double variables =
      declareWhole(reader, "sat.variables", "Variables", 8, 1, 1000, "Each one doubles the membranes.");
  const double clauses =
      declareWhole(reader, "sat.clauses", "Clauses", 30, 1, 10'000,
                   "With three literals each, about 4.3 for each variable is the edge of satisfiability.");
  const double width = declareWhole(reader, "sat.width", "Literals", 3, 1, 1000, "In each clause.");
  const double seed =
      declareWhole(reader, "sat.seed", "Formula", 1, 0, 1e15, "The seed from which it is drawn.");
  if (width > variables) {
    notices.push_back(fmt::format(
        "sat.width = {} is lowered to {}, since a clause has each variable at most once.", width, variables));
  }
  return randomFormula(static_cast<int>(variables), static_cast<int>(clauses), static_cast<int>(width), seed);
}

Semantics declareSemantics(ParameterReader& reader) {
  reader.beginGroup("Choice of rules");
  const std::string mode = reader.text(
      {.key = "choice.mode",
       .label = "Choice",
       .initial = "ordered",
       .help = "Where rules compete: children first and then the order of the file, or at random.",
       .choices = {"ordered", "random"}});
  const double seed = declareWhole(reader, "choice.seed", "Seed", 1, 0, 1e15,
                                   "The same seed gives the same run on every device.");
  const std::string division =
      reader.text({.key = "choice.division",
                   .label = "Division of",
                   .initial = "any",
                   .help = "Whether a membrane that has children may divide, and copy them.",
                   .choices = {"any", "elementary"}});
  return {mode == "random", static_cast<std::uint64_t>(seed), division == "elementary"};
}

Scenario scenarioForSystem(const std::filesystem::path& file) {
  return {.simulation = "p-system",
          .title = file.filename().string(),
          .description = extensionOf(file) == ".cnf"
                             ? "This formula, decided by division: one membrane for each assignment."
                             : "The P system of this file.",
          .until = 100'000,
          .parameters = {{"system.file", {file.filename().string(), file.string()}}}};
}

}  // namespace

PSystemProblem::PSystemProblem(ParameterReader& reader, Scenario& scenario,
                               DeviceStarter<PSystemProblem> startOnDevice)
    : startOnDevice_(startOnDevice) {
  reader.beginGroup("System");
  setup_.book = std::make_shared<Rulebook>(declareSystem(reader, scenario));
  reader.declare(
      {.key = "show.object",
       .label = "Count object",
       .initial = "all",
       .help = "The object whose count colours the membranes, such as d{1}, when the field is Count.",
       .live = true,
       .isText = true});
  setup_.semantics = declareSemantics(reader);
  reader.beginGroup("Solver");
  setup_.memoryBytes =
      1e9 * reader.number({"limits.memory", "Memory", "GB", 0.0, 0, 1e6,
                           "A step that needs more is not taken. At 0 it is what the device can spare."});
  reader.declare({.key = "solver.precision",
                  .label = "Precision",
                  .initial = "single",
                  .help = "It has no effect: counts are exact.",
                  .choices = {"single", "double"}});
  describe();
}

System PSystemProblem::declareSystem(ParameterReader& reader, Scenario& scenario) {
  origin_ = reader.text({.key = "system.file",
                         .label = "System",
                         .initial = "random-formula",
                         .help = "A P-Lingua program, a formula in DIMACS form, or a random formula.",
                         .choices = {"random-formula"},
                         .fileExtensions = {".pli", ".cnf"}});
  const std::string extension = extensionOf(origin_);

  if (extension == ".pli") {
    const Program program =
        parseProgram(origin_, [&](const std::string& name) { return scenario.attach(name); });
    return expand(program, [&](const std::string& name) -> std::optional<double> {
      if (!reader.isGiven("let." + name)) return std::nullopt;
      return reader.number({.key = "let." + name,
                            .label = name,
                            .minimum = -1e15,
                            .maximum = 1e15,
                            .help = "A variable that the program leaves to its user.",
                            .caseMatters = true});
    });
  }
  formula_ = extension.empty() ? declareRandomFormula(reader, scenario.notices)
                               : parseDimacs(scenario.attach(origin_), origin_);
  // Refuse a formula that is too large for any device before spending time on its rules.
  if (formula_->variables > 30) requireRoomFor(*formula_, usableHostBytes(), origin_);
  return systemFor(*formula_);
}

void PSystemProblem::describe() {
  description_.clock = {"steps", 1, 10, "Step"};
  description_.outputs = {
      TreeOutput{{{.key = "charge", .label = "Charge", .categories = {"0", "+", "−"}},
                  {.key = "label", .label = "Label", .categories = book().system().labels},
                  {"count", "Count"}}},
      PlotOutput{"Counts", "The membranes, and the copies of objects in all of them."},
      PlotOutput{"Outcome", "The answer, and what the skin has sent out.", PlotOutput::Form::Text, 6},
      PlotOutput{"Membrane", "The membrane that was last clicked.", PlotOutput::Form::Text, 11}};
  if (!extensionOf(origin_).empty()) description_.outputs.emplace_back(SourceOutput{origin_});
  description_.columns = {{"step", "Step"}, {"membranes"}, {"objects"}, {"environment"}};
  description_.actions = {
      {"inspect",
       "Picks a membrane, which is then followed.",
       {{.key = "x",
         .label = "Membrane",
         .minimum = 0,
         .maximum = 4e9,
         .help = "Its number, with the skin as 0.",
         .required = true}},
       [](const Parameters& given) { return Inspect{static_cast<std::size_t>(given.number("x"))}; }}};
  description_.tools = {{"inspect", "Inspect",
                         "Click a membrane for its objects, its lineage and the rules that it has just used.",
                         "1"}};
  description_.presentation.view = {{"speed", {0.25}}};
  description_.presentation.equations =
      "[a → v] evolves\na [ ] → [b] sends in\n[a] → [ ] b sends out\n[a] → b dissolves\n[a] → [b] [c] "
      "divides\nIn each step, as many rules apply at once as can.";
  description_.presentation.paper = "Cecilia et al. 2010, Briefings in Bioinformatics 11:313.";
  description_.presentation.about =
      "This is a model of computing, inspired by cells. Each box or branch is a membrane, and the names in "
      "it are "
      "objects, which rules rewrite at every step.";
  if (formula_)
    description_.presentation.about +=
        " Within a membrane, x{4,1} says that clause 4 has the next variable, nx{4,1} that it has its "
        "negation, r that a "
        "clause is satisfied, and d counts the steps.";
  description_.presentation.controls = {"inspect", "choice.mode", "choice.seed"};
  description_.presentation.mainChart = "Outcome, Membrane";
  description_.presentation.comparison = {
      {"choice.mode", {setup_.semantics.isRandom ? "ordered" : "random"}}};
  if (extensionOf(origin_).empty()) {
    description_.presentation.controls = {"inspect", "sat.variables", "sat.clauses"};
    description_.presentation.comparison = {
        {"sat.variables", {formula_ && formula_->variables > 3 ? 3.0 : 5.0}}};
  }
  description_.settles = description_.goesBackByReplay = true;
}

SolverSetup PSystemProblem::setupWithin(double bytes) const {
  SolverSetup setup = setup_;
  setup.memoryBytes = setup.memoryBytes > 0 ? setup.memoryBytes : bytes;
  if (formula_) requireRoomFor(*formula_, setup.memoryBytes, origin_);
  return setup;
}

std::unique_ptr<Simulation> PSystemProblem::startOn(const std::shared_ptr<Device>& device,
                                                    const Parameters& parameters) const {
  if (device) return startOnDevice_(*this, parameters, device);
  return start(parameters, makeHostSolver(setupWithin(usableHostBytes())));
}

std::unique_ptr<Simulation> PSystemProblem::start(const Parameters& parameters,
                                                  std::unique_ptr<PSystemSolver> solver) const {
  return std::make_unique<PSystemRun>(shared_from_this(), parameters, std::move(solver));
}

SimulationKind psystemKind(DeviceStarter<PSystemProblem> startOnDevice) {
  return {.name = "p-system",
          .define =
              [startOnDevice](ParameterReader& reader, Scenario& scenario) {
                return std::make_shared<PSystemProblem>(reader, scenario, startOnDevice);
              },
          .dependsOn =
              [](const std::string& key, const std::string& changed) {
                return changed == "system.file" &&
                       (key.starts_with("sat.") || key.starts_with("let.") || key == "show.object");
              },
          .extensions = {".pli", ".cnf"},
          .imply = scenarioForSystem};
}

}  // namespace rotorlab::psystem
