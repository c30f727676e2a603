#include "core/cardiac/measure/phase_plane.h"

#include <algorithm>
#include <utility>

#include "core/simulation/agenda.h"
#include "core/simulation/field_data.h"
#include "core/simulation/record_table.h"

namespace rotorlab {

namespace {

auto phasePlaneTable() {
  return recordTable<float>("phase_plane", {"Vm_mV", "state"},
                            [](auto& point) { return std::tie(point[0], point[1]); });
}

}  // namespace

void PhasePlane::declare(ParameterReader& reader, const std::vector<FieldInfo>& states) {
  ParameterSpec plane{
      .key = "measure.phase_plane",
      .label = "Phase plane",
      .initial = "off",
      .help = "The state that is plotted against the potential, at the first probe or else at the centre.",
      .live = true,
      .choices = {"off"}};
  for (const FieldInfo& state : states) plane.choices.push_back(state.key);
  reader.declare(plane);
}

std::size_t PhasePlane::indexOf(const std::string& key) const {
  return static_cast<std::size_t>(std::ranges::find(states_, key, &FieldInfo::key) - states_.begin());
}

void PhasePlane::update(const Parameters& parameters) {
  const std::size_t chosen = indexOf(parameters.text("measure.phase_plane"));
  if (std::exchange(chosen_, chosen) != chosen) points_.clear();
}

void PhasePlane::record(Tick tick, const Observation& /*observation*/, Sample& /*sample*/) {
  if (tick == 0 || !readsArrays()) return;
  const auto valueOf = [&](std::size_t array) { return tissue().array(array)->at(probes_->mainNode()); };
  points_.push_back({valueOf(tissue_array::potential), valueOf(tissue_array::ofCellState(1 + chosen_))});
  if (std::ssize(points_) > clock().ticksIn(1000)) points_.pop_front();
}

Plot PhasePlane::plot() const {
  if (points_.empty()) return {};
  const FieldInfo& state = states_[chosen_];
  Curve course;
  for (const auto& [potential, value] : points_) {
    course.x.push_back(potential);
    course.y.push_back(value);
  }
  const Curve now{.x = {course.x.back()}, .y = {course.y.back()}, .colour = neutralColour};
  return {{"Vm (mV)"}, {state.label + (state.unit.empty() ? "" : " (" + state.unit + ")")}, {course, now}};
}

void PhasePlane::planResults(const Agenda& agenda) {
  planned_.clear();
  for (const Value& key : agenda.valuesOf("measure.phase_plane")) {
    const std::size_t state = indexOf(toText(key));
    std::erase(planned_, state);
    if (state < states_.size()) planned_.insert(planned_.begin(), state);
  }
}

void PhasePlane::addTables(std::vector<DataTable>& tables) {
  if (planned_.empty()) return;
  DataTable table{"phase_plane", {{"Vm_mV"}}, Series(1 + planned_.size())};
  for (const std::size_t state : planned_) table.columns.push_back({columnKeyOf(states_[state])});
  for (const auto& [potential, value] : points_) {
    std::vector<double> row = {potential};
    for (const std::size_t state : planned_) row.push_back(state == chosen_ ? value : NAN);
    table.rows.addRow(row);
  }
  tables.push_back(std::move(table));
}

void PhasePlane::save(Snapshot& snapshot) const {
  phasePlaneTable().put(snapshot, std::vector(points_.begin(), points_.end()));
}

void PhasePlane::restore(const Snapshot& snapshot) {
  const auto kept = phasePlaneTable().get<std::array<double, 2>>(snapshot);
  points_.assign(kept.begin(), kept.end());
}

}  // namespace rotorlab
