#include "core/cardiac/tissue/spiral_watch.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/cardiac/tissue/regions.h"

namespace rotorlab {
namespace {

constexpr const char* savedWatch = "spiral_watch";
constexpr const char* adviceNote = "spiral_advice";

/// Sliders that only measure, or that change the step, leave the waves as they were.
bool haveSameWaves(const TissueSetup& setup, const Parameters& before, const Parameters& after) {
  const auto hasSameCells = [&](const auto& entry) {
    return entry.second.cells->constants(before) == entry.second.cells->constants(after);
  };
  const auto isSame = [&](const char* key) {
    return !before.contains(key) || before.value(key) == after.value(key);
  };
  return std::ranges::all_of(setup.regions, hasSameCells) &&
         conductivitiesOf(setup, before) == conductivitiesOf(setup, after) &&
         std::ranges::all_of(
             std::array{"tissue.diffusion", "tissue.anisotropy", "tissue.fibre_angle", "tips.level"}, isSame);
}

}  // namespace

void SpiralWatch::update(const Parameters& parameters) {
  if (!parameters_) {
    const CellModel& model = setup_->mainCells().model();
    const bool isImported = !model.decays.empty();
    isWatching_ = (isImported || !model.annotations.text(adviceNote).empty()) &&
                  parameters.text("tissue.start") == "spiral" && !domain().mesh && domain().dimensions() == 2;
    parameters_ = parameters;
  }
  isWatching_ = isWatching_ && haveSameWaves(*setup_, *parameters_, parameters);
}

void SpiralWatch::noteAction(const tissue_action::Any& action) {
  const bool onlyMeasures = std::holds_alternative<tissue_action::PlaceProbe>(action) ||
                            std::holds_alternative<tissue_action::PlaceElectrode>(action) ||
                            std::holds_alternative<tissue_action::DrawLine>(action);
  isWatching_ = isWatching_ && onlyMeasures;
}

void SpiralWatch::record(Tick tick, const Observation& observation, Sample& sample) {
  // In ms. A beat has ended by then. A wave that circles a scar has no tip either, but leaves cells at rest.
  constexpr double longestWithoutTip = 1000;
  if (!isWatching_) return;
  const double now = clock().timeAt(tick);
  if (observation.tooManyTips || !observation.tips.empty()) {
    // Dying waves shed brief tips, which say nothing of where the rotor went.
    if (sample.tips == 0 || observation.tips.empty()) return;
    const Tip tip =
        std::ranges::min(observation.tips, {}, [](const Tip& one) { return std::pair(one.y, one.x); });
    lastSeen_ = now;
    lastPlace_ = {tip.x * grid().spacing, tip.y * grid().spacing};
  } else if (observation.excitedNodes == 0 ||
             (now - lastSeen_ > longestWithoutTip && sample.excitedPercent > 99)) {
    isWatching_ = false;
    tissue().notify(noticeOfDeath(sample.excitedPercent));
  }
}

std::string SpiralWatch::noticeOfDeath(double excitedPercent) const {
  const std::string when = fmt::format("The spiral died at {:g} ms", lastSeen_);
  if (excitedPercent > 99) {
    return when +
           ": the whole sheet is excited and does not return to rest. 'rotorlab cell' shows whether one "
           "cell does.";
  }
  if (!parameters_) return when + ".";
  const Parameters& parameters = *parameters_;
  const TravellingBeat wave = setup_->mainCells().travellingBeat(parameters);
  const double width = (grid().nx - 1) * grid().spacing;
  const double height = (grid().ny - 1) * grid().spacing;
  const double toEdge = std::min({lastPlace_.x, width - lastPlace_.x, lastPlace_.y, height - lastPlace_.y});
  const double side = std::min(grid().nx, grid().ny) * grid().spacing;
  const std::string cause = toEdge < std::max(0.05 * side, 3 * grid().spacing)
                                ? "its tip left the sheet"
                                : "its front met tissue that could not carry it";
  std::string notice = fmt::format(
      "{}: {} near ({:.0f}, {:.0f}) mm. The waves are {:.0f} mm long, in a sheet of {:.0f} mm. Try "
      "tissue.width and tissue.height of {:.0f}",
      when, cause, grid().origin.x + lastPlace_.x, grid().origin.y + lastPlace_.y, wave.length(), side,
      10 * std::ceil(std::max(1.5 * side, 2 * wave.length()) / 10));
  if (lastSeen_ < 2 * wave.length() / wave.speed) {
    notice += fmt::format(
        ". Since it hardly turned, its front may be too weak for this grid: try a tissue.dx of {:.2g} mm, or "
        "a "
        "tissue.diastole of {:.0f} ms",
        grid().spacing / 2, 1.5 * parameters.number("tissue.diastole"));
  }
  const std::string advice = setup_->mainCells().model().annotations.text(adviceNote);
  return notice + (advice.empty() ? "." : ". " + advice);
}

void SpiralWatch::save(Snapshot& snapshot) const {
  if (!isWatching_) return;
  snapshot.put(savedWatch, std::vector<double>{lastSeen_, lastPlace_.x, lastPlace_.y},
               {.columns = {"last_seen_ms", "x_mm", "y_mm"}});
}

void SpiralWatch::restore(const Snapshot& snapshot) {
  isWatching_ = snapshot.contains(savedWatch);
  if (!isWatching_) return;
  const std::vector<double> saved = snapshot.get<double>(savedWatch);
  lastSeen_ = saved.at(0);
  lastPlace_ = {saved.at(1), saved.at(2)};
}

}  // namespace rotorlab
