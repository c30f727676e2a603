#include "lib/lesson/storyboard.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

/// At the 15 letters a second that subtitles allow, after a moment to look at the picture.
double secondsToRead(const Caption& caption) {
  return std::round(1.5 + static_cast<double>(caption.text.size()) / 15 + (caption.picture ? 2 : 0));
}

}  // namespace

std::vector<View> viewsOfSteps(const std::vector<LessonStep>& steps, const View& first,
                               const Description& description) {
  std::vector<View> views;
  views.reserve(steps.size());
  for (const LessonStep& step : steps)
    views.push_back(changedView(views.empty() ? first : views.back(), step.view, description));
  return views;
}

std::vector<Shot> storyboardOf(const Experiment& lesson, std::optional<double> speed) {
  const Scenario& scenario = lesson.scenario;
  const Description& description = lesson.description();
  const Clock& clock = description.clock;
  std::vector<View> views = viewsOfSteps(scenario.steps, readView(scenario.view, description), description);
  std::vector<Shot> shots;
  Tick now = 0;
  for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
    const LessonStep& step = scenario.steps[index];
    View& view = views[index];
    // "Flat out" would be no movie at all.
    view.speed = speed.value_or(std::min(view.speed, 5.0));
    Caption caption{fmt::format("Step {} of {}", index + 1, scenario.steps.size()), step.text,
                    step.picture.empty() ? nullptr : scenario.data.at(step.picture)};
    for (std::size_t choice = 0; choice < step.choices.size(); ++choice)
      caption.text +=
          fmt::format("{}\n**{}** {}", choice == 0 ? "\n" : "", letterOfChoice(choice), step.choices[choice]);
    now += clock.tickAt(step.skip);
    const double from = clock.timeAt(now);
    now += clock.tickAt(step.play);
    const double until = clock.timeAt(now);
    shots.push_back({index, caption, view, secondsToRead(caption), from, from});
    if (until > from)
      shots.push_back(
          {index, caption, view, (until - from) / (view.speed * clock.unitsPerSecond), from, until});
    if (!step.isQuestion()) continue;
    caption.text = fmt::format("**The answer is {}:** {}{}{}", letterOfChoice(step.answer - 1),
                               step.choices.at(step.answer - 1), step.explanation.empty() ? "" : "\n\n",
                               step.explanation);
    shots.push_back({index, caption, view, secondsToRead(caption), until, until});
  }
  return shots;
}

}  // namespace rotorlab
