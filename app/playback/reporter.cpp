#include "app/playback/reporter.h"
#include "lib/experiment/batch_run.h"

#include <algorithm>
#include <utility>

namespace rotorlab {

void Reporter::look(Session& session, const View& view, bool isMoving, Report& report) {
  constexpr double secondsBetweenPlots = 0.12;
  const bool wantsFrames = std::exchange(frameIsStale_, false);
  plotsAreStale_ = plotsAreStale_ || wantsFrames;
  const bool wantsPlots = plotsAreStale_ && (!isMoving || sincePlotted_.seconds() > secondsBetweenPlots);
  plotsAreStale_ = plotsAreStale_ && !wantsPlots;

  const Description& main = session.run().experiment().description();
  const double now = session.run().time();
  report.samplesStartAnew = !reportedUntil_;
  const double from = std::exchange(reportedUntil_, now).value_or(now - chartSpanOf(main) - 1);
  const std::array sides = {&session.original(), session.copy()};
  for (std::size_t side = 0; side < sides.size() && sides[side] != nullptr; ++side) {
    Run& run = sides[side]->run();
    RunUpdate& update = report.updates[side];
    update.samples = sides[side]->samples().between(from, now);
    if (std::exchange(framed_[side], run.experiment().problem) != run.experiment().problem)
      frames_[side] = FrameMaker(session.device());
    if (wantsFrames)
      update.frame = frames_[side].frameOf(run, viewFor(run.experiment().description(), view, main));
    if (wantsPlots) update.plots = plotsOf(run);
    for (const std::string& notice : run.takeNotices()) report.notices.push_back({notice});
  }
  if (wantsPlots) sincePlotted_.restart();
}

void Reporter::describe(Session& session, Report& report) {
  RewindableRun& rewindable = session.original();
  if (!marks_ || markedRevision_ != session.revision()) {
    std::vector<Timeline::Mark> marks;
    for (const Event& event : rewindable.events()) {
      if (event.side == Side::Neither || (event.side == Side::Copy && session.copy() == nullptr)) continue;
      const bool isSlider = event.action == setAction && !event.arguments.empty();
      marks.push_back(
          {event.time, isSlider ? event.arguments.begin()->first : event.action, event.serial > 0});
    }
    marks_ = std::make_shared<std::vector<Timeline::Mark>>(std::move(marks));
    movedSliders_ = session.movedSliders();
    markedRevision_ = session.revision();
  }
  const double now = session.clock().timeAt(session.tick());
  report.timeline = {now, std::max(now, rewindable.samples().lastTime()), marks_, session.canUndo(),
                     session.canRedo()};
  report.movedSliders = movedSliders_;
  report.warnings = rewindable.run().warnings();
  report.parameters = rewindable.run().parameters().settings();
  const std::optional<Comparison>& comparison = rewindable.run().experiment().scenario.comparison;
  if (!comparison) return;
  Run& copy = session.copy()->run();
  for (const std::string& warning : copy.warnings()) {
    if (std::ranges::count(report.warnings, warning) == 0) report.warnings.push_back(inTheCopy + warning);
  }
  report.compared = {comparison->key, copy.experiment().problem,
                     rewindable.run().parameters().value(comparison->key),
                     copy.parameters().value(comparison->key)};
}

void mergeInto(Report& earlier, Report later) {
  constexpr std::size_t mostUntakenRows = 1'000'000;
  later.notices.insert(later.notices.begin(), earlier.notices.begin(), earlier.notices.end());
  const auto problemOf = [](const Report& report) {
    return report.compared ? report.compared->problem : nullptr;
  };
  const std::size_t sidesThatGoOn = problemOf(earlier) == problemOf(later) ? 2 : 1;
  for (std::size_t side = 0; side < sidesThatGoOn && !later.opened; ++side) {
    RunUpdate& old = earlier.updates[side];
    RunUpdate& fresh = later.updates[side];
    if (!fresh.frame) fresh.frame = std::move(old.frame);
    if (!fresh.plots) fresh.plots = std::move(old.plots);
    if (!old.samples || later.samplesStartAnew) continue;
    if (fresh.samples) old.samples->append(*fresh.samples);
    old.samples->keepLast(mostUntakenRows);
    fresh.samples = std::move(old.samples);
  }
  if (!later.opened) {
    later.opened = earlier.opened;
    later.samplesStartAnew = later.samplesStartAnew || earlier.samplesStartAnew;
    later.hasArrived = later.hasArrived || earlier.hasArrived;
  }
  earlier = std::move(later);
}

}  // namespace rotorlab
