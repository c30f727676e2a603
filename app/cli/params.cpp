#include <fmt/core.h>

#include "app/cli/commands.h"
#include "lib/view/view.h"

namespace rotorlab {
namespace {

void printSpec(const std::string& prefix, const ParameterSpec& spec, const std::string& value,
               const char* note) {
  fmt::print("  {}{} = {}{}{}  ({}{})\n", prefix, spec.key, value, spec.unit.empty() ? "" : " ", spec.unit,
             describeRange(spec), note);
  if (!spec.help.empty()) fmt::print("      {}\n", spec.help);
  if (!spec.alias.empty()) fmt::print("      Also spelled {}{}.\n", prefix, spec.alias);
}

void printParameters(const Parameters& parameters, const std::string& prefix) {
  for (const std::string& group : parameters.groups()) {
    fmt::print("\n{}\n", group);
    for (const ParameterSpec& spec : parameters.specs()) {
      if (spec.group == group)
        printSpec(prefix, spec, toText(parameters.value(spec.key)), spec.live ? "; live" : "");
    }
  }
}

void printActions(const Description& description) {
  fmt::print("\nActions of events, with their arguments\n");
  for (const ActionSpec& action : description.actions) {
    std::vector<std::string> arguments;
    for (const ParameterSpec& spec : action.arguments) {
      const bool hasDefault = !spec.required && !spec.sameAs.has_value();
      const std::string value = hasDefault ? " = " + toText(spec.initial) : "";
      arguments.push_back(spec.key + value + (spec.unit.empty() ? "" : " (" + spec.unit + ")"));
    }
    fmt::print("  {}  {}\n      {}\n", action.name, join(arguments, ", "), action.help);
  }
  fmt::print("  {}  KEY = VALUE\n      Changes live parameters.\n", setAction);
  fmt::print("  {}\n      Drops the events that wait for a condition.\n", cancelAction);
}

}  // namespace

void paramsCommand(const Options& options) {
  const Experiment experiment = experimentOf(options);
  const Scenario& scenario = experiment.scenario;
  tellNoticesOf(experiment);
  fmt::print("{}{}, until {} {}\n", scenario.name, scenario.title.empty() ? "" : ": " + scenario.title,
             scenario.until, experiment.description().clock.unit);
  printParameters(experiment.parameters, "");
  printParameters(viewParameters(scenario.view, experiment.description()), "view.");
  printActions(experiment.description());
}

}  // namespace rotorlab
