#include "app/cli/common/offscreen_renderer.h"

#include <algorithm>
#include <utility>
#include "app/export/composition.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {

CameraPath cameraPathOf(const Experiment& experiment, const View& view, const Options& options, double from) {
  const double orbit =
      numberOption(options.orbit, {.key = "--orbit", .unit = "°", .minimum = -36'000, .maximum = 36'000});
  return {view,
          experiment.scenario.keyframes,
          experiment.description(),
          {orbit, from, experiment.scenario.until}};
}

OffscreenRenderer::OffscreenRenderer(const Experiment& experiment, Size size, const Options& options,
                                     double from, double ripple)
    : size_(size),
      ripple_(ripple),
      camera_(cameraPathOf(experiment, readView(experiment.scenario.view, experiment.description()), options,
                           from)),
      stage_(experiment, contentsOf(options, {.charts = experiment.description().presentation.exportsCharts}),
             options),
      sides_(start(experiment, &options)) {}

/// Without options, the runs say nothing.
OffscreenRenderer::Sides OffscreenRenderer::start(const Experiment& experiment,
                                                  const Options* talksBy) const {
  const auto silent = std::make_shared<RunObserver>();
  Sides sides;
  sides.push_back(std::make_unique<Subject>(experiment, stage_.device(),
                                            talksBy != nullptr ? consoleProgress(*talksBy) : silent));
  if (experiment.scenario.comparison && stage_.contents().copy)
    sides.push_back(std::make_unique<Subject>(copyToCompare(experiment), stage_.device(),
                                              talksBy != nullptr ? consoleNotices() : silent));
  for (const auto& side : sides) {
    if (!stage_.hasCharts()) side->batch.dropSamples();
  }
  return sides;
}

bool OffscreenRenderer::isOver() const {
  return std::ranges::all_of(sides_, [](const auto& side) { return side->batch.run().isOver(); });
}

void OffscreenRenderer::steadyCharts(Tick first) {
  constexpr Tick leastLooks = 40;
  if (!stage_.chartsNeedSurvey(writtenColumnsOf(sides_[0]->batch.run()),
                               !experiment().scenario.events.empty()))
    return;
  const Description& description = experiment().description();
  const Tick stride =
      std::clamp<Tick>((end() - first) / leastLooks, 1, description.clock.ticksIn(chartSpanOf(description)));
  const Sides trial = start(experiment(), nullptr);
  for (Tick tick = first; tick < end() + stride && !trial[0]->batch.run().isOver();
       tick += description.settles ? 1 : stride) {
    advance(trial, std::min(tick, end()));
    stage_.surveyCharts();
  }
  samplesStartAnew_ = true;
}

void OffscreenRenderer::advance(const Sides& sides, Tick tick) {
  const View view = camera_.viewAt(0);
  std::array<RunUpdate, 2> updates;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    BatchRun& batch = sides[side]->batch;
    batch.advanceTo(tick);
    if (stage_.hasCharts())
      updates.at(side) = {.samples = batch.takeSamples(), .plots = plotsOf(batch.run())};
    updates.at(side).frame = sides[side]->frames.frameOf(
        batch.run(), viewFor(batch.run().experiment().description(), view, experiment().description()));
    batch.tellNotices();
  }
  stage_.take(updates, std::exchange(samplesStartAnew_, false), view, sides[0]->batch.run(),
              sides.size() > 1 ? &sides[1]->batch.run() : nullptr);
}

Picture OffscreenRenderer::picture(double share, double phase) {
  const Description& description = experiment().description();
  const double time = sides_[0]->batch.run().time() + share * description.clock.timeAt(1);
  RenderSettings settings{.view = camera_.viewAt(time), .size = size_, .phase = phase};
  if (ripple_ > 0) {
    settings.cues = ripplesAt(time, ripple_, experiment().scenario.events, description);
  } else {
    settings.omittedAids = {Aid::Role::Replies};
  }
  return stage_.picture(settings);
}

}  // namespace rotorlab
