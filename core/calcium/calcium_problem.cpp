#include "core/calcium/calcium_problem.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/calcium/calcium.h"
#include "core/calcium/step_cycle.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// Before the L-type flux followed the voltage, every pulse had that of +10 mV. A run that was saved then,
/// with another voltage, replays as it ran.
void keepPrescribedFlux(Scenario& scenario) {
  const std::string key = "lcc.follows_voltage";
  const auto hasOtherPulse = [](const Settings& settings) {
    return settings.contains("clamp.pulse") && settings.at("clamp.pulse").value != Value(10.0);
  };
  if (scenario.parameters.contains(key) || scenario.asSaved.derived.contains(key)) return;
  if (!hasOtherPulse(scenario.parameters) &&
      std::ranges::none_of(scenario.events, hasOtherPulse, &Event::arguments))
    return;
  // As a saved default it does not make the run differ from its own checkpoint, which lacks the key. Format 1
  // has no such defaults.
  (scenario.asSaved.derived.empty() ? scenario.parameters : scenario.asSaved.derived)[key] = {
      "off", scenario.origin};
}

/// Taking the calcium outside away is a usual control, which should not seem to leave the channels open.
void notePrescribedFlux(const Parameters& declared, std::vector<std::string>& notices) {
  const double share =
      declared.number("calcium.outside") / std::get<double>(declared.spec("calcium.outside").initial);
  if (share == 1 || declared.isChosen("lcc.amplitude")) return;
  notices.push_back(fmt::format(
      "The L-type flux at +10 mV is prescribed, and does not follow calcium.outside. To change it in "
      "proportion, set lcc.amplitude = {:.3g}.",
      share * declared.number("lcc.amplitude")));
}

}  // namespace

CalciumProblem::CalciumProblem(ParameterReader& reader, Scenario& scenario, SurfaceReader readSurface,
                               DeviceStarter<CalciumProblem> startOnDevice)
    : startOnDevice_(startOnDevice) {
  Clamp::declare(reader);
  declareBuffers(reader);
  Membranes::declare(reader);
  notePrescribedFlux(reader.declared(), scenario.notices);
  declareReticulum(reader);
  CellShape shape = declareCellShape(reader, scenario, readSurface);
  Microscope::declare(reader);
  reader.beginGroup("Solver");
  const double spacing =
      reader.number({"grid.h", "Node spacing", "µm", shape.usualSpacing, 1e-4, 100,
                     "The paper has 0.2, 0.1 and 0.05. Halving it takes 32 times as long."});
  cytosol_ = std::make_unique<Cytosol>(std::move(shape), spacing);
  declareMethod(reader);
  declareStepCycle(reader);
  const Clock clock = declareTimeStep(reader);
  declareDoublePrecision(reader);
  description_ = describeCalcium(*cytosol_, clock, reader.declared());
}

void CalciumProblem::declareMethod(ParameterReader& reader) {
  const bool isMeshless =
      reader.text(
          {.key = "solver.method",
           .label = "Method",
           .initial = "volumes",
           .help =
               "Finite volumes, which conserve calcium, or the paper's radial basis function collocation.",
           .choices = {"volumes", "meshless"}}) == "meshless";
  MeshlessOptions options;
  if (isMeshless) {
    options.shape = reader.number({"meshless.shape", "Shape parameter", "µm", options.shape, 1e-3, 1000,
                                   "Of the multiquadric. It should be far larger than the spacing."});
    options.scatter = reader.number(
        {"meshless.scatter", "Scatter", "", 0.0, 0, 0.25,
         "How far inner nodes are moved at random along each axis, as a share of the spacing."});
    options.stencil = static_cast<std::size_t>(
        reader.number({.key = "meshless.stencil",
                       .label = "Stencil",
                       .initial = 27.0,
                       .minimum = 20,
                       .maximum = 33,
                       .help = "The nodes from which a scattered node's Laplacian is taken.",
                       .whole = true}));
    options.seed = reader.number({.key = "meshless.seed",
                                  .label = "Seed",
                                  .initial = 1.0,
                                  .minimum = 0,
                                  .maximum = 1e15,
                                  .help = "Of the scatter.",
                                  .whole = true});
  }
  nodes_ =
      std::make_shared<Discretisation>(isMeshless ? meshless(*cytosol_, options) : finiteVolumes(*cytosol_));
  fastestExchange_ = nodes_->fastestExchange();
}

double CalciumProblem::stableStep(const Parameters& parameters) const {
  constexpr double longest = 0.05;  // A longer step, or usual cycle, would blur the L-type waveform.
  const Chemistry chemistry = Chemistry::of(parameters);
  const Membranes membranes(parameters, *nodes_);
  const double fluxes = std::max(membranes.stiffness(*nodes_, parameters.number("clamp.hold")),
                                 membranes.stiffness(*nodes_, parameters.number("clamp.pulse")));
  const double rate = std::ranges::max(chemistry.diffusion) * fastestExchange_ + fluxes +
                      chemistry.uptakeRate / chemistry.uptakeAffinity;
  const StepCycle cycle = StepCycle::of(parameters);
  return truncateToDigits(
      std::min(longest / std::min(cycle.length(), StepCycle::usualLength), cycle.stretch / rate), 3);
}

Clock CalciumProblem::declareTimeStep(ParameterReader& reader) const {
  constexpr double shortest = 1e-6;
  const double stable = stableStep(reader.declared());
  if (!(stable >= shortest)) {
    throw InputError(reader.originOf("grid.h"),
                     fmt::format("a stable time step would be shorter than {} ms. Raise grid.h.", shortest));
  }
  // The paper's steps are 94 % of the limit of diffusion alone.
  const double papers = 0.94 * StepCycle::of(reader.declared()).stretch /
                        (std::ranges::max(Chemistry::of(reader.declared()).diffusion) * fastestExchange_);
  reader.declare(
      {.key = "solver.dt",
       .label = "Time step",
       .unit = "ms",
       .initial = std::max(shortest, truncateToDigits(std::min(papers, stable), 2)),
       .minimum = shortest,
       .maximum = stable,
       .help =
           "The longest step. It is shortened to divide a tick, and when a slider would make it unstable.",
       .maximumReason = fmt::format(
           "is unstable with this spacing, diffusion and membrane. The longest stable step is {} ms.",
           stable)});
  return declareTicks(reader);
}

std::unique_ptr<Simulation> CalciumProblem::startOn(const std::shared_ptr<Device>& device,
                                                    const Parameters& parameters) const {
  if (device) return startOnDevice_(*this, parameters, device);
  return start(parameters, makeHostCalciumSolver(nodes_, Chemistry::of(parameters)));
}

std::unique_ptr<Simulation> CalciumProblem::start(const Parameters& parameters,
                                                  std::unique_ptr<CalciumSolver> solver) const {
  return std::make_unique<Calcium>(shared_from_this(), parameters, std::move(solver));
}

Snapshot CalciumProblem::upgradeSnapshot(Snapshot formatOne) const {
  return Calcium::upgraded(std::move(formatOne));
}

SimulationKind calciumKind(SurfaceReader readSurface, DeviceStarter<CalciumProblem> startOnDevice) {
  return {.name = "calcium",
          .define =
              [readSurface, startOnDevice](ParameterReader& reader, Scenario& scenario) {
                return std::make_shared<CalciumProblem>(reader, scenario, readSurface, startOnDevice);
              },
          .dependsOn =
              [](const std::string& key, const std::string& changed) {
                const bool movesNodes = changed == "grid.h" || changed == "solver.method" ||
                                        changed.starts_with("geometry.") || changed.starts_with("meshless.");
                if (key == "solver.dt")
                  return movesNodes || changed == "solver.scheme" || changed == "solver.cycle";
                if (key.starts_with("scan.blur_")) return changed == "scan.blur";
                if (key == "solver.cycle") return changed == "solver.scheme";
                if (key.starts_with("meshless.")) return changed == "solver.method";
                return changed == "geometry.shape" && key != changed && key.starts_with("geometry.");
              },
          .upgradeScenario = keepPrescribedFlux,
          .completeScenario =
              [](Scenario& scenario) {
                if (!scenario.asSaved.derived.empty()) keepPrescribedFlux(scenario);
              }};
}

}  // namespace rotorlab
