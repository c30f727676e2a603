#include "app/cli/common/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "app/render/colour/colours.h"

#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "lib/experiment/run_setup.h"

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

Keyframe keyframeFrom(const std::string& text) {
  std::vector<std::string> words = split(trim(text), ' ');
  std::erase(words, "");
  if (words.size() < 2)
    throw InputError(
        "--keyframe",
        fmt::format("'{}' is not a keyframe. Write a time and then the view, as in \"100 yaw=30 zoom=2\".",
                    text));
  Keyframe keyframe{numberOption(words[0], {.key = "--keyframe", .minimum = 0}),
                    changesOf({.assignments = {words.begin() + 1, words.end()}})};
  for (auto& entry : keyframe.view) entry.second.origin = "--keyframe";
  return keyframe;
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
  for (const std::string& text : options.keyframes) scenario.keyframes.push_back(keyframeFrom(text));
  if (options.until) {
    scenario.until =
        numberOption(*options.until, {.key = "--until", .minimum = 0, .maximum = Clock::latestTime});
  }
  return scenario;
}

Experiment experimentOf(const Options& options) {
  Experiment experiment = prepareToRun(scenarioOf(options));
  refuseToOverwriteInput(experiment.scenario, options.out);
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
  return openDevices(choice.devices, options.noSharing ? std::nullopt : gl);
}

void requireExtension(const Options& options, const std::vector<std::string>& extensions) {
  if (std::ranges::count(extensions, extensionOf(options.out)) == 0)
    throw InputError("--out", fmt::format("'{}' must end in {}.", options.out, join(extensions, " or ")));
}

void takeTheme(const Options& options) {
  chooseTheme(toText(checked({.key = "--theme", .choices = {"dark", "light"}}, {options.theme})) == "light");
}

void tell(const std::string& message) {
  printProgress(fmt::format("rotorlab: {}\n", message));
}

void printProgress(const std::string& text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void tellNoticesOf(const Experiment& experiment) {
  std::ranges::for_each(experiment.scenario.notices, tell);
  std::ranges::for_each(experiment.notices, tell);
}

}  // namespace rotorlab
