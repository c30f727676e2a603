#include "lib/experiment/step_error.h"

#include <algorithm>

#include "lib/catalog/simulations.h"

namespace rotorlab {
namespace {

struct Measured {
  std::vector<float> activation;
  std::vector<float> duration;
  std::vector<float> cycle;
  std::vector<double> ecg;
  Tick ticksWithTips = 0;
};

Measured measuredIn(const Experiment& experiment, const std::shared_ptr<Device>& device) {
  const std::unique_ptr<Run> run = startRun(experiment, device);
  run->post({.action = setAction, .arguments = {{"measure.maps", {"on"}}}});
  run->advanceTo(run->clock().tickAt(experiment.scenario.until));
  const Description& description = experiment.description();
  const auto map = [&](const std::string& key) {
    const std::vector<FieldInfo>& fields = description.fields();
    const auto index =
        static_cast<std::size_t>(std::ranges::find(fields, key, &FieldInfo::key) - fields.begin());
    const std::shared_ptr<const Field> field = fieldOf(*run, index).values;
    return std::vector(field->values().begin(), field->values().end());
  };
  Measured measured{map("activation"), map("apd"), map("cycle")};
  const Series samples = run->takeSamples();
  for (std::size_t column = 0; column < description.columns.size(); ++column) {
    const ColumnInfo& info = description.columns[column];
    for (std::size_t row = 0; info.key == "tips" && row < samples.rowCount(); ++row)
      measured.ticksWithTips += samples.at(row, column) > 0 ? 1 : 0;
    if (info.table != "ecg" && !info.key.starts_with("ecg")) continue;
    for (std::size_t row = 0; row < samples.rowCount(); ++row) {
      if (!std::isnan(samples.at(row, column))) measured.ecg.push_back(samples.at(row, column));
    }
  }
  return measured;
}

std::vector<float> numbersIn(std::vector<float> values) {
  std::erase_if(values, [](float value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values;
}

double percentBetweenMedians(const std::vector<float>& values, const std::vector<float>& references) {
  const std::vector<float> own = numbersIn(values);
  const std::vector<float> others = numbersIn(references);
  if (own.empty() || others.empty()) return NAN;
  return 100 * std::abs(own[own.size() / 2] / others[others.size() / 2] - 1);
}

StepError errorOfBeat(const Measured& run, const Measured& reference, double end) {
  // At the front when the runs end, a node may have fired in only one of them.
  const double lastCompared = end - std::max(2.0, 0.02 * end);
  StepError error;
  for (std::size_t node = 0; node < run.activation.size(); ++node) {
    const double own = run.activation[node];
    const double other = reference.activation[node];
    if (!(std::fmax(own, other) < lastCompared)) continue;
    const double difference = std::isnan(own - other) ? HUGE_VAL : std::abs(own - other);
    error.activationMs = std::fmax(error.activationMs, difference);
    error.activationOfAllowed = std::fmax(error.activationOfAllowed, difference / std::fmax(1, 0.01 * other));
    error.durationPercent =
        std::fmax(error.durationPercent, 100 * std::abs(run.duration[node] / reference.duration[node] - 1));
  }
  double squaredError = 0;
  double squared = 0;
  for (std::size_t i = 0; i < reference.ecg.size(); ++i) {
    squaredError += std::pow(run.ecg.at(i) - reference.ecg[i], 2);
    squared += std::pow(reference.ecg[i], 2);
  }
  if (squared > 0) error.ecgPercent = 100 * std::sqrt(squaredError / squared);
  return error;
}

}  // namespace

bool hasAdaptiveSteps(const Experiment& experiment) {
  return experiment.parameters.contains("solver.steps") &&
         experiment.parameters.text("solver.steps") == "adaptive";
}

Experiment withFixedSteps(const Experiment& experiment) {
  // As in a saved run, everything that was derived stays as it is, such as the diffusion for a stated speed.
  Scenario scenario = experiment.resolved();
  scenario.asSaved.derived.erase("solver.steps");
  scenario.parameters["solver.steps"] = scenario.asSaved.chosen["solver.steps"] = {"fixed"};
  return prepare(std::move(scenario));
}

StepError stepErrorOf(const Experiment& adaptive, const Experiment& fixed,
                      const std::shared_ptr<Device>& device) {
  const Measured run = measuredIn(adaptive, device);
  const Measured reference = measuredIn(fixed, device);
  // A beat that passes an obstacle has tips for a moment too.
  const bool hasRotor = adaptive.description().clock.timeAt(reference.ticksWithTips) > 50;
  const std::string& start = adaptive.parameters.text("tissue.start");
  if (!hasRotor && (start == "rest" || start == "stimulus"))
    return errorOfBeat(run, reference, adaptive.scenario.until);
  return {.durationPercent = percentBetweenMedians(run.duration, reference.duration),
          .periodPercent = percentBetweenMedians(run.cycle, reference.cycle)};
}

}  // namespace rotorlab
