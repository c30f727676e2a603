#include "app/cli/options.h"

#include <fmt/core.h>

#include "app/scene/view.h"
#include "core/support/files.h"

namespace rotorlab {
namespace {

/// A path on the command line starts from the working folder, and not from the scenario's.
void anchorPaths(Settings& changes) {
  for (auto& [key, setting] : changes) {
    const std::filesystem::path path = toText(setting.value);
    std::error_code ignored;
    if (path.has_extension() && !parseNumber(path.string()) &&
        std::filesystem::is_regular_file(path, ignored)) {
      setting.value = std::filesystem::absolute(path).string();
    }
  }
}

}  // namespace

double numberOption(const std::string& text, const ParameterSpec& spec) {
  return std::get<double>(checked(spec, {text}));
}

Settings changesOf(const Options& options) {
  Settings changes;
  for (const std::string& assignment : options.assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw InputError("--set",
                       fmt::format("'{}' has no value. Write KEY=VALUE, as in tissue.dx=0.25.", assignment));
    }
    changes[std::string(trim(assignment.substr(0, equals)))] = {
        std::string(trim(assignment.substr(equals + 1))), "--set"};
  }
  if (options.precision) changes["solver.precision"] = {*options.precision, "--precision"};
  return changes;
}

Scenario scenarioOf(const Options& options) {
  Scenario scenario = loadScenario(options.subject);
  Settings changes = changesOf(options);
  anchorPaths(changes);
  changeScenario(scenario, changes);
  if (options.until) {
    scenario.until =
        numberOption(*options.until, {.key = "--until", .minimum = 0, .maximum = Clock::latestTime});
  }
  return scenario;
}

Experiment experimentOf(const Options& options) {
  Experiment experiment = prepare(scenarioOf(options));
  viewParameters(experiment.scenario.view, experiment.description());
  return experiment;
}

Size sizeOf(const Options& options) {
  const std::vector<std::string> sides = split(lowerCase(options.size), 'x');
  if (sides.size() != 2) {
    throw InputError("--size",
                     fmt::format("'{}' is not a size. Write WIDTHxHEIGHT, as in 1920x1080.", options.size));
  }
  const auto side = [&](std::size_t index, const char* name) {
    return static_cast<int>(numberOption(
        sides[index], {.key = name, .unit = "pixels", .minimum = 64, .maximum = 8192, .whole = true}));
  };
  return {side(0, "--size: width"), side(1, "--size: height")};
}

std::shared_ptr<Device> deviceOf(const Options& options, const std::optional<GlContext>& gl) {
  const DeviceChoice choice = chooseDevice(options.device);
  if (!choice.advice.empty()) tell(choice.advice);
  return openDevices(choice.devices, gl);
}

void requireExtension(const Options& options, const std::string& extension) {
  if (extensionOf(options.out) != extension) {
    throw InputError("--out", fmt::format("'{}' must end in {}.", options.out, extension));
  }
}

void tell(const std::string& message) {
  fmt::print(stderr, "rotorlab: {}\n", message);
}

}  // namespace rotorlab
