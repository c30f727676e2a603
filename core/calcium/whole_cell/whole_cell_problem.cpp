#include "core/calcium/whole_cell/whole_cell_problem.h"

#include <fmt/core.h>

#include "core/calcium/whole_cell/whole_cell.h"
#include "core/simulation/place_arguments.h"
#include "core/simulation/solver_parameters.h"

namespace rotorlab {
namespace {

ParameterSpec countOf(ParameterSpec spec) {
  spec.whole = true;
  return spec;
}

std::vector<ActionSpec> wholeCellActions(const UnitLattice& lattice) {
  using namespace whole_cell_action;
  const Grid grid = lattice.shownGrid();
  const auto placed = [&](std::initializer_list<ParameterSpec> more) {
    std::vector<ParameterSpec> arguments = placeArguments(grid);
    arguments.insert(arguments.end(), more);
    return arguments;
  };
  const ParameterSpec receptors =
      countOf(withSlider({"receptors", "Receptors opened", "", 10.0, 1, ReleaseModel::receptorsInUnit,
                          "In each unit. Only those that are free of calsequestrin can be, and a unit that "
                          "has just fired has few."},
                         1, 30));
  // A cut needs only its y, but a click gives all three.
  std::vector<ParameterSpec> cut = placeArguments(grid);
  cut[0].required = cut[2].required = false;
  return {{"wave", "Opens receptors in every unit round a point.",
           placed({withSlider({"radius", "Radius", "µm", 4.0, 0.1, 1000,
                               "A smaller patch may fail to start a wave."},
                              1, 10),
                   receptors}),
           [](const Parameters& given) -> Any {
             return Wave{placeIn(given), given.number("radius"), given.number("receptors")};
           }},
          {"wave-from-end",
           "Opens receptors in the first planes of units, at x = 0.",
           {countOf({"planes", "Planes", "", std::min<double>(2, lattice.units.nx), 1,
                     static_cast<double>(lattice.units.nx), "How many are stimulated."}),
            receptors},
           [](const Parameters& given) -> Any {
             return WaveFromEnd{static_cast<int>(given.number("planes")), given.number("receptors")};
           }},
          {"spark", "Opens receptors in the unit nearest to a point, and moves the probe there.",
           placed({receptors}),
           [](const Parameters& given) -> Any { return Spark{placeIn(given), given.number("receptors")}; }},
          {"cut", "Returns the units from y upwards to their state at the start, with the present load.", cut,
           [](const Parameters& given) -> Any { return Cut{given.number("y")}; }},
          {"probe", "Records the unit nearest to a point.", placeArguments(grid),
           [](const Parameters& given) -> Any { return Probe{placeIn(given)}; }},
          {"scan", "Moves the line scan, and starts it afresh.", strokeArguments(grid),
           [](const Parameters& given) -> Any { return Scan{placeIn(given), placeIn(given, "2")}; }}};
}

std::vector<ColumnInfo> wholeCellColumns() {
  const std::string store = "Reticulum (µM)";
  return {{"time_ms", "Time"},
          {.key = "Ca_uM",
           .label = "Mean",
           .chart = "Free Ca (µM)",
           .colour = neutralColour,
           .chartTitle = "Free calcium (µM)"},
          {"Ca_probe_uM", "At the probe", "Free Ca (µM)", 1},
          {.key = "SR_uM",
           .label = "Mean",
           .chart = store,
           .colour = neutralColour,
           .chartTitle = "Calcium in the reticulum (µM)"},
          {"junctional_probe_uM", "At the probe", store, 1},
          {.key = "cleft_probe_uM",
           .label = "At the probe",
           .chart = "Cleft (µM)",
           .colour = 1,
           .startsHidden = true},
          {.key = "release_probe_pA",
           .label = "At the probe",
           .chart = "Release (pA)",
           .colour = 1,
           .startsHidden = true},
          {.key = "open_receptors",
           .label = "In the whole cell",
           .chart = "Open receptors",
           .colour = 2,
           .startsHidden = true},
          {"total_Ca_uM", "All calcium, for each volume of cytosol"}};
}

Description describeWholeCell(const UnitLattice& lattice, const Clock& clock, const Parameters& parameters) {
  std::vector<FieldInfo> fields = {{"Ca", "Free calcium", "µM", 0.1, 1.1},
                                   {"SR", "Calcium in the reticulum", "µM", 400, 1000},
                                   {.key = "cleft",
                                    .label = "Calcium in the clefts",
                                    .unit = "µM",
                                    .minimum = 0.1,
                                    .maximum = 50,
                                    .isLogarithmic = true}};
  if (parameters.number("dye.total") > 0) fields.push_back({"F_over_F0", "Glow of the dye (F/F0)", "", 1, 5});
  const std::vector<OutputSpec> ofScan = lineScanOutputs();
  return {
      .clock = clock,
      .outputs = {GridOutput{lattice.shownGrid(), fields}, ofScan[0], ofScan[1], SummaryOutput(),
                  TablesOutput(), ArraysOutput()},
      .columns = wholeCellColumns(),
      .actions = wholeCellActions(lattice),
      .tools = {{"wave", "Wave", "Click to start a wave of calcium.", "1", false, true},
                {"spark", "Spark", "Click to fire one release unit.", "2", false, true},
                {"cut", "Cut",
                 "Click beside a wave to wipe out its half beyond the click. The free end curls.", "3"},
                {"probe", "Probe", "Click to chart the nearest release unit.", "4"},
                {"scan", "Line Scan", "Drag to draw the line that is scanned.", "5", true}},
      .commands = {{"pulse",
                    "Wave from the End",
                    "Starts a flat wave at the left end of the cell.",
                    "P",
                    {{.action = "wave-from-end"}}}},
      .presentation = {.view = {{"look", {"inside"}},
                                {"isosurfaces", {3.0}},
                                {"slices", {"z"}},
                                {"speed", {0.15}},
                                {"pitch", {35.0}},
                                {"yaw", {-12.0}}},
                       .chartSpan = 1000,
                       .equations = "release = g · open · (j − p)\nopening = k / (1 + (1.1 µM / p)^H)\nEach "
                                    "unit has 84 receptors, which open at random, between its "
                                    "store j and its cleft p. Calcium then spreads through the cytosol, "
                                    "binds to buffers, and is pumped back.",
                       .paper = "Zhong and Karma, Role of RyR cooperativity in Ca2+-wave-mediated triggered "
                                "activity in cardiomyocytes, J Physiol.",
                       .about = "This is the inside of a heart cell. Bright spots are sparks of calcium from "
                                "its store, and each can ignite its neighbours.",
                       .controls = {"wave", "sr.load", "bath.calcium", "ryr.cooperativity"},
                       .mainChart = "Line scan",
                       .comparison = {{"sr.load", {parameters.number("sr.load") > 775 ? 700.0 : 850.0}}}}};
}

}  // namespace

WholeCellProblem::WholeCellProblem(ParameterReader& reader, DeviceStarter<WholeCellProblem> startOnDevice)
    : startOnDevice_(startOnDevice) {
  ReleaseModel::declare(reader);
  reader.beginGroup("Size of the cell");
  const auto unitsAlong = [&](char axis, double initial, const char* help) {
    return static_cast<int>(reader.number(countOf(
        {fmt::format("units.n{}", axis), fmt::format("Units along {}", axis), "", initial, 1, 250, help})));
  };
  const int nx = unitsAlong('x', 62, "Each is 1.65 µm long. This is the cell's axis.");
  const int ny = unitsAlong('y', 26, "Each is 0.76 µm wide.");
  lattice_ = {{nx, ny, 1, "", unitsAlong('z', 10, "Each is 0.76 µm high.")}};
  const auto units = static_cast<double>(lattice_.unitCount());
  requireHostMemory(reader.originOf("units.nx"), units * unit_array::count * 5 * sizeof(double),
                    fmt::format("{} units", units), "Use a smaller cell.");
  Microscope::declare(reader);
  reader.beginGroup("Solver");
  seed_ = static_cast<std::uint64_t>(reader.number(
      countOf({"solver.seed", "Seed", "", 1.0, 0, 1e15,
               "Of the receptors' random numbers. On one device, a seed always gives the same run."})));
  reader.declare(
      {.key = "solver.dt",
       .label = "Time step",
       .unit = "ms",
       .initial = 0.02,
       .minimum = 0.0005,
       .maximum = 0.02,
       .help = "The longest step. The cleft and the submembrane space take ten for each.",
       .maximumReason = "is unstable in the submembrane space. The longest stable step is 0.02 ms."});
  const Clock clock = declareTicks(reader);
  declareDoublePrecision(reader);
  description_ = describeWholeCell(lattice_, clock, reader.declared());
}

std::unique_ptr<Simulation> WholeCellProblem::startOn(const std::shared_ptr<Device>& device,
                                                      const Parameters& parameters) const {
  return device ? startOnDevice_(*this, parameters, device)
                : start(parameters, makeHostReleaseSolver(lattice_, seed_));
}

std::unique_ptr<Simulation> WholeCellProblem::start(const Parameters& parameters,
                                                    std::unique_ptr<ReleaseSolver> solver) const {
  return std::make_unique<WholeCell>(shared_from_this(), parameters, std::move(solver));
}

SimulationKind wholeCellKind(DeviceStarter<WholeCellProblem> startOnDevice) {
  return {.name = "calcium-cell",
          .define =
              [startOnDevice](ParameterReader& reader, Scenario& /*scenario*/) {
                return std::make_shared<WholeCellProblem>(reader, startOnDevice);
              },
          .dependsOn =
              [](const std::string& key, const std::string& changed) {
                return changed == "scan.blur" && key.starts_with("scan.blur_");
              }};
}

}  // namespace rotorlab
