#include "core/radiative/radiative_problem.h"

#include <fmt/core.h>

#include "core/radiative/medium/physical_units.h"
#include "core/radiative/radiative.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

void declareIteration(ParameterReader& reader, bool hasOpenSides) {
  const auto choose = [&](const char* key, const char* label, const char* help,
                          std::vector<std::string> choices) {
    reader.declare({.key = key,
                    .label = label,
                    .initial = choices[0],
                    .help = std::string(help) + " A change starts again from S = B.",
                    .live = true,
                    .choices = choices});
  };
  if (hasOpenSides && reader.peek("solver.formal") == "characteristics")
    throw InputError(reader.originOf("solver.formal"),
                     "full characteristics need medium.sides = periodic. With open sides, use planes.");
  reader.beginGroup("Method");
  choose("solver.operator", "Operator",
         "The approximate Lambda operator: a voxel and its 26 neighbours, the voxel alone, or none, which is "
         "plain Lambda iteration.",
         {"27-point", "diagonal", "lambda"});
  choose("solver.acceleration", "Acceleration", "How earlier iterations are mixed in.",
         {"anderson", "ng", "none"});
  choose("solver.formal", "Formal solver",
         "Plane to plane is right in thick media. The paper's full characteristics keep beams sharp, and "
         "need periodic sides.",
         hasOpenSides ? std::vector<std::string>{"planes"}
                      : std::vector<std::string>{"planes", "characteristics"});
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

Description describeRadiative(const Grid& grid, const Placement& placement, const Parameters& parameters) {
  const std::string budget = "Energy (H)";
  const auto field = [](const char* key, const char* label, const std::string& unit = {}) {
    return FieldInfo{.key = key, .label = label, .unit = unit, .minimum = 0.01, .isLogarithmic = true};
  };
  return {
      .clock = {"iterations", 1, 10, "Iteration"},
      .outputs =
          {GridOutput{
               grid,
               {field("J", "Light (mean intensity J)", intensityUnitOf(parameters)),
                field("S", "Source function S", intensityUnitOf(parameters)),
                field("J_over_B", "Light over own brightness (J / B)"), field("extinction", "Extinction")},
               false,
               placement},
           PlotOutput{
               "Convergence",
               "The largest relative change of S in each iteration. Earlier runs stay for comparison."},
           PlotOutput{"Profile", "J and S, averaged over each plane, or over each shell of a sphere."},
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
      .actions = radiativeActions(grid, parameters),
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

void addLineAndLimb(Description& description, const MediumBuilder& builder) {
  if (builder.hasLine())
    description.outputs.emplace_back(
        PlotOutput{"Spectrum", "The mean intensity towards the observer, across the line."});
  description.outputs.emplace_back(
      PlotOutput{.name = "Limb darkening",
                 .help = "How the intensity falls from the centre of a star's disc to its edge.",
                 .isOptional = true,
                 .needs = "output.limb_darkening"});
  if (builder.lattice().isOpen)
    description.columns.push_back({"H_sides", "Out at the sides", description.columns[2].chart, 3});
}

void describeLineAndSphere(Presentation& presentation, const MediumBuilder& builder,
                           const Parameters& parameters) {
  if (builder.isSphere()) {
    presentation.about =
        "This is a ball of glowing gas, cut through its middle. The brighter the colour, the more light "
        "there is.";
    presentation.controls = {"lamp", "cloud", "medium.optical_radius", "medium.epsilon"};
    presentation.mainChart = "Image, Limb darkening";
    presentation.comparison = {
        {"medium.optical_radius", {parameters.number("medium.optical_radius") > 1 ? 0.5 : 4.0}}};
    presentation.view["scale"] = {"linear"};
    presentation.exportsCharts = true;
  }
  if (!builder.hasLine()) return;
  presentation.about += " Its atoms scatter only the colours of one spectral line.";
  presentation.controls.emplace_back("image.frequency");
  presentation.mainChart = "Spectrum, Image";
  presentation.equations +=
      "\nIn a line, χ is multiplied by its profile φ(x), and J is also averaged over that profile.";
  presentation.exportsCharts = true;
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

bool radiativeKeyDependsOn(const std::string& key, const std::string& changed) {
  if (key == changed) return false;
  const auto isAmong = [&](std::initializer_list<const char*> starts) {
    return std::ranges::any_of(starts, [&](const char* start) { return key.starts_with(start); });
  };
  if (changed == "medium.shape") return isAmong({"medium.", "spot.", "grid."});
  if (changed == "medium.sides") return key == "solver.formal";
  if (changed == "line.profile") return isAmong({"line.", "sun.", "image.frequency", "medium.wavelength"});
  return changed == "medium.units" && isAmong({"medium.source", "medium.temperature", "medium.height",
                                               "medium.length_unit", "medium.wavelength", "line.mass"});
}

}  // namespace

RadiativeProblem::RadiativeProblem(ParameterReader& reader, Scenario& scenario, CubeReader readCubes,
                                   DeviceStarter<RadiativeProblem> startOnDevice)
    : startOnDevice_(startOnDevice) {
  mediumBuilder_ = std::make_unique<MediumBuilder>(reader, scenario, readCubes);
  declareIteration(reader, mediumBuilder_->lattice().isOpen);
  declareResults(reader);
  declareRays(reader);
  description_ =
      describeRadiative(mediumBuilder_->lattice().grid, mediumBuilder_->placement(), reader.declared());
  addLineAndLimb(description_, *mediumBuilder_);
  describeForNewcomers(description_.presentation, reader.declared());
  describeLineAndSphere(description_.presentation, *mediumBuilder_, reader.declared());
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
  if (mediumBuilder_->hasLine()) {
    reader.declare(withSlider({"image.frequency", "Frequency of the image", "", 0.0, -1e4, 1e4,
                               "In Doppler widths from the line's centre. The limb darkening has it too."},
                              0, 4));
  }
  reader.declare({.key = "output.limb_darkening",
                  .label = "Limb darkening",
                  .initial = mediumBuilder_->isSphere() ? "on" : "off",
                  .help = "Whether it is charted, and saved.",
                  .live = true,
                  .choices = {"on", "off"}});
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
          .dependsOn = radiativeKeyDependsOn,
          .extensions = {".fits", ".fit", ".fts", ".h5", ".hdf5"},
          .imply = scenarioForCubes};
}

}  // namespace rotorlab
