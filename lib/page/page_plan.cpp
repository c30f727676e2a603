#include "lib/page/page_plan.h"

#include "core/simulation/linked_files.h"
#include "lib/catalog/simulations.h"
#include "lib/lesson/storyboard.h"
#include "lib/page/live_support.h"
#include "lib/page/page_writer.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

/// A scenario that is no lesson plays faster if its clip would be longer than this.
constexpr double longestClipSeconds = 20;

void giveOneStep(PartPlan& part) {
  Scenario& scenario = part.experiment.scenario;
  const Description& description = part.experiment.description();
  const std::string& about = description.presentation.about;
  scenario.steps = {
      {.text = about + (about.empty() || scenario.description.empty() ? "" : "\n\n") + scenario.description,
       .play = scenario.until}};
}

ClipFormat clipFormatOf(const PartPlan& part) {
  if (!part.isLive()) return {720, 20, 450};
  // Few students will need a stand-in, so all of a lesson's share this much.
  constexpr double kilobits = 3000;
  return {480, 12, static_cast<int>(std::clamp(kilobits / std::max(part.clipSeconds(), 1.0), 60.0, 300.0))};
}

}  // namespace

const std::string& PartPlan::title() const {
  return experiment.scenario.title.empty() ? experiment.scenario.name : experiment.scenario.title;
}

double PartPlan::clipSeconds() const {
  const std::vector<LessonStep>& steps = experiment.scenario.steps;
  double seconds = 0;
  for (std::size_t step = 0; step < steps.size(); ++step)
    seconds += steps[step].play / (views[step].speed * experiment.description().clock.unitsPerSecond);
  return seconds;
}

Experiment prepareForPage(Scenario scenario) {
  const bool hadCheckpoint = !std::exchange(scenario.checkpoint, {}).empty();
  Experiment experiment = prepare(std::move(scenario));
  if (hadCheckpoint) experiment.notices.emplace_back("The page plays the checkpoint's run from its start.");
  return experiment;
}

PartPlan planPart(Experiment experiment, const PageChoices& choices) {
  PartPlan part{.experiment = std::move(experiment)};
  part.notices = std::exchange(part.experiment.scenario.notices, {});
  std::ranges::move(std::exchange(part.experiment.notices, {}), std::back_inserter(part.notices));
  part.carried = selfContained(part.experiment.resolved(), roomInPicture);
  if (!part.carried.linked.empty())
    part.notices.push_back("The page carries its scenario" + adviceOnLinks(part.carried) + ".");
  const Scenario& prepared = part.experiment.scenario;
  const Description& description = part.experiment.description();
  part.isLesson = !prepared.steps.empty();
  if (!part.isLesson) giveOneStep(part);
  part.views = viewsOfSteps(prepared.steps, readView(prepared.view, description), description);
  // "Flat out" would be no clip at all.
  for (View& view : part.views) view.speed = std::min(view.speed, 5.0);

  part.whyNotLive = choices.allowsLive ? whyNotLive(part.experiment) : "only clips were asked for";
  if (part.isLive()) {
    part.controls = liveControlsOf(part.experiment, part.notices);
    std::ranges::copy(differencesWhenLive(part.experiment, part.views), std::back_inserter(part.notices));
  } else if (!part.isLesson && !description.settles) {
    part.views[0].speed *= std::max(1.0, part.clipSeconds() / longestClipSeconds);
  }
  if (!part.isLive() || choices.hasStandIns) part.clips = clipFormatOf(part);
  return part;
}

std::string describePart(const PartPlan& part) {
  if (part.isLive())
    return part.clips ? "runs live, with clips for browsers that cannot run it" : "runs live";
  return fmt::format("goes in as {}, because {}", part.isLesson ? "a clip for each step" : "a clip",
                     part.whyNotLive);
}

std::size_t estimatedBytes(const std::vector<PartPlan>& parts) {
  constexpr double base64 = 4.0 / 3;
  constexpr double posterBytesAPixel = 0.1;
  auto bytes = static_cast<double>(playerBytes());
  for (const PartPlan& part : parts) {
    const Scenario& scenario = part.experiment.scenario;
    bytes += static_cast<double>(formatScenario(part.carried).size());
    for (const LessonStep& step : scenario.steps)
      bytes +=
          static_cast<double>(2 * step.text.size()) +
          (step.picture.empty() ? 0 : base64 * static_cast<double>(scenario.data.at(step.picture)->size()));
    if (part.isLive()) bytes += base64 * estimatedTissueBytes(part.experiment);
    if (!part.clips) continue;
    const auto [side, framesPerSecond, kilobits] = *part.clips;
    // The encoder may begin each clip a second ahead of its rate.
    const auto steps = static_cast<double>(scenario.steps.size());
    // A run that settles ends at a time that cannot be foreseen.
    const double seconds =
        part.isLesson ? part.clipSeconds() : std::min(part.clipSeconds(), 3 * longestClipSeconds);
    bytes += base64 * (posterBytesAPixel * side * side * steps + 125 * kilobits * (seconds + steps));
  }
  return static_cast<std::size_t>(bytes);
}

std::string megabytesText(std::size_t bytes) {
  return fmt::format("{:.{}f} MB", static_cast<double>(bytes) / 1e6, bytes < 1'000'000 ? 2 : 1);
}

}  // namespace rotorlab
