#include "core/cardiac/tissue/lone_cells.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rotorlab {

LoneCellSurvey::Levels LoneCellSurvey::levelsOf(const CellType& cells, const std::vector<double>& constants) {
  const std::shared_ptr<const SampleBeat> sample = cells.sampleBeat(constants);
  const Beat& beat = sample->beat;
  if (beat.states.empty()) return {};
  const auto inMillivolts = [&](double value) { return cells.model().potential.toMillivolts(value); };
  const auto back = std::min(beat.states.size() - 1, static_cast<std::size_t>(20 / beat.interval));
  const double last = inMillivolts(beat.states.back()[0]);
  const double earlier = inMillivolts(beat.states[beat.states.size() - 1 - back][0]);
  // The recording of a very long beat stops on its plateau, or on the way down.
  const bool isCutShort = last > -70 && (std::isnan(sample->shape.duration) || earlier - last > 1);
  // Raised potassium can hold a cell at -50 mV. One that settles higher has stuck on its plateau.
  const bool isStuck = last > -45;
  const double initial = inMillivolts(cells.model().states[0].value);
  if ((isCutShort || isStuck) && initial < sample->shape.rest - 1) return {initial, sample->shape.peak, true};
  return {sample->shape.rest, sample->shape.peak};
}

LoneCellSurvey::Region LoneCellSurvey::survey(const TissueRegion& region,
                                              const std::vector<double>& constants) {
  constexpr int intervals = 4;
  std::vector<double> middle = constants;
  for (const auto& [constant, factor] : region.varied)
    middle[constant] *= std::midpoint(factor->lowest, factor->highest);
  Region found{constants, levelsOf(*region.cells, middle)};
  for (const auto& [constant, factor] : region.varied) {
    std::vector<Levels>& along = found.along.emplace_back();
    std::vector<double> tried = middle;
    for (int step = 0; step <= intervals; ++step) {
      tried[constant] =
          constants[constant] * std::lerp(factor->lowest, factor->highest, 1.0 * step / intervals);
      along.push_back(2 * step == intervals ? found.middle : levelsOf(*region.cells, tried));
    }
  }
  return found;
}

double LoneCellSurvey::repolarisedAt(std::size_t node, const TissueRegion& region, const Region& found) {
  double level = found.middle.repolarised();
  for (std::size_t i = 0; i < found.along.size(); ++i) {
    const SpatialFactor& factor = *region.varied[i].factor;
    if (!(factor.highest > factor.lowest)) continue;
    const std::vector<Levels>& along = found.along[i];
    const double place =
        std::clamp((factor.values[node] - factor.lowest) / (factor.highest - factor.lowest), 0.0, 1.0) *
        static_cast<double>(along.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), along.size() - 2);
    level += std::lerp(along[below].repolarised(), along[below + 1].repolarised(),
                       place - static_cast<double>(below)) -
             found.middle.repolarised();
  }
  return std::round(10 * level) / 10;  // As measure.repolarised shows it.
}

LoneCells LoneCellSurvey::of(const TissueSetup& setup, const RegionMap& regions,
                             const std::map<Label, std::vector<double>>& constants) {
  LoneCells cells;
  const auto note = [&](const Levels& levels) {
    cells.highestRest = std::fmax(cells.highestRest, levels.rest);
    cells.lowestPeak = std::fmin(cells.lowestPeak, levels.peak);
    cells.restIsAssumed = cells.restIsAssumed || levels.restIsAssumed;
  };
  const auto levelAt = [&](std::size_t node, Label label) {
    return static_cast<float>(repolarisedAt(node, setup.regions.at(label), regions_.at(label)));
  };
  cells.repolarised = {NAN};
  bool isUniform = true;
  for (const auto& entry : regions.cellCounts()) {
    const Label label = entry.first;
    if (!regions_.contains(label) || regions_[label].constants != constants.at(label))
      regions_[label] = survey(setup.regions.at(label), constants.at(label));
    const Region& found = regions_[label];
    note(found.middle);
    for (const std::vector<Levels>& along : found.along) std::ranges::for_each(along, note);
    const float level = levelAt(0, label);
    if (label == regions.cellCounts().begin()->first) cells.repolarised = {level};
    isUniform = isUniform && found.along.empty() && level == cells.repolarised[0];
  }
  if (isUniform) return cells;
  cells.repolarised.assign(regions.domain().nodeCount(), NAN);
  for (std::size_t node = 0; node < cells.repolarised.size(); ++node) {
    if (regions.isTissue(node)) cells.repolarised[node] = levelAt(node, regions.cellAt(node));
  }
  return cells;
}

}  // namespace rotorlab
