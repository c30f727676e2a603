#include "core/simulation/agenda.h"

#include <algorithm>

namespace rotorlab {

Agenda::Agenda(const Experiment& experiment) : atStart_(&experiment.parameters) {
  for (const Event& event : experiment.scenario.events) {
    if (event.side == Side::Both || event.side == experiment.side) events_.push_back(&event);
  }
}

bool Agenda::has(const std::string& action) const {
  return std::ranges::any_of(events_, [&](const Event* event) { return event->action == action; });
}

std::vector<Value> Agenda::valuesOf(const std::string& key) const {
  std::vector<Value> values = {atStart_->value(key)};
  for (const Event* event : events_) {
    if (event->action == setAction && event->arguments.contains(key))
      values.push_back(event->arguments.at(key).value);
  }
  return values;
}

bool Agenda::switchesOn(const std::string& key) const {
  return std::ranges::any_of(valuesOf(key), [](const Value& value) { return toText(value) != "off"; });
}

}  // namespace rotorlab
