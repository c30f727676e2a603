#include "core/psystem/psystem_problem.h"

#include <fmt/core.h>

#include "core/psystem/plingua/plingua_syntax.h"
#include "core/psystem/psystem_run.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/resources.h"

namespace rotorlab::psystem {
namespace {

/// Half of the memory is left for drawing, the history and other programs.
double usableHostBytes() {
  return static_cast<double>(physicalMemoryBytes()) / 2;
}

/// `bytes` hold unless the user has given a limit.
SolverSetup withMemory(SolverSetup setup, double bytes) {
  if (setup.memoryBytes == 0) setup.memoryBytes = bytes;
  return setup;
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

Semantics declareSemantics(ParameterReader& reader, Model model) {
  reader.beginGroup("Choice of rules");
  Semantics semantics;
  semantics.isRandom =
      model == Model::Probabilistic ||
      reader.text(
          {.key = "choice.mode",
           .label = "Choice",
           .initial = model == Model::Transition ? "random" : "ordered",
           .help = model == Model::ActiveMembranes
                       ? "Where rules compete: children first and then the order of the file, or at random."
                       : "Where rules compete: in the order of the file, or at random.",
           .choices = {"ordered", "random"}}) == "random";
  semantics.seed = static_cast<std::uint64_t>(declareWhole(
      reader, "choice.seed", "Seed", 1, 0, 1e15, "The same seed gives the same run on every device."));
  if (model == Model::Probabilistic) {
    semantics.rounds = static_cast<int>(declareWhole(reader, "choice.rounds", "Rounds of sharing", 2, 1, 100,
                                                     "In which objects are shared out among the rules that "
                                                     "compete for them. What is left goes at random."));
  }
  semantics.dividesOnlyElementary =
      model == Model::ActiveMembranes &&
      reader.text({.key = "choice.division",
                   .label = "Division of",
                   .initial = "any",
                   .help = "Whether a membrane that has children may divide, and copy them.",
                   .choices = {"any", "elementary"}}) == "elementary";
  return semantics;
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
  setup_.semantics = declareSemantics(reader, book().system().model);
  declareResults(reader, scenario.notices);
  reader.beginGroup("Solver");
  setup_.memoryBytes =
      1e9 * reader.number({"limits.memory", "Memory", "GB", 0.0, 0, 1e6,
                           "A step that needs more is not taken. At 0 it is what the device can spare."});
  reader.declare({.key = "solver.precision",
                  .label = "Precision",
                  .initial = "single",
                  .help = "It has no effect: counts are exact.",
                  .choices = {"single", "double"}});
  describe(reader.declared());
}

bool PSystemProblem::isBuiltInProgram() const {
  return extensionOf(origin_).empty() && origin_ != randomFormulaName;
}

std::string PSystemProblem::builtInProgram(const std::string& name) {
  return resource(fmt::format("resources/systems/{}.pli", name));
}

System PSystemProblem::declareSystem(ParameterReader& reader, Scenario& scenario) {
  origin_ = reader.text(
      {.key = "system.file",
       .label = "System",
       .initial = randomFormulaName,
       .help = "A P-Lingua program, a formula in DIMACS form, a random formula, or a built-in program.",
       .choices = {randomFormulaName, "ecosystem", "binary", "lock"},
       .fileExtensions = {".pli", ".cnf"}});
  const std::string extension = extensionOf(origin_);
  if (extension == ".pli" || isBuiltInProgram()) {
    const Program program = parseProgram(origin_, [&](const std::string& name) {
      return isBuiltInProgram() ? builtInProgram(name) : scenario.attach(name);
    });
    return expand(
        program,
        [&](const std::string& name) -> std::optional<double> {
          if (!reader.isGiven("let." + name)) return std::nullopt;
          return reader.number({.key = "let." + name,
                                .label = name,
                                .minimum = -1e15,
                                .maximum = 1e15,
                                .help = "A variable that the program leaves to its user.",
                                .caseMatters = true});
        },
        [&] {
          return declareWhole(
              reader, "system.seed", "Seed of the program", 1, 0, 1e15,
              "Of the numbers that it draws with random(n). All runs of an ensemble share them.");
        });
  }
  formula_ = extension.empty() ? declareRandomFormula(reader, scenario.notices)
                               : parseDimacs(scenario.attach(origin_), origin_);
  // Refuse a formula that is too large for any device before spending time on its rules.
  if (formula_->variables > 30) requireRoomFor(*formula_, usableHostBytes(), origin_);
  return systemFor(*formula_);
}

void PSystemProblem::declareResults(ParameterReader& reader, std::vector<std::string>& notices) {
  reader.beginGroup("Results");
  runs_ = static_cast<std::size_t>(declareWhole(reader, "ensemble.runs", "Runs", 1, 1, 10'000,
                                                "With this seed and those after it, side by side. The first "
                                                "is drawn, and the objects' means and spreads are charted."));
  if (runs_ > 1 && !setup_.semantics.isRandom)
    notices.emplace_back(
        "All runs of the ensemble are the same, since choice.mode is ordered. Set it to random.");
  counters_ = declareObjectCounters(reader, book().system());
  declareWhole(reader, "measure.every", "Chart every", 1, 1, 1e6,
               "In steps. If a year takes several, this charts one point a year. The series has every step.");
  reader.declare({.key = "output.trace",
                  .label = "Trace",
                  .initial = "off",
                  .help = "Whether trace.csv lists the rules applied in each step: where, and how often.",
                  .choices = {"off", "on"}});
  declareWhole(reader, "limits.table", "Largest table", 5e6, 0, 1e9,
               "The most rows of the trace, and the most counts in configuration.csv.");
}

SolverSetup PSystemProblem::setupOnHost() const {
  return withMemory(setup_, usableHostBytes());
}

SolverSetup PSystemProblem::setupWithin(double bytes) const {
  SolverSetup setup = withMemory(setup_, bytes);
  if (formula_) requireRoomFor(*formula_, setup.memoryBytes, origin_);
  return setup;
}

std::unique_ptr<Simulation> PSystemProblem::startOn(const std::shared_ptr<Device>& device,
                                                    const Parameters& parameters) const {
  if (device && !description_.runsOnHost) return startOnDevice_(*this, parameters, device);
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
                       (key.starts_with("sat.") || key.starts_with("let.") || key == "show.object" ||
                        key == "measure.objects" || key == "system.seed" || key == "choice.rounds");
              },
          .extensions = {".pli", ".cnf"},
          .imply = scenarioForSystem};
}

}  // namespace rotorlab::psystem
