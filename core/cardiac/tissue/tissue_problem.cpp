#include "core/cardiac/tissue/tissue_problem.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/measure/restitution.h"
#include "core/cardiac/teaching/current_meter.h"
#include "core/cardiac/tissue/anatomy_files.h"
#include "core/cardiac/tissue/format_one.h"
#include "core/cardiac/tissue/heart_setup.h"
#include "core/cardiac/tissue/long_steps.h"
#include "core/cardiac/tissue/regions.h"
#include "core/cardiac/tissue/saved_start.h"
#include "core/cardiac/tissue/spatial.h"
#include "core/cardiac/tissue/speed_error.h"
#include "core/cardiac/tissue/time_step.h"
#include "core/cardiac/tissue/tissue.h"
#include "core/cardiac/tissue/tissue_start.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/files.h"
#include "core/support/platform.h"

namespace rotorlab {

namespace {

void declareDiffusion(ParameterReader& reader) {
  reader.beginGroup("Tissue");
  reader.declare({.key = "tissue.diffusion",
                  .label = "Cell coupling",
                  .unit = "mm²/ms",
                  .initial = 0.1,
                  .minimum = 0,
                  .maximum = 10,
                  .help = "The diffusion coefficient along the fibres. Wave speed goes with its square root.",
                  .live = true,
                  .sliderMinimum = 0.02,
                  .sliderMaximum = 0.5});
  declareStatedConduction(reader, "tissue.");
}

void declareSolverOptions(ParameterReader& reader, TissueSetup& setup) {
  setup.doublePrecision =
      declareDoublePrecision(reader, std::ranges::any_of(setup.regions, [](const auto& entry) {
                               return entry.second.cells->model().annotations.text("precision") == "double";
                             }));
  setup.favoursSpeed = reader.text({.key = "solver.favour",
                                    .label = "Favour",
                                    .initial = "speed",
                                    .help = "For speed, a graphics card takes several steps of a sheet in "
                                            "each launch, and holds the states twice.",
                                    .choices = {"speed", "memory"}}) == "speed";
  setup.alwaysSparse =
      reader.text({.key = "solver.diffusion",
                   .label = "Diffusion as",
                   .initial = "auto",
                   .help = "With auto, a sheet or a box uses a stencil and any other shape a sparse matrix.",
                   .choices = {"auto", "sparse"}}) == "sparse";
  setup.firstDeviceShare =
      reader.number({"solver.first_share", "First device's share", "", 0.0, 0, 1,
                     "Of the nodes, when a run is split over devices. At 0 it is guessed from their sizes."});
}

/// The states, and what set-up and display hold for a while.
std::size_t hostBytesANode(std::size_t states) {
  return (states + 8) * sizeof(double);
}

void checkHostMemory(const ParameterReader& reader, const TissueSetup& setup) {
  const std::size_t nodes = setup.domain->nodeCount();
  const std::size_t sparseRow =
      setup.sparseRowLength() * (sizeof(double) + sizeof(std::int32_t)) / launchedRanks();
  requireHostMemory(reader.originOf("tissue.dx"),
                    static_cast<double>(nodes * (hostBytesANode(setup.mostStates()) + sparseRow)),
                    fmt::format("{} nodes", nodes), "Raise tissue.dx or make the tissue smaller.");
}

/// For SimulationKind::dependsOn.
bool cardiacKeyDependsOn(const std::string& key, const std::string& changed) {
  // Where "cell." begins, after the prefix of a region if there is one.
  const auto cellPartOf = [](const std::string& text) { return ("." + text).find(".cell."); };
  const std::size_t inChanged = cellPartOf(changed);
  const std::string choice = inChanged == std::string::npos ? "" : changed.substr(inChanged);
  if (key == acceptedErrorKey)
    return changed == "tissue.dx" || changed == "solver.dt" || choice == "cell.model";
  if (changed == "heart.detail")
    return key == "tissue.dx" || key == "solver.dt" || cellPartOf(key) != std::string::npos;
  if (changed == "conduction.system") return key.starts_with("conduction.") && key != changed;
  if (changed == "tissue.shape") return belongsToShape(key);
  if (stateTheSame(key, changed)) return true;
  if (key == "tissue.refine") return changed == "tissue.dx" || changed == "tissue.method";
  if (key == "solver.dt")
    return changed == "tissue.dx" || changed == "tissue.refine" || choice == "cell.model";
  if (key == "tissue.diastole" || key == "measure.phase_plane" || key == "measure.repolarised" ||
      key == "probes.variables" || key == "tissue.start_from" || key.starts_with("drug.ic50.") ||
      key.starts_with("drug.hill."))
    return changed == "cell.model";
  // A region's cells follow those of the tissue, so a change without a prefix reaches every region.
  if (choice.empty() || cellPartOf(key) == std::string::npos ||
      !key.starts_with(changed.substr(0, inChanged)))
    return false;
  const std::string own = key.substr(cellPartOf(key));
  if (choice == "cell.model") return own != "cell.model" && !own.starts_with("cell.prepace");
  return choice == "cell.set" && std::ranges::count(own, '.') > 1 && !key.starts_with("spatial.");
}

Scenario scenarioForModel(const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  return {
      .simulation = "cardiac",
      .title = name,
      .description =
          "A spiral in a sheet of these cells. The sheet is sized from their measured waves.\n\nPress "
          "Make a Spiral for another. Block a current under Drugs, show a map from the list of fields, or "
          "open the equations with Ctrl+E.",
      .until = 1000,
      .parameters = {{"cell.model", {name, file.string()}}, {"tissue.start", {"spiral", file.string()}}}};
}

Scenario scenarioForShape(const std::filesystem::path& file) {
  return {.simulation = "cardiac-3d",
          .title = file.filename().string(),
          .description = "Tissue of this shape, with one stimulus. Click it to start another wave." +
                         std::string(extensionOf(file) == ".png" ? " A depth of 0 makes it a sheet." : ""),
          .until = 500,
          .parameters = {{"tissue.shape", {file.filename().string(), file.string()}},
                         {"tissue.start", {"stimulus", file.string()}}}};
}

/// For SimulationKind::completeScenario. A saved run is left as it was, and so is a scenario that an earlier
/// release could run.
void stimulateLoneMesh(Scenario& scenario) {
  const auto valueOf = [&](const std::string& key) {
    const auto given =
        std::ranges::find(scenario.parameters, key, [](const auto& entry) { return lowerCase(entry.first); });
    return given == scenario.parameters.end() ? "" : toText(given->second.value);
  };
  if (scenario.events.empty() && scenario.steps.empty() && scenario.asSaved.derived.empty() &&
      valueOf("tissue.start").empty() && valueOf("heart.detail").empty() &&
      valueOf("conduction.system").empty() && namesMeshOrScan(valueOf("tissue.shape")))
    scenario.parameters["tissue.start"] = {"stimulus", scenario.origin};
}

}  // namespace

TissueProblem::TissueProblem(ParameterReader& reader, Scenario& scenario, bool prefersSolid,
                             const ShapeReaders& readers, DeviceStarter<TissueProblem> startOnDevice)
    : startOnDevice_(startOnDevice) {
  const auto setup = std::make_shared<TissueSetup>();
  setup_ = setup;
  declareHeartDetail(reader);
  const auto cells = std::make_shared<const CellType>(reader, scenario);
  const std::shared_ptr<Domain> domain = declareTissue(reader, scenario, *cells, prefersSolid, readers);
  setup->domain = domain;
  declareSavedStart(reader);
  declareNamedFields(reader, scenario, *domain, readers);
  setup->regions = declareRegions(reader, scenario, *domain, cells, scenario.notices);
  declareHeart(reader, scenario, *domain, *setup, readers);
  fibrosis_ = Fibrosis(reader, *domain);
  declareSpatialFactors(reader, scenario, *setup, readers, scenario.notices);

  readSavedStart(reader, scenario, *setup, readers);
  setup->recording = declareRecording(reader, scenario, *domain, cells->model());

  Rotors::declare(reader);
  const auto couplingAtStart = [&] {
    return Coupling(regionsAtStart(reader.declared()), rulesOf(reader.declared()));
  };
  StatedConduction stated(*setup, couplingAtStart);
  setup->isAdaptive = declareAdaptiveSteps(reader, *setup, scenario);
  const Clock clock = declareStep(reader, *setup, stated, scenario.notices);
  if (setup->isAdaptive) findFastNodes(*setup, couplingAtStart(), reader.declared());
  SpeedError::declare(reader);
  declareSolverOptions(reader, *setup);
  checkHostMemory(reader, *setup);

  const std::shared_ptr<const SampleBeat> beat = cells->sampleBeat(cells->constants(reader.declared()));
  fields_ = fieldsOfTissue(*setup, beat->beat);
  description_ = describeTissue(*setup, clock, fields_, beat->shape, scenario, reader.declared());
  reader.beginGroup("Measurements");
  TissueMaps::declare(reader, *domain, beat->shape.repolarised());
  PhasePlane::declare(reader, fields_.cellStates);
  CurrentMeter::declare(reader);
  declareRestitution(reader);
  declareAnatomyFile(reader);

  for (const auto& [label, region] : setup->regions) {
    const bool isLikeTheTissue =
        setup->haveSameModel(label, label::tissue) &&
        region.cells->constants(reader.declared()) == cells->constants(reader.declared());
    if (label == label::tissue || !isLikeTheTissue)
      std::ranges::copy(region.cells->notices(reader.declared()), std::back_inserter(scenario.notices));
  }
}

std::shared_ptr<Domain> TissueProblem::declareTissue(ParameterReader& reader, Scenario& scenario,
                                                     const CellType& cells, bool prefersSolid,
                                                     const ShapeReaders& readers) {
  declareDiffusion(reader);
  CellType::SheetPlan plan;
  const auto usualSheet = [&] {
    plan = cells.sheetPlan();
    return std::pair(plan.side, plan.spacing);
  };
  auto domain = std::make_shared<Domain>(declareShape(
      reader, scenario, {readers, prefersSolid, usualSheet, hostBytesANode(cells.model().states.size())}));
  if (declareStart(reader, *domain) == "spiral" && !plan.carriesWaves) {
    reader.amend("tissue.start", "rest");
    scenario.notices.emplace_back(
        cells.firesByItself(reader.declared())
            ? "No spiral can be laid out in a cell that fires by itself, so the sheet starts without one."
            : "No train of waves gets through these cells, so the sheet starts at rest. Check cell.potential "
              "and cell.stimulus.");
  }
  cells.declareDiastole(reader);
  return domain;
}

std::shared_ptr<RegionMap> TissueProblem::regionsAtStart(const Parameters& parameters) const {
  auto regions = std::make_shared<RegionMap>(setup_->domain, fibrosis_.appliedTo(domain().labels));
  regions->block(nodesBlockedAtStart(domain(), parameters));
  return regions;
}

Coupling::Rules TissueProblem::rulesOf(const Parameters& parameters) const {
  // A solid's fibres were built with their angle, which is not live there.
  const double degrees = domain().grid.isSolid() ? 0 : parameters.number("tissue.fibre_angle");
  Coupling::Rules rules{conductivitiesOf(*setup_, parameters),
                        parameters.number("tissue.anisotropy"),
                        degrees * std::numbers::pi / 180,
                        setup_->diffusionFactors,
                        setup_->angleFactors,
                        {},
                        setup_->fastestRow};
  for (const auto& entry : setup_->regions) {
    if (const double own = anisotropyOf(*setup_, entry.first, parameters); own != rules.anisotropy)
      rules.ownAnisotropies[entry.first] = own;
  }
  return rules;
}

std::unique_ptr<Simulation> TissueProblem::startOn(const std::shared_ptr<Device>& device,
                                                   const Parameters& parameters) const {
  return device ? startOnDevice_(*this, parameters, device) : start(parameters, hostTissueSolver(setup_));
}

std::unique_ptr<Simulation> TissueProblem::start(const Parameters& parameters, SolverFactory makeSolver,
                                                 std::unique_ptr<Recorder> recorder) const {
  return std::make_unique<Tissue>(shared_from_this(), parameters, std::move(makeSolver), std::move(recorder));
}

std::vector<Study> TissueProblem::studies() const {
  return restitutionStudies(setup_->mainCells());
}

Snapshot TissueProblem::upgradeSnapshot(Snapshot formatOne) const {
  return upgradeCardiacSnapshot(formatOne, *setup_, description_.clock);
}

SimulationKind cardiacKind(bool prefersSolid, ShapeReaders readers,
                           DeviceStarter<TissueProblem> startOnDevice) {
  return {.name = prefersSolid ? "cardiac-3d" : "cardiac",
          .define =
              [=](ParameterReader& reader, Scenario& scenario) {
                return std::make_shared<TissueProblem>(reader, scenario, prefersSolid, readers,
                                                       startOnDevice);
              },
          .dependsOn = cardiacKeyDependsOn,
          .extensions = prefersSolid ? shapeExtensions() : cellModelExtensions(),
          .imply = prefersSolid ? scenarioForShape : scenarioForModel,
          .upgradeScenario = upgradeCardiacScenario,
          .completeScenario = stimulateLoneMesh};
}

}  // namespace rotorlab
