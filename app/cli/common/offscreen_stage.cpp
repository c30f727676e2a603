#include "app/cli/common/offscreen_stage.h"

#include <algorithm>
#include "app/charts/chart_board.h"
#include "app/export/composition.h"
#include "app/window/application.h"
#include "core/simulation/linked_files.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {

Contents contentsOf(const Options& options, Contents usual) {
  takeTheme(options);
  usual.change(options.with, true, "--with");
  usual.change(options.without, false, "--without");
  return usual;
}

std::string embeddedTextOf(const Experiment& experiment, const std::shared_ptr<Device>& device) {
  Scenario scenario = experiment.resolved();
  if (scenario.steps.empty()) scenario.recordedOn = nameOf(device, experiment);
  const Scenario whole = selfContained(scenario, roomInPicture);
  if (!whole.linked.empty()) tell("The export carries its scenario" + adviceOnLinks(whole) + ".");
  return formatScenario(whole);
}

OffscreenStage::OffscreenStage(const Experiment& experiment, const Contents& contents, const Options& options,
                               bool hasCaptions)
    : contents_(contents),
      title_(experiment.scenario.title),
      mayShare_(!options.noSharing),
      widgets_(contents.title || contents.charts || hasCaptions ? startWidgetsWithoutDisplay() : nullptr),
      device_(deviceOf(options, currentGlContext())) {
  scenes_[0].begin(experiment.description(), mayShare_);
  if (!contents.charts) return;
  ChartBoard::Record record{.description = experiment.description(),
                            .samples = {Series(experiment.description().columns.size()), Series()},
                            .view = readView(experiment.scenario.view, experiment.description()),
                            .isSimple = hasCaptions};
  record.description.presentation.chartSpan =
      std::min(chartSpanOf(record.description), std::max(experiment.scenario.until, 1.0));
  charts_ = std::make_unique<ChartBoard>(std::move(record));
}

OffscreenStage::~OffscreenStage() = default;

void OffscreenStage::take(const std::array<RunUpdate, 2>& updates, bool samplesStartAnew, const View& view,
                          const Run& original, const Run* copy) {
  if (const auto problem = copy != nullptr ? copy->experiment().problem : nullptr;
      std::exchange(problemOfCopy_, problem) != problem) {
    if (problem) scenes_[1].begin(problem->description(), mayShare_);
    if (charts_) charts_->compareWith(problem ? problem->description().columns : std::vector<ColumnInfo>());
  }
  const std::optional<Comparison>& comparison = original.experiment().scenario.comparison;
  for (std::size_t side = 0; side < (copy != nullptr ? 2 : 1); ++side) {
    frames_.at(side) = updates.at(side).frame.value_or(frames_.at(side));
    const Parameters& parameters = (side == 0 ? original : *copy).parameters();
    if (comparison)
      labels_.at(side) = labelOfSide(parameters.spec(comparison->key), parameters.value(comparison->key));
  }
  if (!charts_) return;
  charts_->setView(view);
  charts_->take(updates, samplesStartAnew);
}

bool OffscreenStage::chartsNeedSurvey(const std::vector<std::size_t>& usedColumns, bool hasEvents) const {
  return charts_ && std::ranges::any_of(charts_->entries(), [&](const ChartBoard::Entry& entry) {
           if (entry.columns.empty()) return entry.isOptional ? hasEvents : charts_->shows(entry);
           const std::size_t first = entry.columns.front();
           if (entry.isOptional) return std::ranges::count(usedColumns, first) > 0;
           return charts_->shows(entry) && !charts_->record().description.columns[first].chartRange;
         });
}

void OffscreenStage::surveyCharts() {
  charts_->holdStill();
  charts_->take({}, false);
  charts_->refresh();
}

Picture OffscreenStage::picture(const RenderSettings& settings, const Caption* caption) {
  std::vector<Panel> panels;
  panels.reserve(2);
  for (std::size_t side = 0; side < (problemOfCopy_ ? 2 : 1); ++side)
    panels.push_back({[this, side](const RenderSettings& own) {
                        return scenes_.at(side).drawPicture(frames_.at(side), own);
                      },
                      labels_.at(side)});
  return compose(settings, contents_, panels, title_, charts_.get(), caption);
}

}  // namespace rotorlab
