#include "lib/page/live_events.h"

#include "core/cardiac/tissue/actions.h"
#include "lib/page/live_support.h"

namespace rotorlab {

namespace {

Json pairOf(NodeIndex node) {
  return {node.x, node.y};
}

Json patchOf(const Selection& selection, const Domain& domain) {
  const GridSelection& patch = selection.onGrid;
  Json json = {{"low", pairOf(patch.low)},
               {"high", pairOf(patch.high)},
               {"from", pairOf(patch.from)},
               {"to", pairOf(patch.to)},
               {"radiusSquared", patch.radiusSquared}};
  if (selection.condition.empty()) return json;
  json["places"] = Json::array();
  for (const std::int32_t node : selection.nodes(domain))
    json["places"].push_back(domain.placeOfNode[static_cast<std::size_t>(node)]);
  return json;
}

}  // namespace

Json liveActionOf(const Event& event, const Experiment& experiment) {
  namespace action = tissue_action;
  if (event.action == cancelAction) return {{"kind", "cancel"}};
  if (event.action == setAction) return {{"kind", "set"}, {"values", jsonOf(event.arguments)}};
  const Domain& domain = tissueOf(experiment).domain();
  return std::visit(
      Overloaded{
          [&](const action::Stimulate& stimulus) -> Json {
            return {{"kind", "stimulate"},          {"where", patchOf(stimulus.where, domain)},
                    {"radius", stimulus.radius},    {"strength", stimulus.strength},
                    {"ceiling", stimulus.ceiling},  {"duration", stimulus.duration},
                    {"period", stimulus.period},    {"starts", stimulus.starts},
                    {"protocol", stimulus.protocol}};
          },
          [&](const action::Paint& brush) -> Json {
            return {{"kind", "paint"}, {"where", patchOf(brush.where, domain)}, {"label", brush.label}};
          },
          [&](const action::Erase& brush) -> Json {
            using enum action::Erase::What;
            return {{"kind", "erase"},
                    {"where", patchOf(brush.where, domain)},
                    {"paint", brush.removes(Paint)},
                    {"pacemakers", brush.removes(Pacemakers)},
                    {"probes", brush.removes(Probes)}};
          },
          [&](const action::PlaceProbe& probe) -> Json {
            return {{"kind", "probe"}, {"node", pairOf(nearestNode(domain.grid, probe.place))}};
          },
          [](const action::Stop& stop) -> Json { return {{"kind", "stop"}, {"protocol", stop.protocol}}; },
          [](action::Rest /*rest*/) -> Json { return {{"kind", "rest"}}; },
          [](action::Unblock /*all*/) -> Json { return {{"kind", "unblock"}}; },
          [](const auto& /*measurement*/) { return Json(); }},
      event.as<action::Any>());
}

Json liveEventsOf(const std::vector<Event>& events, const Experiment& experiment) {
  static constexpr std::array sides = {"both", "original", "copy"};
  Json list = Json::array();
  for (const Event& event : events) {
    const Json action = liveActionOf(experiment.check(event), experiment);
    if (action.is_null() || event.side == Side::Neither) continue;
    Json condition;
    if (event.condition)
      condition = {{"column", event.condition->column},
                   {"level", event.condition->level},
                   {"rising", event.condition->rising}};
    list.push_back({{"time", event.time},
                    {"side", sides.at(static_cast<std::size_t>(event.side))},
                    {"condition", condition},
                    {"action", action}});
  }
  return list;
}

}  // namespace rotorlab
