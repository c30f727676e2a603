#include <fmt/format.h>
#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/common/console_progress.h"
#include "lib/catalog/simulations.h"
#include "lib/lesson/lesson_check.h"
#include "lib/view/camera_path.h"

namespace rotorlab {

void lessonCommand(const Options& options) {
  const Experiment lesson = prepare(scenarioOf(options));
  checkViews(lesson);
  if (lesson.scenario.steps.empty())
    throw InputError(lesson.scenario.origin, "this scenario has no [[steps]], so it is not a lesson.");
  const std::vector<Finding> findings = checkLesson(lesson, deviceOf(options), consoleNotices());
  for (const Finding& finding : findings)
    fmt::print("{} step {}: {}\n", finding.holds ? "ok    " : "FAILED", finding.step, finding.text);
  if (!std::ranges::all_of(findings, &Finding::holds))
    throw RunError("The lesson does not do what it promises.");
  fmt::print("Played {} steps.\n", lesson.scenario.steps.size());
}

}  // namespace rotorlab
