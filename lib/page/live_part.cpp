#include "lib/page/live_part.h"

#include "core/cardiac/tissue/actions.h"
#include "core/simulation/lesson_plan.h"
#include "core/simulation/place_arguments.h"
#include "core/support/text.h"
#include "lib/page/live_events.h"
#include "lib/page/live_support.h"
#include "lib/page/live_tissue.h"
#include "lib/view/colour_maps.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

std::pair<double, double> sliderRangeOf(const ParameterSpec& spec, double value) {
  if (spec.sliderMinimum < spec.sliderMaximum)
    return {std::min(spec.sliderMinimum, value), std::max(spec.sliderMaximum, value)};
  const double reach = value == 0 ? 1 : std::abs(value);
  return {std::isfinite(spec.minimum) ? spec.minimum : value - reach,
          std::isfinite(spec.maximum) ? spec.maximum : value + reach};
}

Json viewOf(const View& view, const Experiment& experiment, bool isLesson) {
  const Description& description = experiment.description();
  const std::optional<std::size_t> state = stateShownBy(view, experiment);
  const FieldInfo& field = description.fields().at(state ? view.field : 0);
  const double low = state ? view.range.low.value_or(field.minimum) : field.minimum;
  const double high = state ? view.range.high.value_or(field.maximum) : field.maximum;
  const double longest = isLesson ? std::max(100.0, durationOf(experiment.scenario.steps)) : HUGE_VAL;
  Json colours;
  for (const std::uint32_t stop : colourMapStops(view.colourMap))
    colours.push_back(fmt::format("#{:06x}", stop));
  return {{"speed", view.speed * description.clock.unitsPerSecond},
          {"aids", view.aids},
          {"chartSpan", view.chartSpan > 0 ? view.chartSpan : std::min(longest, chartSpanOf(description))},
          {"field",
           {{"label", field.label},
            {"unit", field.unit},
            {"state", state.value_or(0)},
            {"low", low},
            {"high", high},
            {"colours", colours}}}};
}

class LivePartWriter {
 public:
  explicit LivePartWriter(const PartPlan& part) : part_(&part), experiment_(&part.experiment) {
    for (const char* list : {"tools", "buttons", "sliders", "aids"}) live_[list] = Json::array();
    live_["parameters"] = Json::object();
  }

  Json write() {
    const Scenario& scenario = experiment_->scenario;
    for (const Event& event : allEventsOf(*experiment_)) note(event);
    for (const std::string& key : part_->controls) addControl(key);
    live_["ticksPerMs"] = experiment_->description().clock.ticksPerUnit;
    live_["events"] = liveEventsOf(scenario.events, *experiment_);
    live_["comparison"] =
        scenario.comparison ? comparisonOf(scenario.comparison->key, scenario.comparison->fromTheStart, true)
                            : Json();
    for (std::size_t step = 0; step < scenario.steps.size(); ++step)
      live_["steps"].push_back(stepOf(scenario.steps[step], part_->views[step]));
    live_["tissues"].push_back(liveTissueOf(*experiment_, painted_, values_));
    for (const Experiment& copy : copies_) {
      ValuesToTry own = values_;
      std::erase_if(own, [&](const auto& entry) { return !copy.parameters.contains(entry.first); });
      live_["tissues"].push_back(liveTissueOf(copy, painted_, own));
    }
    return live_;
  }

 private:
  /// Notes the regions that an event paints, and the values that it sets.
  void note(const Event& event) {
    if (const auto* action = std::any_cast<tissue_action::Any>(&event.typed)) {
      if (const auto* brush = std::get_if<tissue_action::Paint>(action)) painted_.insert(brush->label);
    }
    if (event.action != setAction) return;
    for (const auto& [key, setting] : event.arguments) {
      if (const double* number = std::get_if<double>(&setting.value)) values_[key].insert(*number);
    }
  }

  std::pair<double, double> describeParameter(const ParameterSpec& spec) {
    const double* value = std::get_if<double>(&experiment_->parameters.value(spec.key));
    const auto [low, high] = sliderRangeOf(spec, value != nullptr ? *value : 0);
    live_["parameters"][spec.key] = {{"label", spec.label},
                                     {"unit", spec.shownUnit()},
                                     {"help", spec.help},
                                     {"low", low},
                                     {"high", high},
                                     {"isBlock", spec.isShownAsBlock},
                                     {"choiceLabels", spec.choiceLabels}};
    return {low, high};
  }

  void addControl(const std::string& key) {
    const Description& description = experiment_->description();
    if (const auto tool = std::ranges::find(description.tools, key, &ToolSpec::action);
        tool != description.tools.end()) {
      const Point corner = tissueOf(*experiment_).domain().grid.origin;
      const Event click =
          experiment_->check({.action = key, .arguments = {{"x", {corner.x}}, {"y", {corner.y}}}});
      note(click);
      live_["tools"].push_back({{"label", tool->label},
                                {"help", tool->help},
                                {"radius", jsonOf(click.arguments).value("radius", 0.0)},
                                {"action", liveActionOf(click, *experiment_)}});
    }
    if (const auto command = std::ranges::find(description.commands, key, &CommandSpec::name);
        command != description.commands.end())
      live_["buttons"].push_back({{"key", key},
                                  {"label", command->label},
                                  {"help", command->help},
                                  {"events", liveEventsOf(command->events, *experiment_)}});
    for (const AidOutput& aid : description.all<AidOutput>()) {
      if (aid.key == key)
        live_["aids"].push_back({{"key", key},
                                 {"label", "Show " + lowerCase(aid.label.substr(0, 1)) + aid.label.substr(1)},
                                 {"help", aid.help}});
    }
    if (!experiment_->parameters.contains(key)) return;
    const auto [low, high] = describeParameter(experiment_->parameters.spec(key));
    live_["sliders"].push_back(key);
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) values_[key].insert(std::lerp(low, high, share));
  }

  Json comparisonOf(const std::string& key, const std::optional<Setting>& value, bool isFromStart) {
    const ParameterSpec& spec = experiment_->parameters.spec(key);
    describeParameter(spec);
    if (!value) return {{"key", key}, {"tissue", 0}, {"value", nullptr}};
    if (isFromStart || !spec.live) {
      copies_.push_back(copyWith(*experiment_, key, *value));
      return {{"key", key}, {"tissue", copies_.size()}, {"value", nullptr}};
    }
    note({.action = setAction, .arguments = {{key, *value}}});
    return {{"key", key}, {"tissue", 0}, {"value", jsonOf(value->value)}};
  }

  Json stepOf(const LessonStep& step, const View& view) {
    const std::optional<Stroke> stroke = step.click ? strokeOf(*step.click) : std::nullopt;
    const std::string used = step.set.empty() || step.isQuestion() ? step.press : step.set.begin()->first;
    Json json = {{"skip", step.skip},
                 // A live scenario does not end.
                 {"play", part_->isLesson ? step.play : Clock::latestTime},
                 {"events", liveEventsOf(eventsOf(step, experiment_->description()), *experiment_)},
                 {"mark", stroke ? Json({stroke->from.x, stroke->from.y}) : Json()},
                 {"comparison", nullptr},
                 {"highlight", step.highlight.empty() ? used : step.highlight},
                 {"view", viewOf(view, *experiment_, part_->isLesson)},
                 {"expectations", Json::array()}};
    for (const auto& [key, setting] : step.compare) json["comparison"] = comparisonOf(key, setting, false);
    for (const Expectation& expectation : step.expectations)
      json["expectations"].push_back({{"measure", expectation.measure},
                                      {"bounds", jsonOf(expectation.bounds)},
                                      {"isOfCopy", expectation.isOfCopy}});
    return json;
  }

  const PartPlan* part_;
  const Experiment* experiment_;
  Json live_;
  std::set<Label> painted_;
  ValuesToTry values_;
  std::vector<Experiment> copies_;  ///< Those that differ from the start.
};

}  // namespace

Json livePartOf(const PartPlan& part) {
  return LivePartWriter(part).write();
}

}  // namespace rotorlab
