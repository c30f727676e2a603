#include "app/cli/common/offscreen_renderer.h"

#include <algorithm>

#include "app/charts/chart_board.h"
#include "app/export/composition.h"
#include "app/window/application.h"
#include "core/simulation/linked_files.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {
namespace {

Contents contentsOf(const Options& options, const Description& description) {
  takeTheme(options);
  Contents contents{.charts = description.presentation.exportsCharts};
  contents.change(options.with, true, "--with");
  contents.change(options.without, false, "--without");
  return contents;
}

}  // namespace

OffscreenRenderer::Subject::Subject(const Experiment& experiment, const std::shared_ptr<Device>& device,
                                    const Options& options)
    : batch(experiment, device, experiment.side == Side::Copy ? consoleNotices() : consoleProgress(options)),
      frames(device) {
  scene.begin(experiment.description(), !options.noSharing);
}

OffscreenRenderer::OffscreenRenderer(const Experiment& experiment, Size size, const Options& options,
                                     double from, double ripple)
    : size_(size),
      ripple_(ripple),
      contents_(contentsOf(options, experiment.description())),
      camera_(readView(experiment.scenario.view, experiment.description()), experiment.scenario.keyframes,
              experiment.description(),
              {numberOption(options.orbit,
                            {.key = "--orbit", .unit = "°", .minimum = -36'000, .maximum = 36'000}),
               from, experiment.scenario.until}),
      widgets_(contents_.title || contents_.charts ? startWidgetsWithoutDisplay() : nullptr),
      device_(deviceOf(options, currentGlContext())) {
  sides_.push_back(std::make_unique<Subject>(experiment, device_, options));
  ChartBoard::Record record{.description = experiment.description(),
                            .samples = {Series(experiment.description().columns.size()), Series()},
                            .view = camera_.viewAt(0)};
  if (experiment.scenario.comparison && contents_.copy) {
    sides_.push_back(std::make_unique<Subject>(copyToCompare(experiment), device_, options));

    record.columnsOfCopy = sides_[1]->batch.run().experiment().description().columns;
    record.samples[1] = Series(record.columnsOfCopy.size());
  }
  record.description.presentation.chartSpan =
      std::min(chartSpanOf(record.description), std::max(experiment.scenario.until, 1.0));
  if (contents_.charts) charts_ = std::make_unique<ChartBoard>(std::move(record));
  for (const auto& side : sides_) {
    if (!charts_) side->batch.dropSamples();
  }
}

OffscreenRenderer::~OffscreenRenderer() = default;

bool OffscreenRenderer::isOver() const {
  return std::ranges::all_of(sides_, [](const auto& side) { return side->batch.run().isOver(); });
}

std::string OffscreenRenderer::scenarioText() const {
  Scenario scenario = experiment().resolved();
  scenario.recordedOn = nameOf(device_);
  const Scenario whole = selfContained(scenario, roomInPicture);
  if (!whole.linked.empty()) tell("The export carries its scenario" + adviceOnLinks(whole) + ".");
  return formatScenario(whole);
}

void OffscreenRenderer::advanceTo(Tick tick) {
  std::array<RunUpdate, 2> updates;
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    BatchRun& batch = sides_[side]->batch;
    batch.advanceTo(tick);
    sides_[side]->frame = sides_[side]->frames.frameOf(
        batch.run(),
        viewFor(batch.run().experiment().description(), camera_.viewAt(0), experiment().description()));
    batch.tellNotices();
    if (charts_) updates[side] = {.samples = batch.takeSamples(), .plots = plotsOf(batch.run())};
  }
  if (charts_) charts_->take(updates, false);
}

Picture OffscreenRenderer::picture(double share, double phase) {
  const Description& description = experiment().description();
  const double time = sides_[0]->batch.run().time() + share * description.clock.timeAt(1);
  std::vector<Panel> panels;
  for (const auto& side : sides_) {
    Panel& panel = panels.emplace_back([&side](const RenderSettings& settings) {
      return side->scene.drawPicture(side->frame.value_or(Frame()), settings);
    });
    const Parameters& parameters = side->batch.run().parameters();
    if (const auto& comparison = experiment().scenario.comparison)
      panel.label = labelOfSide(parameters.spec(comparison->key), parameters.value(comparison->key));
  }
  RenderSettings settings{.view = camera_.viewAt(time), .size = size_, .phase = phase};
  if (ripple_ > 0) settings.cues = ripplesAt(time, ripple_, experiment().scenario.events, description);
  return compose(settings, contents_, panels, experiment().scenario.title, charts_.get());
}

}  // namespace rotorlab
