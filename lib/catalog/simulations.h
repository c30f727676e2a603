#pragma once

#include <memory>
#include <optional>

#include "core/simulation/run.h"
#include "gpu/runtime/devices.h"

// The one place that knows which simulations there are.
namespace rotorlab {

/// Throws InputError if the scenario names none that we have.
const SimulationKind& kindOf(const Scenario& scenario);

/// The scenario that a file such as a cell model stands for, if its extension implies one.
std::optional<Scenario> impliedScenario(const std::filesystem::path& file);

std::vector<std::string> impliedExtensions();

struct ShapePreview;
/// Whether a file is a mesh or an image, which the user should see before a run is built of it.
bool hasPreview(const std::filesystem::path& file);
/// Of the file that a cardiac scenario's tissue.shape names. Throws InputError.
ShapePreview previewOf(const Scenario& scenario);

/// Throws InputError.
Experiment prepare(Scenario scenario);

/// The copy that the experiment is compared with. Throws InputError.
Experiment copyToCompare(const Experiment& original);

/// Without a device, the host solver runs it. Throws RunError or InputError.
std::unique_ptr<Run> startRun(Experiment experiment, const std::shared_ptr<Device>& device);

/// The device's name, or "host".
std::string nameOf(const std::shared_ptr<Device>& device);

/// Of the device that does the work when the experiment is started on this one. Some have no kernels.
std::string nameOf(const std::shared_ptr<Device>& device, const Experiment& experiment);

/// A warning, if the scenario was recorded on another device; or else nothing.
std::optional<std::string> replayWarning(const Experiment& experiment, const std::shared_ptr<Device>& device);

}  // namespace rotorlab
