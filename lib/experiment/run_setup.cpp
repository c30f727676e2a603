#include "lib/experiment/run_setup.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/simulation/lesson_plan.h"
#include "core/support/files.h"
#include "lib/catalog/simulations.h"
#include "lib/view/camera_path.h"

namespace rotorlab {
namespace {

Experiment prepareSqueezed(Scenario scenario, Settings untouchable) {
  while (true) {
    try {
      return prepare(scenario);
    } catch (const RangeError& error) {
      if (!scenario.parameters.contains(error.key) || !untouchable.emplace(error.key, Setting()).second)
        throw;
      scenario.parameters[error.key].value = error.nearest;
      scenario.notices.push_back(
          fmt::format("{} is now {}, to suit the other parameters.", error.key, formatExact(error.nearest)));
    }
  }
}

}  // namespace

Experiment prepareToRun(const Scenario& scenario) {
  Experiment experiment = prepare(scenario);
  checkViews(experiment);
  return scenario.steps.empty() ? experiment : prepare(withStepsDone(experiment));
}

RunSetup setupOf(const Scenario& scenario, const std::shared_ptr<Device>& device) {
  RunSetup setup{
      .experiment = prepare(scenario), .device = device, .pausesAtEnd = !scenario.recordedOn.empty()};
  setup.view = readView(scenario.view, setup.experiment.description());
  // A run that goes back by replay, such as a P system, may grow until the memory is full.
  setup.pausesAtEnd = setup.pausesAtEnd || setup.experiment.description().goesBackByReplay;
  setup.base = setup.experiment.scenario;
  setup.base.checkpoint.clear();
  setup.base.opensAtEnd = false;
  setup.base.notices.clear();
  setup.keyframes = scenario.keyframes;
  if (extensionOf(scenario.origin) == ".toml") setup.originChecksum = checksumOfFile(scenario.origin);
  checkViews(setup.experiment);
  return setup;
}

RunSetup restartOf(const RunSetup& previous, const Settings& changes) {
  const SimulationKind& kind = kindOf(previous.base);
  RunSetup setup{.view = previous.view,
                 .device = previous.device,
                 .base = previous.base,
                 .sliders = previous.sliders,
                 .keyframes = previous.keyframes,
                 .isEdited = previous.isEdited || !changes.empty(),
                 .originChecksum = previous.originChecksum};
  changeParameters(kind, setup.base, changes);
  // A lesson's steps are valid only with the lesson's own parameters.
  if (!changes.empty()) setup.base.setStepsAside();
  if (!setup.base.steps.empty()) setup.sliders.clear();
  if (!changes.empty()) setup.base.comparison.reset();
  for (const auto& change : changes) {
    std::erase_if(setup.sliders,
                  [&](const auto& slider) { return kind.dependsOn(lowerCase(slider.first), change.first); });
  }
  Scenario scenario = setup.base;
  setup.base.notices.clear();  // They are for this start, and not for each Reset after it.
  changeParameters(kind, scenario, setup.sliders);
  setup.experiment = prepareSqueezed(scenario, changes);

  setup.pausesAtEnd = setup.experiment.description().goesBackByReplay;

  setup.view = viewFor(setup.experiment.description(), previous.view, previous.experiment.description());
  return setup;
}

RunSetup replayOf(const RunSetup& previous, const Scenario& recording) {
  RunSetup setup = setupOf(recording, previous.device);
  setup.base = previous.base;
  setup.sliders = previous.sliders;
  setup.originChecksum = previous.originChecksum;
  return setup;
}

Scenario lessonOf(const Scenario& recording, const RunSetup& setup) {
  Scenario lesson = withStepsUndone(recording, setup.experiment);
  // A lesson starts as its author set it up, wherever its steps have since taken the run and the view.
  lesson.until = setup.base.until;
  for (const Event& event : lesson.events) {
    if (event.serial > 0) lesson.until = std::max(lesson.until, event.time);
  }
  lesson.view = setup.base.view;
  lesson.recordedOn = setup.base.recordedOn;
  if (!lesson.comparison) lesson.comparison = setup.base.comparison;
  return lesson;
}

}  // namespace rotorlab
