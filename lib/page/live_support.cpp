#include "lib/page/live_support.h"

#include "core/cardiac/tissue/actions.h"
#include "core/simulation/lesson_plan.h"
#include "core/support/text.h"
#include "lib/catalog/simulations.h"

#include <fmt/core.h>
#include <algorithm>
#include <set>

namespace rotorlab {

namespace {

std::string whyTissueIsNotLive(const Experiment& experiment) {
  constexpr std::size_t mostNodes = 1'100'000;
  constexpr int longestSide = 4096;
  const auto* tissue = dynamic_cast<const TissueProblem*>(experiment.problem.get());
  if (tissue == nullptr) return "a page can run only cardiac tissue";
  const Grid& grid = tissue->domain().grid;
  if (tissue->domain().mesh) return "a page cannot run a mesh";
  if (grid.isSolid()) return "a page cannot run tissue in 3D";
  if (grid.nodeCount() > mostNodes || std::max(grid.nx, grid.ny) > longestSide)
    return fmt::format("its {} × {} nodes are too many for a browser", grid.nx, grid.ny);
  if (experiment.parameters.contains("drug.dose"))
    return "a page has drugs only as a share of block, and not by dose";
  for (const auto& entry : tissue->setup()->regions) {
    if (entry.second.cells->model().annotations.text("precision") == "double")
      return "its cell model needs double precision, which browsers lack";
  }
  return {};
}

bool areAlike(const Grid& first, const Grid& second) {
  return first.nx == second.nx && first.ny == second.ny && first.spacing == second.spacing;
}

bool isSliderOfPage(const ParameterSpec& spec) {
  const bool actsOnTissue = ("." + spec.key).find(".cell.") != std::string::npos ||
                            spec.key.starts_with("tissue.") || spec.key.ends_with(".conductivity") ||
                            spec.key.ends_with(".anisotropy");
  return spec.live && actsOnTissue && std::holds_alternative<double>(spec.initial);
}

}  // namespace

std::string whyNotLive(const Experiment& experiment) {
  if (std::string reason = whyTissueIsNotLive(experiment); !reason.empty()) return reason;
  for (const Event& event : allEventsOf(experiment)) {
    if (event.condition && !event.condition->column.starts_with("Vm_"))
      return fmt::format("an event waits for {}, and a page can wait only for a potential",
                         event.condition->column);
  }
  for (const auto& [key, value] : comparisonsOf(experiment)) {
    if (!value || experiment.parameters.spec(key).live) continue;
    const Experiment copy = copyWith(experiment, key, *value);
    if (std::string reason = whyTissueIsNotLive(copy); !reason.empty()) return "in the copy, " + reason;
    if (!areAlike(tissueOf(copy).domain().grid, tissueOf(experiment).domain().grid))
      return "a page cannot run two grids side by side";
  }
  return {};
}

const TissueProblem& tissueOf(const Experiment& experiment) {
  return dynamic_cast<const TissueProblem&>(*experiment.problem);
}

std::vector<Event> allEventsOf(const Experiment& experiment) {
  std::vector<Event> events = experiment.scenario.events;
  for (const LessonStep& step : experiment.scenario.steps) {
    for (const Event& event : eventsOf(step, experiment.description()))
      events.push_back(experiment.check(event));
  }
  return events;
}

std::vector<std::pair<std::string, std::optional<Setting>>> comparisonsOf(const Experiment& experiment) {
  std::vector<std::pair<std::string, std::optional<Setting>>> comparisons;
  if (const std::optional<Comparison>& own = experiment.scenario.comparison)
    comparisons.emplace_back(own->key, own->fromTheStart);
  for (const LessonStep& step : experiment.scenario.steps)
    comparisons.insert(comparisons.end(), step.compare.begin(), step.compare.end());
  return comparisons;
}

Experiment copyWith(const Experiment& experiment, const std::string& key, const Setting& value) {
  Experiment original = experiment;
  original.scenario.comparison = {key, value};
  return copyToCompare(original);
}

std::vector<std::string> possibleControlsOf(const Experiment& experiment) {
  const Description& description = experiment.description();
  std::vector<std::string> keys;
  for (const ToolSpec& tool : description.tools) {
    if (tool.action != "electrode" && tool.action != "line") keys.push_back(tool.action);
  }
  for (const CommandSpec& command : description.commands) keys.push_back(command.name);
  for (const AidOutput& aid : description.all<AidOutput>()) keys.push_back(aid.key);
  for (const ParameterSpec& spec : experiment.parameters.specs()) {
    if (isSliderOfPage(spec)) keys.push_back(spec.key);
  }
  return keys;
}

std::vector<std::string> liveControlsOf(const Experiment& experiment, std::vector<std::string>& notices) {
  const Scenario& scenario = experiment.scenario;
  const std::vector<std::string> possible = possibleControlsOf(experiment);
  std::vector<std::string> controls;
  const auto add = [&](const std::string& key) {
    const bool isPossible = std::ranges::count(possible, key) > 0;
    if (isPossible && std::ranges::count(controls, key) == 0) controls.push_back(key);
    return isPossible;
  };
  for (const char* tool : toolsOfEveryPage) add(tool);
  for (const std::string& key :
       scenario.controls.empty() ? experiment.description().presentation.controls : scenario.controls) {
    if (!add(key))
      notices.push_back(
          fmt::format("A page has no control for {}, so it is left out. Its sliders are for numbers of the "
                      "cells and the tissue that can change during a run.",
                      key));
  }
  for (const LessonStep& step : scenario.steps) {
    add(step.press);
    add(step.highlight);
    if (step.highlight.empty() && !step.set.empty()) add(step.set.begin()->first);
  }
  return controls;
}

std::optional<std::size_t> stateShownBy(const View& view, const Experiment& experiment) {
  const auto* source =
      std::get_if<field_source::Array>(&tissueOf(experiment).fields().sources.at(view.field));
  if (source == nullptr || source->index == tissue_array::activation) return std::nullopt;
  return tissue_array::cellStateIn(source->index);
}

std::vector<std::string> differencesWhenLive(const Experiment& experiment, const std::vector<View>& views) {
  std::set<std::string> missing;
  for (const View& view : views) {
    if (!stateShownBy(view, experiment))
      missing.insert(fmt::format("the map '{}'", experiment.description().fields().at(view.field).label));
    if (view.zoom != 1) missing.insert("the zoom");
    if (view.range.isLogarithmic.value_or(false)) missing.insert("the logarithmic colour scale");
  }
  for (const Event& event : allEventsOf(experiment)) {
    if (event.action == "electrode") missing.insert("the pseudo-ECG");
    if (event.action == "line") missing.insert("the space-time chart");
  }
  if (!tissueOf(experiment).setup()->recording.columns.empty())
    missing.insert("the arrays of probes and electrodes");
  if (experiment.parameters.text("measure.phase_plane") != "off") missing.insert("the phase plane");
  std::vector<std::string> notices;
  if (!missing.empty())
    notices.push_back(fmt::format("Live, the page leaves out {}. Clips would show everything.",
                                  join({missing.begin(), missing.end()}, ", ")));
  const TissueSetup& setup = *tissueOf(experiment).setup();
  if (setup.isAdaptive)
    notices.emplace_back("The page takes fixed steps of solver.dt in place of adaptive ones.");
  if (setup.doublePrecision) notices.emplace_back("The page computes in single precision.");
  return notices;
}

double estimatedTissueBytes(const Experiment& experiment) {
  const TissueSetup& setup = *tissueOf(experiment).setup();
  const auto nodes = static_cast<double>(setup.domain->grid.nodeCount());
  const auto states = static_cast<double>(setup.mostStates());
  const bool hasPattern = experiment.parameters.text("tissue.start") != "rest";
  const auto fields = static_cast<double>(setup.factors.size() + (setup.domain->fibres.empty() ? 0 : 1));
  if (setup.savedStart) return 4 * nodes * (states + 2);
  return 2500 * states + 3 * fields * nodes + (hasPattern ? 0.7 * nodes + 22'000 * states : 0);
}

}  // namespace rotorlab
