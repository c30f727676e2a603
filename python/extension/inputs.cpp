#include "python/extension/inputs.h"

#include <algorithm>

#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "lib/formats/mesh/mesh_files.h"

namespace rotorlab::python {
namespace {

/// A file that a script names is in its working folder, whereas a scenario's are beside the scenario.
void anchorPath(Setting& setting) {
  const std::string* text = std::get_if<std::string>(&setting.value);
  std::error_code ignored;
  if (text != nullptr && !extensionOf(*text).empty() && !parseNumber(*text) &&
      std::filesystem::is_regular_file(*text, ignored))
    setting.value = std::filesystem::absolute(*text).string();
}

Scenario scenarioOfHeldFile(const std::string& name) {
  std::optional<Scenario> scenario = impliedScenario(name);
  if (!scenario) throw InputError(name, "no simulation starts from a file of this kind.");
  scenario->name = std::filesystem::path(name).stem().string();
  return *scenario;
}

}  // namespace

Settings settingsFrom(const Values& values) {
  Settings settings;
  for (const auto& [key, value] : values) settings[key] = {value};
  return settings;
}

Scenario scenarioFrom(const std::string& subject, const Values& changes, const HeldFiles& files,
                      std::optional<double> until) {
  Scenario scenario = files.contains(subject) ? scenarioOfHeldFile(subject) : loadScenario(subject);
  Settings settings = settingsFrom(changes);
  for (auto& entry : settings) {
    if (!files.contains(toText(entry.second.value))) anchorPath(entry.second);
  }
  for (const auto& [name, bytes] : files) scenario.data[name] = std::make_shared<std::string>(bytes);
  changeScenario(scenario, settings);
  scenario.until = until.value_or(scenario.until);
  return scenario;
}

std::string meshFileFrom(std::span<const double> points, std::span<const std::int32_t> corners,
                         const std::vector<MeshArray>& arrays) {
  Mesh mesh;
  for (std::size_t at = 0; at + 3 <= points.size(); at += 3)
    mesh.points.push_back({points[at], points[at + 1], points[at + 2]});
  for (std::size_t at = 0; at + 4 <= corners.size(); at += 4)
    std::ranges::copy(corners.subspan(at, 4), mesh.elements.emplace_back().nodes.begin());
  return formatVtkMesh(mesh, arrays, {});
}

}  // namespace rotorlab::python
