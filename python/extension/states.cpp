#include "python/extension/states.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/simulation/packed_fields.h"

namespace rotorlab::python {
namespace {

struct StatePlace {
  std::string dataset;
  std::optional<std::size_t> packedField;  ///< If the state is only a part of the dataset.
};

const PackedFields* packedFieldsOf(Run& run) {
  return dynamic_cast<const PackedFields*>(&run.simulation());
}

std::map<std::string, StatePlace> statesIn(const Snapshot& snapshot, Run& run) {
  std::map<std::string, StatePlace> states;
  if (const PackedFields* packed = packedFieldsOf(run)) {
    const std::vector<FieldInfo>& fields = run.experiment().description().fields();
    for (std::size_t index = 0; index < fields.size(); ++index)
      states[fields[index].key] = {packed->packingOf(index).dataset, index};
    return states;
  }
  const std::string top = "state/";
  const std::string ofCell = top + "cell/";
  for (const auto& entry : snapshot.arrays()) {
    const std::string& dataset = entry.first;
    if (!dataset.starts_with(top)) continue;
    // A cell's states are named like their fields, unless one of the tissue's own has that name.
    const bool isShortened =
        dataset.starts_with(ofCell) && !snapshot.contains(top + dataset.substr(ofCell.size()));
    states[dataset.substr(isShortened ? ofCell.size() : top.size())] = {dataset};
  }
  return states;
}

std::vector<std::string> namesIn(const std::map<std::string, StatePlace>& states) {
  std::vector<std::string> names(states.size());
  std::ranges::transform(states, names.begin(), [](const auto& entry) { return entry.first; });
  return names;
}

StatePlace placeOfState(const std::string& name, const Snapshot& snapshot, Run& run) {
  const std::map<std::string, StatePlace> states = statesIn(snapshot, run);
  if (const auto known = matchWord(name, namesIn(states))) return states.at(*known);
  const auto endsInName = [&](const auto& entry) { return entry.first.ends_with("." + name); };
  if (std::ranges::count_if(states, endsInName) == 1) return std::ranges::find_if(states, endsInName)->second;
  if (std::ranges::count(run.experiment().description().fields(), name, &FieldInfo::key) > 0) {
    throw InputError(
        fmt::format("The field '{}' is not a state, but follows from the run. The states are {}.", name,
                    join(namesIn(states), ", ")));
  }
  throw InputError(fmt::format("unknown state '{}'. {}", name, suggestion(name, namesIn(states))));
}

bool holdsReals(const Snapshot::Array& array) {
  return std::holds_alternative<std::vector<float>>(array.values) ||
         std::holds_alternative<std::vector<double>>(array.values);
}

}  // namespace

std::vector<std::string> stateNamesOf(Run& run) {
  return namesIn(statesIn(run.simulation().save(), run));
}

Numbers readState(Run& run, const std::string& name) {
  const Snapshot snapshot = run.simulation().save();
  const auto [dataset, packedField] = placeOfState(name, snapshot, run);
  if (const Snapshot::Array& array = snapshot.arrays().at(dataset); !holdsReals(array)) return array;
  std::vector<double> all = snapshot.get<double>(dataset);
  if (!packedField) return numbersOf(std::move(all));
  std::vector<double> values;
  for (const std::int64_t place : packedFieldsOf(run)->packingOf(*packedField).places)
    values.push_back(place < 0 ? NAN : all.at(static_cast<std::size_t>(place)));
  return numbersOf(std::move(values));
}

void writeState(ScriptedRun& scripted, const std::string& name, std::span<const double> values) {
  scripted.requireWritable();
  Run& run = scripted.run();
  Run::Moment moment = run.save();
  const auto [dataset, packedField] = placeOfState(name, moment.state, run);
  if (!holdsReals(moment.state.arrays().at(dataset)))
    throw InputError(fmt::format("The state '{}' can only be read. The run's actions change it.", name));
  std::vector<double> all = moment.state.get<double>(dataset);
  const std::vector<std::int64_t> places =
      packedField ? packedFieldsOf(run)->packingOf(*packedField).places : std::vector<std::int64_t>();
  if (const std::size_t count = packedField ? places.size() : all.size(); values.size() != count)
    throw InputError(fmt::format("The state '{}' has {} values, and not {}.", name, count, values.size()));
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (packedField && places[index] < 0) continue;
    if (!std::isfinite(values[index]))
      throw InputError(fmt::format("The state '{}' takes finite numbers, and not {}.", name, values[index]));
    all.at(packedField ? static_cast<std::size_t>(places[index]) : index) = values[index];
  }
  const DatasetLayout layout = moment.state.arrays().at(dataset).layout;
  moment.state.erase(dataset);
  moment.state.put(dataset, std::move(all), layout);
  scripted.replaceState(moment);
}

}  // namespace rotorlab::python
