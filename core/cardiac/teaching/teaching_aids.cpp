#include "core/cardiac/teaching/teaching_aids.h"

#include <fmt/core.h>
#include <algorithm>
#include <iterator>

namespace rotorlab {

void TeachingAids::describe(Description& description, const TissueSetup& setup) {
  const auto add = [&](AidOutput aid) { description.outputs.emplace_back(std::move(aid)); };
  add({tissue_aid::refractory, "Refractory tissue",
       "Dots the tissue in which no stimulus could start a wave."});
  if (!setup.domain->mesh && setup.domain->dimensions() == 2)
    add({tissue_aid::hint, "Where a click makes a spiral",
         "Rings the place on a wave's back where a stimulus would be blocked one way, and start reentry."});
  add({tissue_aid::replies, "What came of each click",
       "Says what each stimulus did, from the waves that left it.", true});
  add({tissue_aid::centre, "The cell at the centre", "Marks the cell at the centre, and draws its trace.",
       true});
  add({tissue_aid::threshold, "Threshold on the trace",
       "The lowest potential from which a cell on its own fires."});
  add({tissue_aid::stimuli, "Stimuli on the trace", "An arrow on the time axis for each stimulus."});
  add({tissue_aid::phases, "Phases 0 to 4 on the trace",
       "Names the phases of the first probe's last action potential."});
  add({tissue_aid::periods, "Refractory periods on the trace",
       "Shades the absolute and the relative refractory period."});
  std::ranges::copy(CurrentMeter::columnsOf(setup.mainCells().model()),
                    std::back_inserter(description.columns));
}

TeachingAids::TeachingAids(MeasuredTissue& tissue, const TissueSetup& setup, const Clock& clock,
                           const Probes& probes, const std::map<Label, std::vector<double>>& constants)
    : tissue_(&tissue),
      probes_(&probes),
      excitability_(setup, constants),
      replies_(tissue, *setup.domain, clock, excitability_),
      trace_(tissue, *setup.domain, clock),
      currents_(tissue, setup, clock, probes, constants) {}

/// Null if the trace is of a node without a cell.
Excitability* TeachingAids::cellsOfTrace() {
  const Label region = tissue_->coupling().regions()->cellAt(probes_->mainNode());
  return region == 0 ? nullptr : &excitability_.of(region);
}

Aid TeachingAids::hint(double diffusion) {
  // The two ends of a smaller wave would meet again before the tissue between them had recovered. The share
  // was found by trial.
  constexpr double shareOfWavelength = 0.32;
  const double wavelength =
      excitability_.of(label::tissue).wavelength() * std::sqrt(diffusion / CablePlan::diffusion);
  if (std::isnan(wavelength) || wavelength <= 0 || wavelength >= 1e4) return {};
  const std::optional<StimulusSpot> spot =
      placeForReentry(*tissue_, *refractoryMap(*tissue_, excitability_), shareOfWavelength * wavelength);
  if (!spot) return {};
  return {.role = Aid::Role::Offers,
          .markers = {{Marker::Shape::Target, spot->place, spot->radius, cueColour, "Click here for a spiral",
                       Marker::LabelPlace::Above}},
          .offer = Event{
              .action = "stimulate",
              .arguments = {{"x", {spot->place.x}}, {"y", {spot->place.y}}, {"radius", {spot->radius}}}}};
}

Aid TeachingAids::make(const std::string& key, const Situation& situation) {
  if (key == tissue_aid::refractory)
    return {.shade = refractoryMap(*tissue_, excitability_), .shadeLabel = "dotted: refractory"};
  if (key == tissue_aid::hint)
    return situation.hasRotor || replies_.readsArrays() ? Aid() : hint(situation.diffusion);
  if (key == tissue_aid::replies) return {.role = Aid::Role::Replies, .markers = replies_.markers()};
  Aid aid{.role = Aid::Role::Locates};
  // In a solid the centre is out of sight.
  if (const Domain& domain = tissue_->coupling().domain();
      key == tissue_aid::centre && !domain.grid.isSolid())
    aid.markers.push_back({Marker::Shape::Target, domain.positionOf(probes_->centreNode()), 0, 0, "Centre"});
  if (key == tissue_aid::stimuli) {
    for (const double time : situation.stimulusTimes) aid.notes.marks.push_back({time, 0, "Stimulus"});
  }
  if (key == tissue_aid::centre || key == tissue_aid::stimuli || cellsOfTrace() == nullptr) return aid;
  Excitability& cells = *cellsOfTrace();
  if (key == tissue_aid::threshold && !std::isnan(cells.threshold()))
    aid.notes.levels.push_back({cells.threshold(), fmt::format("Threshold, {:.0f} mV", cells.threshold())});
  if (key == tissue_aid::phases) aid.notes.labels = trace_.phases(cells.shape());
  if (key == tissue_aid::periods) aid.notes.periods = trace_.refractoryPeriods(cells);
  return aid;
}

}  // namespace rotorlab
