#include "core/cardiac/bench/bench_problem.h"

#include "core/cardiac/bench/cell_bench.h"
#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/cell/cell_variables.h"
#include "core/cardiac/cell/dose.h"
#include "core/cardiac/cell/known_currents.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/simulation/field_data.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

std::vector<ParameterSpec> pulseArguments(const std::string& prefix) {
  return {withSlider({prefix + "strength", "Strength", "mV/ms", stimulusStrength, -10'000, 10'000,
                      "The stimulus current over the membrane's capacitance. A negative one hyperpolarises."},
                     0, 100),
          withSlider({prefix + "duration", "Duration", "ms", stimulusLength, 0.01, 100'000,
                      "How long the current flows."},
                     0.1, 10),
          withSlider({prefix + "ceiling", "Ceiling", "mV", stimulusCeiling, -100, 1000,
                      "The current stops at this potential, so that it adds nothing to the upstroke."},
                     -60, 60)};
}

void declareBench(ParameterReader& reader) {
  reader.beginGroup("Pacing and clamp");
  reader.declare({.key = "bench.mode",
                  .label = "Mode",
                  .initial = "paced",
                  .help = "Stimulated at every cycle; held at a potential, with a step at every cycle; or "
                          "left to the events.",
                  .live = true,
                  .choices = {"paced", "clamp", "free"},
                  .choiceLabels = {{"paced", "Paced"}, {"clamp", "Voltage clamp"}, {"free", "Left alone"}}});
  const double period = reader.number(withSlider(
      {"bench.period", "Cycle length", "ms", 1000.0, 50, 10'000,
       "From one stimulus or step to the next. The first is at 10 ms, or at 0 if it follows pre-pacing."},
      200, 2000));
  for (const ParameterSpec& spec : pulseArguments("bench.")) reader.declare(spec);
  reader.declare(withSlider(
      {"bench.holding", "Holding potential", "mV", -80.0, -200, 200, "Of the clamp, between its steps."},
      -120, 0));
  reader.declare(withSlider(
      {"bench.step", "Step potential", "mV", 0.0, -200, 200, "Of the clamp, during a step."}, -120, 60));
  reader.declare(withSlider(
      {"bench.step_length", "Step length", "ms", 300.0, 0, 10'000, "How long each step of the clamp lasts."},
      0, 1000));
  reader.number({"bench.settle", "Hold first", "ms", 2000.0, 0, 600'000,
                 "How long a cell that starts clamped is at the holding potential before time 0."});
  reader.suggest({{"cell.prepace_period", {period}},
                  {"cell.model", {"ten-tusscher"}},
                  {doseKey, {0.0}},
                  {"solver.ticks_per_ms", {10.0}}});
}

std::vector<ActionSpec> benchActions() {
  std::vector<ParameterSpec> arguments = pulseArguments("");
  std::ranges::copy(Protocol::arguments(), std::back_inserter(arguments));
  // They give a click a place, which means nothing to one cell.
  for (const char* axis : {"x", "y"})
    arguments.push_back({.key = axis, .label = axis, .help = "It is ignored."});
  return {
      {"stimulate", "Gives the cell a current, besides any pacing.", arguments,
       [](const Parameters& given) {
         return bench_action::Any(bench_action::Stimulate{given.number("strength"), given.number("duration"),
                                                          given.number("ceiling"), Protocol::of(given)});
       },
       true},
      {"stop",
       "Stops stimuli, with all their pulses that are still to come.",
       {protocolToStop()},
       [](const Parameters& given) {
         return bench_action::Any(bench_action::Stop{given.text("protocol")});
       }}};
}

bool benchKeyDependsOn(const std::string& key, const std::string& changed) {
  const bool isConstant = key.starts_with("cell.") && std::ranges::count(key, '.') > 1;
  if (changed == "cell.set") return isConstant && !key.starts_with("cell.drug.");
  if (changed != "cell.model") return false;
  // An IC50 stays if it names its current as all models do, and not by this model's component.
  return isConstant || key == "cell.set" || key == "cell.state" || key.starts_with("measure.") ||
         (key.starts_with("drug.") && std::ranges::count(key, '.') > 2);
}

}  // namespace

BenchProblem::BenchProblem(ParameterReader& reader, Scenario& scenario) {
  declareBench(reader);
  reader.beginGroup("Cell");
  model_ = declareCellEquations(reader, scenario);
  declareCellConstants(reader, model_, compileCell(model_, Scheme::RushLarsen, Surroundings::Tissue));
  std::ranges::copy(model_.notices, std::back_inserter(scenario.notices));
  const Parameters& declared = reader.declared();
  if (declared.text("bench.mode") == "clamp" &&
      declared.number("bench.step_length") >= declared.number("bench.period"))
    scenario.notices.emplace_back(
        "bench.step_length is no shorter than bench.period, so the clamp never returns to the holding "
        "potential.");
  reader.beginGroup("Measurements");
  declareRecorded(reader);
  describe(declareTicks(reader), scenario, reader.declared());
}

void BenchProblem::declareRecorded(ParameterReader& reader) {
  const std::optional<std::size_t> calcium = calciumStateOf(model_);
  ParameterSpec shown{.key = "measure.chart",
                      .label = "Second chart",
                      .initial = calcium ? model_.states[*calcium].name : "none",
                      .help = "Any state, current or other formula of the model.",
                      .choices = variableNamesOf(model_)};
  shown.choices[0] = "none";
  const std::string first = reader.text(shown);
  const std::string further =
      reader.text({.key = "measure.variables",
                   .label = "Further variables",
                   .initial = "",
                   .help = "More of them, such as \"ICaL IKr Nai\". Those with one unit share a chart.",
                   .isText = true});
  for (const std::string& name : wordsOf((first == "none" ? "" : first) + " " + further)) {
    const std::string full = fullNameOf(name, model_, reader.originOf("measure.variables"));
    if (full != "Vm" && std::ranges::count(recorded_, full) == 0) recorded_.push_back(full);
  }
}

void BenchProblem::describe(const Clock& clock, const Scenario& scenario, const Parameters& parameters) {
  constexpr int nodesOfPicture = 8;
  std::vector<FieldInfo> fields = {{"Vm", "Membrane potential", "mV", -90, 40}};
  for (const CellVariable& state : std::span(model_.states).subspan(1)) {
    FieldInfo& field = fields.emplace_back(infoOfVariable(state.name, model_));
    field.maximum = field.unit.empty() && state.value <= 1 ? 1 : std::max(2 * state.value, 1e-9);
  }
  description_ = {
      .clock = clock,
      // The scene is the cell itself, which is about 0.1 mm long.
      .outputs = {GridOutput{{nodesOfPicture, 1, 0.1 / nodesOfPicture, "mm"}, fields},
                  PlotOutput{.name = "Biomarkers",
                             .help = "Of the last beat.",
                             .form = PlotOutput::Form::Text,
                             .share = 4},
                  TablesOutput(), SummaryOutput(), sourceOfCells(parameters.text("cell.model"), scenario)},
      .columns = {{"time_ms", "Time"},
                  {.key = "Vm_mV",
                   .label = "The cell",
                   .chart = "Vm (mV)",
                   .chartTitle = "Membrane potential (mV)",
                   .chartRange = {{-100, 50}}},
                  {.key = "I_total_uA_per_uF",
                   .label = "All currents",
                   .chart = "Total current (µA/µF)",
                   .colour = 3,
                   .startsHidden = parameters.text("bench.mode") != "clamp"}},
      .actions = benchActions(),
      .tools = {{"stimulate", "Stimulate", "Click to give the cell an extra stimulus.", "1", false, true}},
      .presentation = {
          .view = {{"speed", {0.5}}},
          .equations = "dV/dt = −I(V, y) + stimulus\ndy/dt = f(V, y)\nThe current I and the states y are "
                       "those of the cell model. CVODE solves them.",
          .paper = model_.annotations.text("paper"),
          .exportsCharts = true,
          .about = "This is one heart cell on its own. Its colour is its membrane potential.",
          .controls = {"stimulate", "bench.period", "bench.mode"},
          .mainChart = "Vm, Biomarkers",
          .comparison = {
              {"bench.period",
               {parameters.number("bench.period") > 100 ? parameters.number("bench.period") / 2 : 200}}}}};
  description_.runsOnHost = true;
  for (const std::string& name : recorded_) {
    const FieldInfo info = infoOfVariable(name, model_);
    description_.columns.push_back({columnKeyOf(info), name,
                                    info.unit.empty() ? "Variables" : "In " + info.unit,
                                    static_cast<int>(description_.columns.size() - 2) % neutralColour});
    description_.columns.back().alias = shortNameOf(name);
  }
  if (const std::string key = parameters.isChosen(doseKey) ? doseKey : drugKeyOf(model_, "III");
      parameters.contains(key))
    description_.presentation.controls.push_back(key);
}

std::unique_ptr<Simulation> BenchProblem::startOn(const std::shared_ptr<Device>& /*device*/,
                                                  const Parameters& parameters) const {
  return std::make_unique<CellBench>(shared_from_this(), parameters);
}

SimulationKind cellBenchKind() {
  return {.name = "cell",
          .define = [](ParameterReader& reader,
                       Scenario& scenario) { return std::make_shared<BenchProblem>(reader, scenario); },
          .dependsOn = benchKeyDependsOn};
}

}  // namespace rotorlab
