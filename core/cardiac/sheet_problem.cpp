#include "core/cardiac/sheet_problem.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/cardiac/sheet.h"
#include "core/cardiac/sheet_description.h"
#include "core/cell/cell_parameters.h"
#include "core/support/platform.h"

namespace rotorlab {
namespace {

constexpr double usualDiffusion = 0.1;

int nodesAlong(const ParameterReader& reader, const std::string& key) {
  constexpr int fewest = 2;
  constexpr int most = 16384;
  const double length = reader.declared().number(key);
  const double dx = reader.declared().number("tissue.dx");
  const double nodes = std::round(length / dx);
  if (nodes >= fewest && nodes <= most) return static_cast<int>(nodes);
  throw InputError(
      reader.originOf("tissue.dx"),
      fmt::format("{} = {} mm with tissue.dx = {} mm gives {} nodes along that side. It takes {} to {}.", key,
                  length, dx, nodes, fewest, most));
}

void checkMemory(const SheetSetup& setup, const std::string& origin) {
  constexpr double gibibyte = 1 << 30;
  const std::size_t arrays = setup.stateCount() + 8;  // With what set-up and display hold for a while.
  const auto needed = static_cast<double>(setup.grid.nodeCount() * arrays * sizeof(double));
  const auto present = static_cast<double>(physicalMemoryBytes());
  if (needed <= present) return;
  throw InputError(origin,
                   fmt::format("{} x {} nodes need up to {:.1f} GiB, and this computer has {:.1f} GiB. "
                               "Raise tissue.dx or make the sheet smaller.",
                               setup.grid.nx, setup.grid.ny, needed / gibibyte, present / gibibyte));
}

void declareTips(ParameterReader& reader) {
  reader.beginGroup("Tips");
  reader.declare({"tips.level", "Level", "mV", -40.0, -100, 50,
                  "A tip is where the potential and its lagging average both have this level.", true});
  reader.declare({"tips.lag", "Lag", "ms", 5.0, 0.5, 50, "The time constant of the lagging average.", true});
  reader.declare({"tips.shortest_life", "Shortest life", "ms", 10.0, 0, 100,
                  "A tip counts once it has lasted this long.", true});
  reader.declare(
      {"tips.trail", "Trail", "ms", 500.0, 0, 5000, "How much of each tip's path is drawn.", true});
}

Scenario scenarioForModel(const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  return {.simulation = "cardiac",
          .title = name,
          .description = "A spiral in a sheet of these cells. Press S1-S2 to make another.",
          .until = 1000,
          .parameters = {{"cell.model", {name, file.string()}}, {"tissue.start", {"spiral", file.string()}}}};
}

bool dependsOn(const std::string& key, const std::string& changed) {
  const bool isConstant = key.starts_with("cell.") && std::ranges::count(key, '.') > 1;
  if (changed == "cell.model") return isConstant || key == "cell.set" || key == "solver.dt";
  if (changed == "cell.set") return isConstant;
  return changed == "tissue.dx" && key == "solver.dt";
}

}  // namespace

SheetProblem::SheetProblem(ParameterReader& reader, Scenario& scenario) {
  reader.beginGroup("Solver");
  const Scheme scheme = declareScheme(reader);
  reader.beginGroup("Cell");
  model_ = declareCellModel(reader, scenario);
  setup_.cell = compileCell(model_, scheme, Surroundings::Tissue);
  steadyCell_ = compileCell(model_, Scheme::RushLarsen, Surroundings::Tissue);
  declareCellConstants(reader, model_, setup_.cell);
  declareTissue(reader);
  declareTips(reader);

  const std::vector<double> constants = constantsOf(model_, reader.declared());
  const Beat firstBeat = beat(constants);
  declareStep(reader, stiffnessOf(steadyCell_, constants, firstBeat));
  const int ticksPerMillisecond = static_cast<int>(reader.declared().number("solver.ticks_per_ms"));
  description_ = describeSheet(model_, setup_.grid, {"ms", ticksPerMillisecond, 1000}, firstBeat);
}

double SheetProblem::suggested(const std::string& annotation, double otherwise) const {
  const double value = model_.annotations.number(annotation, otherwise);
  return value > 0 ? value : otherwise;
}

void SheetProblem::declareTissue(ParameterReader& reader) {
  reader.beginGroup("Tissue");
  reader.declare({.key = "tissue.diffusion",
                  .label = "Diffusion",
                  .unit = "mm²/ms",
                  .initial = usualDiffusion,
                  .minimum = 0,
                  .maximum = 10,
                  .help = "The diffusion coefficient along the fibres. Wave speed goes with its square root.",
                  .live = true,
                  .sliderMinimum = 0.02,
                  .sliderMaximum = 0.4});
  reader.declare({.key = "tissue.anisotropy",
                  .label = "Anisotropy",
                  .initial = 1.0,
                  .minimum = 1,
                  .maximum = 100,
                  .help = "Diffusion along the fibres divided by diffusion across them.",
                  .live = true,
                  .sliderMinimum = 1,
                  .sliderMaximum = 6});
  reader.declare({.key = "tissue.fibre_angle",
                  .label = "Fibre angle",
                  .unit = "°",
                  .minimum = -360,
                  .maximum = 360,
                  .help = "The direction of the fibres, anticlockwise from the x axis.",
                  .live = true,
                  .sliderMinimum = -90,
                  .sliderMaximum = 90});
  const double side = suggested("sheet_width", 102.4);
  reader.declare(
      {"tissue.width", "Width", "mm", side, 0.01, 10'000, "The sheet has width / dx nodes along x."});
  reader.declare(
      {"tissue.height", "Height", "mm", side, 0.01, 10'000, "The sheet has height / dx nodes along y."});
  const double dx = reader.number({"tissue.dx", "Node spacing", "mm", suggested("sheet_dx", 0.4), 0.001, 5,
                                   "A coarse grid slows waves and makes spirals square."});
  reader.declare(
      {.key = "tissue.start",
       .label = "Start",
       .initial = "rest",
       .help =
           "At rest, with a spiral already formed, or with the excited and blocked bars of Wang et al. 2014.",
       .choices = {"rest", "spiral", "wang-bars"}});
  reader.declare({"tissue.diastole", "Starting diastole", "ms", suggested("spiral_diastole", 40), 1, 1000,
                  "The rest between the arms of the spiral that a run starts with."});
  setup_.grid = {nodesAlong(reader, "tissue.width"), nodesAlong(reader, "tissue.height"), dx, "mm"};
  checkMemory(setup_, reader.originOf("tissue.dx"));
}

void SheetProblem::declareStep(ParameterReader& reader, double stiffness) {
  constexpr double shortest = 1e-6;
  reader.beginGroup("Solver");
  const double stable = stableStep(reader.declared(), stiffness);
  if (!(stable >= shortest)) {
    throw InputError(
        reader.originOf("tissue.dx"),
        fmt::format("a stable time step would be shorter than {} ms. Raise tissue.dx.", shortest));
  }
  reader.declare(
      {.key = "solver.dt",
       .label = "Time step",
       .unit = "ms",
       .initial = std::min(suggested("sheet_dt", 0.01), stable),
       .minimum = shortest,
       .maximum = stable,
       .help =
           "The longest step. It is shortened to divide a tick, and when a slider would make it unstable.",
       .maximumReason = fmt::format(
           "is unstable with this spacing, diffusion and cell. The longest stable step is {} ms.", stable)});
  reader.declare({.key = "solver.ticks_per_ms",
                  .label = "Ticks",
                  .unit = "1/ms",
                  .initial = 1.0,
                  .minimum = 1,
                  .maximum = 100,
                  .help = "Events, samples and frames fall on ticks.",
                  .whole = true});
  setup_.doublePrecision =
      reader.text({.key = "solver.precision",
                   .label = "Precision",
                   .initial = "single",
                   .help = "Of the kernels. The host solver always works in double precision.",
                   .choices = {"single", "double"}}) == "double";
}

Beat SheetProblem::beat(std::span<const double> constants) const {
  return recordBeat(steadyCell_, constants, model_.initialState(),
                    std::clamp(suggested("sheet_dt", 0.02), 0.005, 0.05));
}

TravellingBeat SheetProblem::travellingBeat(const Parameters& parameters) const {
  const double lengthScale = std::sqrt(parameters.number("tissue.diffusion") / CablePlan::diffusion);
  const std::vector<double> constants = constantsOf(model_, parameters);
  CablePlan plan{.spacing = std::clamp(setup_.grid.spacing / lengthScale, 0.2, 0.5),
                 .diastole = parameters.number("tissue.diastole")};
  const double stable =
      1.9 / (4 * CablePlan::diffusion / (plan.spacing * plan.spacing) + stiffness(constants));
  plan.step = std::max(0.001, std::min({suggested("sheet_dt", 0.02), 0.1, stable}));
  std::optional<TravellingBeat> wave = paceCable(steadyCell_, constants, model_.initialState(), plan);
  if (!wave) {
    throw RunError(
        "No train of waves gets through these cells, so no spiral can be laid out. Check the cell's "
        "constants, "
        "or set tissue.start to rest.");
  }
  wave->speed *= lengthScale;
  return *wave;
}

double SheetProblem::stiffness(std::span<const double> constants) const {
  return stiffnessOf(steadyCell_, constants, beat(constants));
}

std::unique_ptr<Simulation> SheetProblem::startOnHost(const Parameters& parameters) const {
  return start(parameters, makeHostSheetSolver(setup_));
}

std::unique_ptr<Simulation> SheetProblem::start(const Parameters& parameters,
                                                std::unique_ptr<SheetSolver> solver) const {
  return std::make_unique<Sheet>(shared_from_this(), parameters, std::move(solver));
}

double stableStep(const Parameters& parameters, double stiffness) {
  constexpr double margin = 0.95;
  const double along = parameters.number("tissue.diffusion");
  const double across = along / parameters.number("tissue.anisotropy");
  const double dx = parameters.number("tissue.dx");
  // The fastest mode is a chessboard, at any fibre angle.
  const double fastestDecay = 4 * (along + across) / (dx * dx) + stiffness;
  return truncateToDigits(std::min(1.0, margin * 2 / fastestDecay), 2);
}

SimulationKind cardiacKind() {
  return {.name = "cardiac",
          .define = [](ParameterReader& reader,
                       Scenario& scenario) { return std::make_shared<SheetProblem>(reader, scenario); },
          .dependsOn = dependsOn,
          .extensions = {".mmt"},
          .imply = scenarioForModel};
}

}  // namespace rotorlab
