#include "lib/lesson/lesson_check.h"

#include <fmt/format.h>

#include "core/simulation/lesson_plan.h"
#include "core/simulation/measures.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

Finding findingOf(const Expectation& expectation, RewindableRun& rewindable, double from) {
  Run& run = rewindable.run();
  const Value value =
      measureOf(expectation.measure, run.experiment().description().columns,
                rewindable.samples().between(from, run.time()), summaryOf(run), expectation.origin);
  const double number = parseNumber(toText(value)).value_or(std::nan(""));
  Finding finding{.text = fmt::format("{}{} is {}; it should be", expectation.measure,
                                      expectation.isOfCopy ? " of the copy" : "",
                                      std::isnan(number) ? toText(value) : fmt::format("{:.5g}", number)),
                  .holds = true};
  for (const auto& [relation, bound] : expectation.bounds) {
    finding.text += (relation == "is" ? " " : " " + relation + " ") + toText(bound.value);
    if (relation == "is") finding.holds = finding.holds && toText(value) == toText(bound.value);
    if (relation == "above") finding.holds = finding.holds && number > std::get<double>(bound.value);
    if (relation == "below") finding.holds = finding.holds && number < std::get<double>(bound.value);
  }
  return finding;
}

}  // namespace

void applyStep(const LessonStep& step, Session& session) {
  session.post(eventsOf(step, session.run().experiment().description()));
  for (const auto& [key, setting] : step.compare) session.compare(key, setting, true);
}

std::vector<Finding> checkLesson(const Experiment& lesson, const std::shared_ptr<Device>& device,
                                 const std::shared_ptr<RunObserver>& observer) {
  Session session(lesson, device, 0);
  std::vector<Finding> findings;
  std::size_t number = 0;
  for (const LessonStep& step : lesson.scenario.steps) {
    ++number;
    session.advanceBy(step.skip);
    const Tick start = session.tick();
    applyStep(step, session);
    session.advanceTo(start + session.clock().tickAt(step.play));
    for (RewindableRun* side : {&session.original(), session.copy()}) {
      if (side == nullptr) continue;
      for (const std::string& notice : side->run().takeNotices()) observer->notice(notice);
    }
    for (const Expectation& expectation : step.expectations) {
      RewindableRun* rewindable = expectation.isOfCopy ? session.copy() : &session.original();
      if (rewindable == nullptr)
        throw InputError(expectation.origin, "there is no copy until a step has 'compare'.");
      // If the step plays for no time, its expectations are about the present sample.
      findings.push_back(
          findingOf(expectation, *rewindable, session.clock().timeAt(std::min(start, session.tick() - 1))));
      findings.back().step = number;
    }
  }
  return findings;
}

}  // namespace rotorlab
