#include "core/radiative/radiative_problem.h"

#include <fmt/core.h>

#include "core/radiative/radiative.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

void declareIteration(ParameterReader& reader) {
  const auto choose = [&](const char* key, const char* label, const char* help,
                          std::vector<std::string> choices) {
    reader.declare({.key = key,
                    .label = label,
                    .initial = choices[0],
                    .help = std::string(help) + " A change starts again from S = B.",
                    .live = true,
                    .choices = choices});
  };
  reader.beginGroup("Method");
  choose("solver.operator", "Operator",
         "The approximate Lambda operator: a voxel and its 26 neighbours, the voxel alone, or none, which is "
         "plain Lambda iteration.",
         {"27-point", "diagonal", "lambda"});
  choose("solver.acceleration", "Acceleration", "How earlier iterations are mixed in.",
         {"anderson", "ng", "none"});
  choose("solver.formal", "Formal solver",
         "Plane to plane is right in thick media. The paper's full characteristics keep beams sharp.",
         {"planes", "characteristics"});
  reader.declare({"solver.tolerance", "Tolerance", "", 1e-5, 1e-14, 1,
                  "It has converged when no voxel's source function changes by more than this share."});
  declareDoublePrecision(reader);
}

void describeForNewcomers(Presentation& presentation, const Parameters& parameters) {
  presentation.about =
      "This is light in a fog that scatters and absorbs it, seen in slices. The brighter the colour, the "
      "more light there is.";
  presentation.controls = {"lamp", "cloud"};
  for (const char* key : {"medium.thickness", "medium.epsilon", "spot.coolness", "sun.flux"}) {
    if (parameters.contains(key)) presentation.controls.emplace_back(key);
  }
  presentation.firstGroup = "Medium";
  presentation.mainChart =
      parameters.contains("spot.coolness") && parameters.number("spot.coolness") == 0 ? "Profile" : "Image";
  if (parameters.contains("medium.thickness")) {
    presentation.comparison = {
        {"medium.thickness", {parameters.number("medium.thickness") > 1 ? 0.5 : 10.0}}};
  } else if (parameters.contains("medium.epsilon")) {
    presentation.comparison = {{"medium.epsilon", {parameters.number("medium.epsilon") < 0.1 ? 0.5 : 0.01}}};
  } else {
    presentation.comparison = {{"sun.flux", {parameters.number("sun.flux") > 0 ? 0.0 : 10.0}}};
  }
}

Description describeRadiative(const Grid& grid, const Placement& placement) {
  const std::string budget = "Energy (H)";
  const auto field = [](const char* key, const char* label) {
    return FieldInfo{.key = key, .label = label, .minimum = 0.01, .isLogarithmic = true};
  };
  return {
      .clock = {"iterations", 1, 10, "Iteration"},
      .outputs =
          {GridOutput{
               grid,
               {field("J", "Light (mean intensity J)"), field("S", "Source function S"),
                field("J_over_B", "Light over own brightness (J / B)"), field("extinction", "Extinction")},
               false,
               placement},
           PlotOutput{
               "Convergence",
               "The largest relative change of S in each iteration. Earlier runs stay for comparison."},
           PlotOutput{"Profile", "J and S, averaged over each plane."},
           PlotOutput{
               "Image",
               "The intensity that leaves the medium towards the observer, whose direction is under Results.",
               PlotOutput::Form::Raster},
           TablesOutput(), ArraysOutput(),
           AidOutput{"names", "Names of the parts", "Names the top, the bottom, lamps and clouds.", true}},
      .columns =
          {{"iteration", "Iteration"},
           {"change"},
           {.key = "H_bottom", .label = "In at the bottom", .chart = budget, .chartTitle = "Energy flow"},
           {"H_top", "Out at the top", budget, 1},
           {"absorbed", "Absorbed", budget, 2},
           {"imbalance", "Unaccounted for", budget, 6},
           {"J_min"}},
      .actions = radiativeActions(grid),
      .tools = {{"lamp", "Lamp", "Click a slice to place a lamp.", "1"},
                {"cloud", "Cloud", "Click a slice to place a cloud.", "2"},
                {"erase", "Erase", "Click to remove the nearest lamp or cloud.", "3"}},
      .commands = {{"restart",
                    "Start Over",
                    "Iterates again from S = B, and keeps the curve so far for comparison.",
                    "S",
                    {{.action = "restart"}}}},
      .presentation =
          {.view = {{"look", {"inside"}},
                    {"slices", {"xyz"}},
                    {"speed", {0.5}},
                    {"pitch", {24.0}},
                    {"yaw", {-32.0}}},
           .chartSpan = 30,

           .equations = "n·∇I = χ (S − I)\nS = (1 − ε) J + ε B\nI is the intensity in the direction n, J its "
                        "mean over all "
                        "directions, χ the extinction, and ε the share of it that absorbs.",
           .paper = "Hauschildt and Baron, A 3D radiative transfer framework: XIII. OpenCL implementation."},
      .settles = true};
}

Scenario scenarioForCubes(const std::filesystem::path& file) {
  return {.simulation = "radiative",
          .title = file.filename().string(),
          .description =
              "Light in the medium of this file.\n\nIf it has no source and stays dark, raise the Sun, or "
              "click a slice for a lamp.",
          .until = 500,
          .parameters = {{"medium.shape", {file.filename().string(), file.string()}}}};
}

}  // namespace

RadiativeProblem::RadiativeProblem(ParameterReader& reader, Scenario& scenario, CubeReader readCubes,
                                   DeviceStarter<RadiativeProblem> startOnDevice)
    : startOnDevice_(startOnDevice) {
  declareIteration(reader);
  mediumBuilder_ = std::make_unique<MediumBuilder>(reader, scenario, readCubes);
  declareResults(reader);
  declareRays(reader);
  description_ = describeRadiative(mediumBuilder_->lattice().grid, mediumBuilder_->placement());
  describeForNewcomers(description_.presentation, reader.declared());
}

void RadiativeProblem::declareRays(ParameterReader& reader) {
  constexpr double mostCells = 2000;
  reader.beginGroup("Directions");
  const auto count = [&](const char* key, const char* label, double initial, const char* help) {
    return static_cast<int>(reader.number({.key = key,
                                           .label = label,
                                           .initial = initial,
                                           .minimum = 1,
                                           .maximum = 8 * initial,
                                           .help = help,
                                           .whole = true}));
  };
  const int polar =
      count("rays.polar", "Slants", 4,
            "Gauss nodes in each hemisphere. There are twice slants times bearings directions.");
  rays_ = raySet(polar, count("rays.azimuths", "Bearings", 8, "A multiple of 4 treats x and y alike."));
  const double crossing = longestCrossing(mediumBuilder_->lattice(), rays_[0].direction);
  if (crossing <= mostCells) return;
  throw InputError(reader.originOf("medium.shape"),
                   fmt::format("the shallowest ray would cross {:.0f} cells sideways in one layer. "
                               "Check that the spacings in x, y and z have one unit, or lower rays.polar.",
                               crossing));
}

void RadiativeProblem::declareResults(ParameterReader& reader) const {
  reader.beginGroup("Results");
  reader.declare(withSlider({"image.zenith", "Observer's slant", "°", 0.0, 0, 180,
                             "From straight overhead. Beyond 90° the observer is underneath."},
                            0, 180));
  reader.declare(withSlider(
      {"image.azimuth", "Observer's bearing", "°", 270.0, -360, 360, "Anticlockwise from x."}, 0, 360));
  const std::string given = mediumBuilder_->extension();
  const char* unlessFits = given.starts_with(".h") ? "h5" : "vti";
  reader.declare({.key = "output.format",
                  .label = "Cubes as",
                  .initial = given.starts_with(".f") ? "fits" : unlessFits,
                  .help = "The kind of file in which J, S and the flux are saved.",
                  .live = true,
                  .choices = {"vti", "fits", "h5", "none"}});
}

std::unique_ptr<Simulation> RadiativeProblem::startOn(const std::shared_ptr<Device>& device,
                                                      const Parameters& parameters) const {
  if (device) return startOnDevice_(*this, parameters, device);
  return start(parameters, makeHostTransferSolver(mediumBuilder_->lattice(), rays_));
}

std::unique_ptr<Simulation> RadiativeProblem::start(const Parameters& parameters,
                                                    std::unique_ptr<TransferSolver> solver) const {
  return std::make_unique<Radiative>(shared_from_this(), parameters, std::move(solver));
}

Snapshot RadiativeProblem::upgradeSnapshot(Snapshot formatOne) const {
  return Radiative::upgraded(std::move(formatOne));
}

SimulationKind radiativeKind(CubeReader readCubes, DeviceStarter<RadiativeProblem> startOnDevice) {
  return {.name = "radiative",
          .define =
              [readCubes, startOnDevice](ParameterReader& reader, Scenario& scenario) {
                return std::make_shared<RadiativeProblem>(reader, scenario, readCubes, startOnDevice);
              },
          .dependsOn =
              [](const std::string& key, const std::string& changed) {
                return changed == "medium.shape" && key != changed &&
                       (key.starts_with("medium.") || key.starts_with("spot.") || key.starts_with("grid."));
              },
          .extensions = {".fits", ".fit", ".fts", ".h5", ".hdf5"},
          .imply = scenarioForCubes};
}

}  // namespace rotorlab
