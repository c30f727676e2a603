#include "core/cardiac/tissue/description.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/cardiac/anatomy/domain_fields.h"
#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/cell/known_currents.h"
#include "core/cardiac/measure/pseudo_ecg.h"
#include "core/cardiac/measure/rotors.h"
#include "core/cardiac/teaching/teaching_aids.h"
#include "core/cardiac/tissue/actions.h"
#include "core/cardiac/tissue/heart_setup.h"
#include "core/simulation/agenda.h"
#include "core/support/files.h"

namespace rotorlab {

namespace {

/// Widens the range to round numbers.
FieldInfo withRange(FieldInfo field, double lowest, double highest) {
  if (!(highest > lowest)) highest = lowest + std::max(std::abs(lowest), 1.0);
  const double unit = std::pow(10.0, std::floor(std::log10((highest - lowest) / 2))) / 2;
  field.minimum = std::floor(lowest / unit + 0.02) * unit;
  field.maximum = std::ceil(highest / unit - 0.02) * unit;
  return field;
}

std::vector<FieldInfo> fieldsOfStates(const CellModel& model, const Beat& beat) {
  std::vector<FieldInfo> fields;
  for (std::size_t index = 0; index < model.states.size(); ++index) {
    const CellVariable& state = model.states[index];
    double lowest = state.value;
    double highest = state.value;
    for (const std::vector<double>& sample : beat.states) {
      lowest = std::min(lowest, sample[index]);
      highest = std::max(highest, sample[index]);
    }
    if (index == 0) {
      fields.push_back(withRange({"Vm", "Membrane potential", "mV"}, model.potential.toMillivolts(lowest),
                                 std::max(0.0, model.potential.toMillivolts(highest))));
    } else {
      fields.push_back(withRange(
          {state.name, state.annotations.text("title", state.name), state.unit == "1" ? "" : state.unit},
          lowest, highest));
    }
  }
  return fields;
}

/// Scripts may count on the third column: it is the tips in a sheet, and the excited share in a solid. The
/// other of the two comes last. They may also count on the filaments following the third electrode, so the
/// further electrodes come after those.
template <typename Cell>
std::vector<Cell> inColumnOrder(std::vector<Cell> cells, const Domain& domain) {
  if (domain.dimensions() != 2) std::swap(cells[2], cells.back());
  const auto filaments = cells.end() - 3;
  std::rotate(filaments - (Sample::electrodeCount - 3), filaments, filaments + 2);
  return cells;
}

std::string probeKey(std::size_t index) {
  return fmt::format("Vm_probe{}_mV", index + 1);
}

std::string electrodeKey(std::size_t index) {
  return fmt::format("ecg{}_mV", index + 1);
}

/// The most things that the actions of type Place can have in place at one time.
template <typename Place>
std::size_t mostInPlace(const Agenda& agenda, const Domain& domain, tissue_action::Erase::What kind) {
  std::vector<Point> placed;
  std::size_t waiting = 0;  // These may come after any erasing.
  std::size_t most = 0;
  for (const Event* event : agenda.events()) {
    const auto* action = std::any_cast<tissue_action::Any>(&event->typed);
    if (const auto* place = std::get_if<Place>(action); place != nullptr && event->condition) {
      ++waiting;
    } else if (place != nullptr) {
      placed.push_back(place->place);
    }
    const auto* brush = std::get_if<tissue_action::Erase>(action);
    if (brush != nullptr && brush->removes(kind) && !event->condition)
      std::erase_if(placed, [&](Point point) { return brush->where.contains(domain, point); });
    most = std::max(most, placed.size() + waiting);
  }
  return most;
}

/// A few labels are told apart by colours, and many by a scale.
FieldInfo fieldOfFileLabels(const Domain& domain) {
  constexpr std::size_t mostCategories = 40;
  std::set<std::int32_t> labels;
  for (std::size_t site = 0; site < domain.labels.size(); ++site) {
    if (isLiving(domain.labels[site])) labels.insert(domain.fileLabels[site]);
  }
  FieldInfo info{"label", "File's label"};
  if (labels.size() > mostCategories) return withRange(info, *labels.begin(), *labels.rbegin());
  for (const std::int32_t label : labels) {
    info.categories.push_back(std::to_string(label));
    info.categoryNumbers.push_back(label);
  }
  info.maximum = std::max(1.0, static_cast<double>(labels.size()) - 1);
  return info;
}

FieldInfo fieldOfShape(const Domain& domain, const std::string& name) {
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  for (const float value : domain.fields.contains(name) || !domain.source
                               ? domain.fields.at(name)
                               : domain.source->arrays.at(name)->values) {
    if (!std::isfinite(value)) continue;
    lowest = std::min<double>(lowest, value);
    highest = std::max<double>(highest, value);
  }
  return withRange({"shape." + name, name}, std::isfinite(lowest) ? lowest : 0, highest);
}

/// A mesh is drawn in a box with so many layers to cut at.
OutputSpec sceneOfTissue(const Domain& domain, const std::vector<FieldInfo>& fields) {
  constexpr double layers = 400;
  if (!domain.mesh)
    return GridOutput{domain.grid, fields, domain.grid.isSolid(), domain.placement,
                      domain.isInsideSurface ? nullptr : domain.fileMesh};
  Grid box = gridRound(domain.bounds(), domain.bounds().longestSide() / layers);
  box.origin = domain.bounds().low;
  return MeshOutput{box, fields, domain.fileMesh};
}

std::vector<ColumnInfo> columnsOfTissue(const Domain& domain) {
  const std::string potential = "Vm (mV)";
  std::vector<ColumnInfo> columns = {{"time_ms", "Time"},
                                     {.key = "Vm_centre_mV",
                                      .label = "Cell at the centre",
                                      .chart = potential,
                                      .chartTitle = "Membrane potential (mV)",
                                      .chartRange = {{-100, 50}},
                                      .aid = tissue_aid::centre},
                                     {.key = "tips",
                                      .label = "Rotors",
                                      .chart = "Tips",
                                      .colour = neutralColour,
                                      .counts = true,
                                      .chartTitle = "Rotors"}};
  for (std::size_t i = 0; i < Sample::probeCount; ++i)
    columns.push_back({probeKey(i), fmt::format("Probe {}", i + 1), potential, static_cast<int>(i + 1)});
  for (std::size_t i = 0; i < Sample::electrodeCount; ++i) {
    columns.push_back({.key = electrodeKey(i),
                       .label = fmt::format("E{}", i + 1),
                       .chart = "ECG (mV)",
                       .colour = PseudoEcg::colourOf(i),
                       .isOptional = true});
  }
  columns.push_back({.key = "filaments",
                     .label = "Filaments",
                     .chart = "Filaments",
                     .colour = accentColour,
                     .counts = true,
                     .isOptional = true});
  columns.push_back({.key = "filament_length_mm",
                     .label = "Length",
                     .chart = "Length (mm)",
                     .colour = accentColour,
                     .isOptional = true});
  columns.push_back({"excited_percent", "Excited", "Excited (%)", neutralColour, true});
  columns = inColumnOrder(std::move(columns), domain);
  columns.back().chart.clear();  // A third chart would take room from the tissue.
  return columns;
}

void describeForNewcomers(Presentation& presentation, const TissueSetup& setup,
                          const Parameters& parameters) {
  presentation.about =
      "This is heart muscle. Dark cells are at rest, and bright ones are excited, which makes them contract.";
  presentation.controls = {"stimulate", "obstacle", "shock", tissue_aid::refractory};
  for (const char* drugClass : {"I", "III"}) {
    const std::string key = drugKeyOf(setup.mainCells().model(), drugClass);
    if (!parameters.contains(key)) continue;
    presentation.controls.push_back(key);
    presentation.comparison = {{key, {parameters.number(key) > 0.5 ? parameters.number(key) / 2 : 1.0}}};
  }
  if (!presentation.comparison.empty()) return;
  presentation.controls.emplace_back("tissue.diffusion");
  presentation.comparison = {{"tissue.diffusion", {parameters.number("tissue.diffusion") / 2}}};
}

}  // namespace

TissueFields fieldsOfTissue(const TissueSetup& setup, const Beat& beat) {
  const std::vector<FieldInfo> states = fieldsOfStates(setup.mainCells().model(), beat);
  TissueFields fields{.cellStates = {states.begin() + 1, states.end()}};
  const auto add = [&](FieldInfo info, field_source::Any source) {
    fields.infos.push_back(std::move(info));
    fields.sources.push_back(std::move(source));
  };
  const auto addMap = [&](TissueMaps::Map map) { add(TissueMaps::infoOf(map, *setup.domain), map); };
  add(states[0], field_source::Array{tissue_array::potential});
  fields.infos[0].noValue = "scar";
  addMap(TissueMaps::all[0]);
  for (std::size_t state = 1; state < states.size(); ++state)
    add(states[state], field_source::Array{tissue_array::ofCellState(state)});
  std::ranges::for_each(std::span(TissueMaps::all).subspan(1), addMap);
  add({.key = "region", .label = "Region"}, field_source::Regions());  // Its categories follow the paint.
  for (const std::shared_ptr<const SpatialFactor>& factor : setup.factors)
    add(withRange({"spatial." + factor->key, "Factor on " + factor->key}, factor->lowest, factor->highest),
        factor);
  const Domain& domain = *setup.domain;
  if (!domain.fileLabels.empty()) add(fieldOfFileLabels(domain), field_source::OfShape());
  for (const std::string& name :
       domain.source || domain.atria ? fieldNamesOf(domain) : std::vector<std::string>())
    add(fieldOfShape(domain, name), field_source::OfShape{name});
  return fields;
}

Description describeTissue(const TissueSetup& setup, const Clock& clock, const TissueFields& fields,
                           const BeatShape& beat, const Scenario& scenario, const Parameters& parameters) {
  const Annotations& notes = setup.mainCells().model().annotations;
  Description description{
      .clock = clock,
      .outputs = {sceneOfTissue(*setup.domain, fields.infos),
                  PlotOutput{.name = "Space-time",
                             .help = "The potential along the line.",
                             .form = PlotOutput::Form::Raster,
                             .isOptional = true},
                  PlotOutput{.name = "Phase plane",
                             .help = "One cell's course in the last second.",
                             .isOptional = true},
                  TablesOutput(), ArraysOutput(), ArraysOutput(), ArraysOutput(), MeshArraysOutput(),
                  SummaryOutput(), sourceOfCells(setup.mainCells().modelName(), scenario)},
      .columns = columnsOfTissue(*setup.domain),
      .presentation = {
          .equations =
              "∂V/∂t = ∇·(D ∇V) − I(V, y)\ndy/dt = f(V, y)\nV is the membrane potential and D the diffusion. "
              "The current I and the states y are those of the cell model.",
          .paper = notes.text("paper", notes.text("desc").substr(0, 400))}};
  if (setup.domain->dimensions() == 3) description.outputs.emplace_back(InteriorOutput{"Wave front"});
  describeActions(description, setup, beat, parameters);
  describeForNewcomers(description.presentation, setup, parameters);
  describeHeart(description, setup);
  std::ranges::copy(setup.recording.columns, std::back_inserter(description.columns));
  TeachingAids::describe(description, setup);
  return description;
}

std::vector<std::string> idleColumnsOfTissue(const TissueSetup& setup, const Agenda& agenda) {
  const Domain& domain = *setup.domain;
  namespace action = tissue_action;
  const std::size_t probes = mostInPlace<action::PlaceProbe>(agenda, domain, action::Erase::What::Probes);
  const std::size_t electrodes =
      mostInPlace<action::PlaceElectrode>(agenda, domain, action::Erase::What::Electrodes);
  std::vector<std::string> idle;
  idle.reserve(Sample::probeCount + Sample::electrodeCount);
  for (std::size_t i = probes; i < Sample::probeCount; ++i) idle.push_back(probeKey(i));
  for (std::size_t i = electrodes; i < Sample::electrodeCount; ++i) idle.push_back(electrodeKey(i));
  if (!hasTips(domain)) idle.emplace_back("tips");
  if (!agenda.switchesOn("measure.filaments")) idle.insert(idle.end(), {"filaments", "filament_length_mm"});
  if (agenda.switchesOn(CurrentMeter::key)) return idle;
  for (const ColumnInfo& current : CurrentMeter::columnsOf(setup.mainCells().model()))
    idle.push_back(current.key);
  return idle;
}

std::vector<double> seriesRowOf(double time, const Sample& sample, const Domain& domain) {
  std::vector<double> row = {time, sample.centre, sample.tips};
  std::ranges::copy(sample.probes, std::back_inserter(row));
  std::ranges::copy(sample.ecg, std::back_inserter(row));
  row.insert(row.end(), {sample.filaments, sample.filamentLength, sample.excitedPercent});
  row = inColumnOrder(std::move(row), domain);
  std::ranges::copy(sample.leads, std::back_inserter(row));
  std::ranges::copy(sample.ofArrays, std::back_inserter(row));
  std::ranges::copy(sample.currents, std::back_inserter(row));
  return row;
}

}  // namespace rotorlab
