#include "lib/catalog/simulations.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/calcium/calcium_problem.h"
#include "core/cardiac/bench/bench_problem.h"
#include "core/cardiac/shapes/preview.h"
#include "core/cardiac/shapes/shapes.h"
#include "core/cardiac/tissue/tissue_problem.h"
#include "core/psystem/psystem_problem.h"
#include "core/radiative/radiative_problem.h"
#include "core/support/files.h"
#include "gpu/calcium/device_calcium_solver.h"
#include "gpu/calcium/device_release_solver.h"
#include "gpu/cardiac/tissue/device_tissue_solver.h"
#include "gpu/psystem/device_psystem_solver.h"
#include "gpu/radiative/device_transfer_solver.h"
#include "lib/formats/checkpoint.h"
#include "lib/formats/cube_files.h"
#include "lib/formats/mesh/mesh_files.h"
#include "lib/formats/shape_readers.h"

namespace rotorlab {
namespace {

constexpr ShapeReaders shapeReaders{
    readMask, readLabelImage, {readMesh, vtkFileHoldsImage, readNodeNumbers}, snapshotInCheckpoint};

const std::vector<SimulationKind>& kinds() {
  static const std::vector<SimulationKind> all = {
      cardiacKind(false, shapeReaders, startTissueOnDevice),
      cardiacKind(true, shapeReaders, startTissueOnDevice),
      cellBenchKind(),
      calciumKind(readSurface, startCalciumOnDevice),
      wholeCellKind(startWholeCellOnDevice),
      radiativeKind(readCubes, startRadiativeOnDevice),
      psystem::psystemKind(psystem::startOnDevice),
  };
  return all;
}

/// Whether the scenario says when a measurement is on. A recording may switch it on part of the way through.
bool decides(const Scenario& scenario, const std::string& key) {
  const auto setsKey = [&](const Event& event) {
    return event.action == setAction && event.arguments.contains(key);
  };
  return scenario.parameters.contains(key) ||
         (scenario.asSaved.derived.contains(key) && std::ranges::any_of(scenario.events, setsKey));
}

}  // namespace

const SimulationKind& kindOf(const Scenario& scenario) {
  std::vector<std::string> names;
  for (const SimulationKind& kind : kinds()) {
    if (kind.name == lowerCase(scenario.simulation)) return kind;
    names.push_back(kind.name);
  }
  throw InputError(scenario.origin, fmt::format("unknown simulation '{}'. {}", scenario.simulation,
                                                suggestion(scenario.simulation, names)));
}

std::optional<Scenario> impliedScenario(const std::filesystem::path& file) {
  for (const SimulationKind& kind : kinds()) {
    if (std::ranges::count(kind.extensions, extensionOf(file)) > 0) return kind.imply(file);
  }
  refuseUnreadAnatomy(file);
  return std::nullopt;
}

bool hasPreview(const std::filesystem::path& file) {
  return extensionOf(file) != ".png" && std::ranges::count(shapeExtensions(), extensionOf(file)) > 0;
}

ShapePreview previewOf(const Scenario& scenario) {
  return previewShape(scenario, shapeReaders);
}

std::vector<std::string> impliedExtensions() {
  std::vector<std::string> extensions;
  for (const SimulationKind& kind : kinds()) {
    extensions.insert(extensions.end(), kind.extensions.begin(), kind.extensions.end());
  }
  return extensions;
}

Experiment prepare(Scenario scenario) {
  const SimulationKind& kind = kindOf(scenario);
  Experiment experiment = prepare(kind, scenario);
  // If the view shows a field that has to be switched on, such as a map, switch it on.
  for (const auto& [key, setting] : experiment.scenario.view) {
    for (const FieldInfo& field : experiment.description().fields()) {
      if (lowerCase(key) != "field" || lowerCase(toText(setting.value)) != lowerCase(field.key) ||
          field.needs.empty() || decides(experiment.scenario, field.needs))
        continue;
      scenario.parameters[field.needs] = {"on"};
      return prepare(kind, std::move(scenario));
    }
  }
  return experiment;
}

std::unique_ptr<Run> startRun(Experiment experiment, const std::shared_ptr<Device>& device) {
  if (const std::vector<DeviceInfo> members = membersOf(device); device && !members[0].note.empty())
    experiment.scenario.notices.push_back(members[0].note);
  auto simulation = experiment.problem->startOn(device, experiment.parameters);
  return std::make_unique<Run>(std::move(experiment), std::move(simulation));
}

std::string nameOf(const std::shared_ptr<Device>& device) {
  std::vector<std::string> names;
  for (const DeviceInfo& member : membersOf(device)) names.push_back(member.name);
  return device ? join(names, " + ") : "host";
}

std::string nameOf(const std::shared_ptr<Device>& device, const Experiment& experiment) {
  return nameOf(experiment.description().runsOnHost ? nullptr : device);
}

std::optional<std::string> replayWarning(const Experiment& experiment,
                                         const std::shared_ptr<Device>& device) {
  const std::string& recordedOn = experiment.scenario.recordedOn;
  if (recordedOn.empty() || recordedOn == nameOf(device) || experiment.description().runsOnHost)
    return std::nullopt;
  return fmt::format(
      "This scenario was recorded on another device ({}). Rounding differs between devices, so a "
      "chaotic run will in time take another course.",
      recordedOn);
}

Experiment copyToCompare(const Experiment& original) {
  return copyToCompare(kindOf(original.scenario), original);
}

}  // namespace rotorlab
