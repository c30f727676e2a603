#include "core/simulation/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "core/simulation/agenda.h"

namespace rotorlab {
namespace {

/// The data of every output of a kind. An output that has nothing is left out, unless `keepsEmpty` is set.
template <typename Kind>
std::vector<typename Kind::Data> dataOf(Run& run, bool keepsEmpty = false) {
  std::vector<typename Kind::Data> all;
  std::size_t index = 0;
  for (const OutputSpec& spec : run.experiment().description().outputs) {
    if (!std::holds_alternative<Kind>(spec)) continue;
    OutputData output = run.simulation().output(spec, index++);
    if (auto* data = std::get_if<typename Kind::Data>(&output)) {
      all.push_back(std::move(*data));
    } else if (keepsEmpty) {
      all.emplace_back();
    }
  }
  return all;
}

}  // namespace

Run::Run(Experiment experiment, std::unique_ptr<Simulation> simulation)
    : experiment_(std::move(experiment)),
      simulation_(std::move(simulation)),
      parameters_(experiment_.parameters),
      samples_(experiment_.description().columns.size()) {
  for (const std::vector<std::string>* notices : {&experiment_.scenario.notices, &experiment_.notices}) {
    for (const std::string& notice : *notices) notify(notice);
  }
  // The events may come from the other side of a comparison, whose problem read their arguments in its own
  // way.
  for (Event& event : experiment_.scenario.events) event = experiment_.check(event);
  simulation_->sampleStart(samples_);
  applyDueEvents();
}

void Run::advance(Tick target, bool stopsWhenOver) {
  const std::vector<Event>& events = experiment_.scenario.events;
  while (tick_ < target && !(stopsWhenOver && isOver())) {
    // A waiting event has to see every sample before the next tick starts.
    Tick stop = waiting_.empty() && !experiment_.description().settles ? target : tick_ + 1;
    if (nextEvent_ < events.size()) stop = std::min(stop, tickOf(events[nextEvent_]));
    const std::size_t rowsBefore = samples_.rowCount();
    try {
      simulation_->advance(stop - tick_, samples_);
    } catch (const RunError&) {
      // The tick that failed counts as elapsed, unless ticks are discrete steps, which fail without effect.
      tick_ += static_cast<Tick>(samples_.rowCount() - rowsBefore) + (clock().stepName.empty() ? 1 : 0);
      throw;
    }
    tick_ = stop;
    applyMetConditions();
    applyDueEvents();
  }
}

void Run::post(Event event) {
  event = experiment_.check(std::move(event));
  event.time = event.startsBetweenTicks ? time() + event.time : clock().timeAt(tick_ + tickOf(event));
  const Tick due = tickOf(event);
  std::vector<Event>& events = experiment_.scenario.events;
  const auto position =
      std::ranges::upper_bound(events, due, {}, [&](const Event& other) { return tickOf(other); });
  events.insert(position, std::move(event));
  applyDueEvents();
}

Series Run::takeSamples() {
  return std::exchange(samples_, Series(samples_.columnCount()));
}

void Run::notify(const std::string& notice) {
  // A run that meets the same trouble at ever new times must not fill the memory or the terminal.
  constexpr std::size_t mostWarnings = 100;
  const auto addOnce = [&](std::vector<std::string>& list) {
    if (list.size() > mostWarnings || std::ranges::count(list, notice) > 0) return;
    list.push_back(list.size() < mostWarnings ? notice : "There were more warnings, which are not listed.");
  };
  addOnce(untakenNotices_);
  addOnce(warnings_);
}

void Run::noteUnmetConditions() {
  for (const Waiting& entry : waiting_) {
    const Event& event = entry.event;
    if (!event.condition || experiment_.scenario.isBuiltIn(event.origin)) continue;
    notify(fmt::format("The event '{}' has not happened: {} did not {} through {:g} after {:g} {}.",
                       event.action, event.condition->column, event.condition->rising ? "rise" : "fall",
                       event.condition->level, event.time, clock().unit));
  }
}

const std::vector<std::string>& Run::warnings() {
  for (const std::string& notice : simulation_->takeNotices()) notify(notice);
  return warnings_;
}

std::vector<std::string> Run::takeNotices() {
  warnings();
  return std::exchange(untakenNotices_, {});
}

Run::Moment Run::save() {
  return {tick_, nextEvent_, waiting_, parameters_, simulation_->save()};
}

Run::Moment Run::saveForGoingBack() {
  return {tick_, nextEvent_, waiting_, parameters_, simulation_->saveForGoingBack()};
}

void Run::restore(const Moment& moment) {
  tick_ = moment.tick;
  nextEvent_ = moment.nextEvent;
  waiting_ = moment.waiting;
  parameters_ = moment.parameters;
  simulation_->update(parameters_);
  simulation_->restore(moment.state);
  takeSamples();
  applyDueEvents();
}

void Run::applyDueEvents() {
  const std::vector<Event>& events = experiment_.scenario.events;
  const std::vector<ColumnInfo>& columns = experiment_.description().columns;
  while (nextEvent_ < events.size() && tickOf(events[nextEvent_]) <= tick_) {
    const Event& event = events[nextEvent_++];
    if (event.side != Side::Both && event.side != experiment_.side) continue;
    if (event.condition) {
      const auto column = std::ranges::find(columns, event.condition->column, &ColumnInfo::key);
      waiting_.push_back({event, static_cast<std::size_t>(column - columns.begin()), std::nan("")});
    } else {
      apply(event);
    }
  }
}

void Run::applyMetConditions() {
  std::vector<Event> met;
  for (Waiting& entry : std::exchange(waiting_, {})) {
    const Condition condition = entry.event.condition.value_or(Condition());
    const double now = samples_.last(entry.column);
    const double before = std::exchange(entry.previous, now);
    const bool crossed = condition.rising ? before < condition.level && now >= condition.level
                                          : before > condition.level && now <= condition.level;
    if (crossed) {
      met.push_back(std::move(entry.event));
    } else {
      waiting_.push_back(std::move(entry));
    }
  }
  for (const Event& event : met) apply(event);
}

void Run::apply(const Event& event) {
  if (event.action == setAction) {
    for (const auto& [key, setting] : event.arguments) parameters_.set(key, setting);
    simulation_->update(parameters_);
  } else if (event.action == cancelAction) {
    waiting_.clear();
  } else {
    simulation_->apply(event);
  }
}

OutputData sceneOf(Run& run, std::size_t index) {
  return run.simulation().output(run.experiment().description().outputs.at(0), index);
}

FieldSample fieldOf(Run& run, std::size_t index) {
  return std::visit(
      [](const auto& data) -> FieldSample {
        if constexpr (requires { data.field; }) return data.field;
        throw std::logic_error("A simulation's first output must give a field.");
      },
      sceneOf(run, index));
}

Interior interiorOf(Run& run) {
  const std::vector<Interior> all = dataOf<InteriorOutput>(run);
  return all.empty() ? Interior() : all.front();
}

std::vector<Aid> aidsOf(Run& run, const std::set<std::string>& keys) {
  std::vector<Aid> aids;
  std::size_t index = 0;
  for (const AidOutput& spec : run.experiment().description().all<AidOutput>()) {
    OutputData output = keys.contains(spec.key) ? run.simulation().output(spec, index) : OutputData();
    if (auto* aid = std::get_if<Aid>(&output)) aids.push_back(std::move(*aid));
    ++index;
  }
  return aids;
}

std::vector<Plot> plotsOf(Run& run) {
  return dataOf<PlotOutput>(run, true);
}

std::vector<std::size_t> writtenColumnsOf(Run& run) {
  const std::vector<std::string> idle = run.simulation().idleColumns(Agenda(run.experiment()));
  const std::vector<ColumnInfo>& columns = run.experiment().description().columns;
  std::vector<std::size_t> written;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (std::ranges::count(idle, columns[column].key) == 0) written.push_back(column);
  }
  return written;
}

std::vector<DataTable> tablesOf(Run& run) {
  run.simulation().planResults(Agenda(run.experiment()));
  std::vector<DataTable> all;
  for (std::vector<DataTable>& tables : dataOf<TablesOutput>(run))
    std::ranges::move(tables, std::back_inserter(all));
  return all;
}

std::vector<Cubes> arraysOf(Run& run) {
  run.simulation().planResults(Agenda(run.experiment()));
  return dataOf<ArraysOutput>(run);
}

std::vector<MeshArrays> meshArraysOf(Run& run) {
  run.simulation().planResults(Agenda(run.experiment()));
  std::vector<MeshArrays> all;
  for (std::vector<MeshArrays>& files : dataOf<MeshArraysOutput>(run))
    std::ranges::move(files, std::back_inserter(all));
  return all;
}

Statistics summaryOf(Run& run) {
  run.simulation().planResults(Agenda(run.experiment()));
  Statistics statistics = run.simulation().statistics();
  for (const Results& results : dataOf<SummaryOutput>(run))
    std::ranges::copy(results, std::back_inserter(statistics.results));
  return statistics;
}

}  // namespace rotorlab
