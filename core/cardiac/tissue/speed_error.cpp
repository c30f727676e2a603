#include "core/cardiac/tissue/speed_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/cardiac/tissue/regions.h"
#include "core/cardiac/tissue/time_step.h"
#include "core/support/memo.h"

namespace rotorlab {
namespace {

/// The largest number not above `value` among 1, 1.25, 2, 2.5, 4, 5, 6.25 and 8 times a power of ten.
double roundValueUpTo(double value) {
  const double power = std::pow(10.0, std::floor(std::log10(value) + 1e-9));
  for (const double digits : {8.0, 6.25, 5.0, 4.0, 2.5, 2.0, 1.25}) {
    if (digits * power <= value * (1 + 1e-9)) return digits * power;
  }
  return power;
}

/// The same, among those that divide a millisecond.
double roundStepUpTo(double longest) {
  double step = roundValueUpTo(longest);
  while (std::abs(std::remainder(1 / step, 1)) > 1e-4) step = roundValueUpTo(0.9 * step);
  return step;
}

/// A step that is stable at a finer spacing. The rates of diffusion and of the cells add up, and only the
/// first grows.
double stableStepAt(double spacing, const TissueSetup& setup, Parameters parameters) {
  const double present = 1 / stableStep(setup, parameters);
  parameters.set("tissue.diffusion", {0.0});
  // Both steps are rounded down, and the second is at most 1 ms, so the cells' rate is taken low.
  const double ofCells = std::max(0.0, 0.9 / stableStep(setup, parameters) - 1);
  return 0.9 / (ofCells + (present - ofCells) * std::pow(setup.domain->grid.spacing / spacing, 2));
}

/// A factor may fall to nothing in a small part, so the value that a tenth of the nodes lie below stands for
/// it.
double lowValueOf(std::vector<double> factors) {
  std::erase_if(factors, [](double factor) { return !(factor > 0); });
  if (factors.empty()) return 0;
  const auto tenth = factors.begin() + std::ssize(factors) / 10;
  std::ranges::nth_element(factors, tenth);
  return *tenth;
}

}  // namespace

void SpeedError::declare(ParameterReader& reader) {
  reader.declare({.key = acceptedErrorKey,
                  .label = "Accepted error",
                  .unit = "%",
                  .initial = 10.0,
                  .minimum = 0,
                  .maximum = 100,
                  .help = "Rotorlab warns if the grid and the step slow the waves by more than this.",
                  .onlyAdvises = true});
}

SpeedError::SpeedError(const TissueSetup& setup) : setup_(&setup) {
  for (const auto& factor : setup.factors) {
    if (factor->key == "tissue.diffusion") spatialFactor_ = lowValueOf(factor->values);
  }
}

void SpeedError::samplePlaneWaves(Label region, const Parameters& parameters, const Coupling& coupling) {
  const CellType& cells = *setup_->regions.at(region).cells;
  if (!planeWaves_.contains(region) || planeWaves_.at(region).constants() != cells.constants(parameters))
    planeWaves_.insert_or_assign(region, PlaneWaves(coupling, region, cells, parameters));
}

std::vector<SpeedError::Wave> SpeedError::wavesToWatch(const Parameters& parameters,
                                                       const Coupling& coupling) {
  const double along = parameters.number("tissue.diffusion") * spatialFactor_;
  const std::vector<double> conductivities = conductivitiesOf(*setup_, parameters);
  std::vector<Wave> waves;
  std::optional<Wave> narrowest;
  double leastSquaredWidth = HUGE_VAL;
  for (const auto& entry : coupling.regions()->cellCounts()) {
    if (hasStatedSpeeds(parameters, *setup_, entry.first)) continue;
    if (setup_->domain->mesh) samplePlaneWaves(entry.first, parameters, coupling);
    const bool hasAcross =
        setup_->domain->mesh ? planeWaves_.at(entry.first).hasAcross() : !setup_->domain->grid.isCable();
    const double anisotropy = hasAcross ? anisotropyOf(*setup_, entry.first, parameters) : 1;
    const Wave wave{entry.first, along / anisotropy * conductivities.at(entry.first), anisotropy};
    if (!(wave.diffusion > 0)) continue;
    const CellType& cells = *setup_->regions.at(wave.region).cells;
    const double squaredWidth =
        wave.diffusion * cells.sampleBeat(cells.constants(parameters))->shape.riseTime();
    if (wave.region == label::tissue) waves.push_back(wave);
    if (!(squaredWidth < leastSquaredWidth)) continue;
    leastSquaredWidth = squaredWidth;
    narrowest = wave;
  }
  if (narrowest && narrowest->region != label::tissue) waves.push_back(*narrowest);
  return waves;
}

double SpeedError::errorOf(const Wave& wave, const Parameters& parameters, double spacing, double step) {
  if (setup_->domain->mesh) {
    PlaneWaves& waves = planeWaves_.at(wave.region);
    const double exact = waves.trueSpeed(wave.diffusion);
    const double speed = waves.speed(wave.anisotropy > 1 ? PlaneWaves::Way::Across : PlaneWaves::Way::Along,
                                     {wave.diffusion * wave.anisotropy, wave.diffusion}, step,
                                     spacing / setup_->domain->grid.spacing, isAtStart_);
    return exact > 0 ? 1 - speed / exact : NAN;
  }
  const CellType& cells = *setup_->regions.at(wave.region).cells;
  const std::vector<double> constants = cells.constants(parameters);
  if (!speeds_.contains(wave.region) || speeds_.at(wave.region).constants() != constants)
    speeds_.insert_or_assign(wave.region, WaveSpeed(cells, constants));
  const double scaled = spacing * std::sqrt(CablePlan::diffusion / wave.diffusion);
  const auto compute = [&]() -> std::vector<double> {
    WaveSpeed& speed = speeds_.at(wave.region);
    return {speed.at(0, 0) > 0 ? 1 - speed.at(scaled, step) / speed.at(0, 0) : NAN};
  };
  // The values that a slider passes through would only litter the disk.
  if (!isAtStart_) return compute().at(0);
  return remembered(
             fmt::format("speed error {} {} {} {} {}", cells.model().fingerprint(constants),
                         parameters.text("solver.scheme"), cells.suggested("sheet_dt", 0), scaled, step),
             compute)
      .at(0);
}

std::string SpeedError::cureOnMesh(const Wave& wave, const Parameters& parameters, double step) {
  const std::string stating =
      "tissue.speed and tissue.speed_across give the speeds that you state on any mesh.";
  for (int more = 1; more <= 3; ++more) {
    const double spacing = setup_->domain->grid.spacing / std::pow(2.0, more);
    const double shorter = roundStepUpTo(std::min(step, stableStepAt(spacing, *setup_, parameters)));
    const double error = 100 * std::abs(errorOf(wave, parameters, spacing, shorter));
    if (error < std::clamp(parameters.number(acceptedErrorKey), 2.0, 10.0)) {
      return fmt::format(" With tissue.refine = {:g} and solver.dt = {:.3g}, the error is about {:.0f} %. {}",
                         parameters.number("tissue.refine") + more, shorter, error, stating);
    }
  }
  return " Raise tissue.refine, and lower solver.dt. " + stating;
}

std::string SpeedError::cureOf(const Wave& wave, const Parameters& parameters, double step) {
  if (setup_->domain->mesh) return cureOnMesh(wave, parameters, step);
  constexpr int mostTrials = 40;
  const double aim = 0.008 * std::clamp(parameters.number(acceptedErrorKey), 2.0, 10.0);
  double spacing = setup_->domain->grid.spacing;
  for (int trial = 0; trial < mostTrials; ++trial) {
    const double error = errorOf(wave, parameters, spacing, step);
    if (std::abs(error) < aim) {
      const bool keepsGrid = spacing == setup_->domain->grid.spacing;
      return fmt::format(" With {}solver.dt = {:.3g}, the error is about {:.0f} %.",
                         keepsGrid ? "" : fmt::format("tissue.dx = {:.3g} and ", spacing), step,
                         100 * std::abs(error));
    }
    // A shorter step is the cheaper cure, so it is taken while it does a fair part of the good.
    if (error < 1 && std::abs(error - errorOf(wave, parameters, spacing, 0)) > 0.4 * std::abs(error)) {
      step = roundStepUpTo(0.7 * step);
    } else {
      spacing = roundValueUpTo((error > 0.4 ? 0.55 : 0.85) * spacing);
      step = roundStepUpTo(std::min(step, stableStepAt(spacing, *setup_, parameters)));
    }
  }
  return " Lower tissue.dx and solver.dt.";
}

std::string SpeedError::warningOf(const Wave& wave, const Parameters& parameters, double step) {
  const double spacing = setup_->domain->grid.spacing;
  const std::string grid = setup_->domain->mesh ? fmt::format("mesh, with edges of {:.2g} mm,", spacing)
                                                : fmt::format("grid of {:g} mm", spacing);
  std::string where = wave.anisotropy > 1 ? " across the fibres" : "";
  if (wave.region != label::tissue)
    where += fmt::format(" in the region '{}'", setup_->regions.at(wave.region).name);
  if (spatialFactor_ != 1) where += " where diffusion is low";
  if (hasStatedSpeeds(parameters, *setup_, label::tissue)) {
    return fmt::format(
        "The tissue's speeds are met, but beside them, waves{} are about {:.0f} % too {}, because the {} is "
        "coarse. State that "
        "region's speed too, with {}speed.",
        where, 100 * std::abs(wave.error), wave.error > 0 ? "slow" : "fast", grid,
        setup_->regions.at(wave.region).cells->prefix());
  }
  if (wave.error >= 1) {
    return fmt::format("The {} is too coarse to carry a wave{}: it blocks where a fine one would not.{}",
                       grid, where, cureOf(wave, parameters, step));
  }
  const double ofGrid = errorOf(wave, parameters, spacing, 0);
  return fmt::format(
      "Waves{} are about {:.0f} % too {}: the coarse {} costs {:.0f} % of their speed, "
      "and the time step of {:.3g} ms costs {:.0f} %.{}",
      where, 100 * std::abs(wave.error), wave.error > 0 ? "slow" : "fast", grid, 100 * ofGrid, step,
      std::round(100 * wave.error) - std::round(100 * ofGrid), cureOf(wave, parameters, step));
}

std::optional<std::string> SpeedError::estimate(const Parameters& parameters, const Coupling& coupling,
                                                double step) {
  constexpr double worthTellingAgain = 0.05;
  const double spacing = setup_->domain->grid.spacing;
  const bool isStated = hasStatedSpeeds(parameters, *setup_, label::tissue);
  Wave worst{.error = isStated ? 0.0 : std::nan("")};
  for (Wave wave : wavesToWatch(parameters, coupling)) {
    wave.error = errorOf(wave, parameters, spacing, step);
    if (isStated) {
      // The region inherits a diffusion that already makes up for the tissue's error.
      if (setup_->domain->mesh) samplePlaneWaves(label::tissue, parameters, coupling);
      const double anisotropy = wave.anisotropy > 1 ? parameters.number("tissue.anisotropy") : 1;
      const Wave ofTissue{label::tissue, parameters.number("tissue.diffusion") / anisotropy, anisotropy};
      wave.error = 1 - (1 - wave.error) / (1 - errorOf(ofTissue, parameters, spacing, step));
    }
    if (std::isnan(worst.error) || std::abs(wave.error) > std::abs(worst.error)) worst = wave;
  }
  const double size = std::abs(worst.error);
  if (std::isnan(worst_) || size > std::abs(worst_)) worst_ = worst.error;
  std::optional<std::string> warning;
  if (!(100 * size > parameters.number(acceptedErrorKey))) {
    told_ = 0;
  } else if (told_ == 0 || size > told_ + worthTellingAgain) {
    told_ = size;
    warning = warningOf(worst, parameters, step);
  }
  isAtStart_ = false;
  return warning;
}

void SpeedError::save(Snapshot& snapshot) const {
  snapshot.put("speed_error", std::vector{worst_, told_}, {.columns = {"largest", "last_told"}});
}

void SpeedError::restore(const Snapshot& snapshot) {
  if (!snapshot.contains("speed_error")) return;
  worst_ = snapshot.get<double>("speed_error").at(0);
  told_ = snapshot.get<double>("speed_error").at(1);
}

}  // namespace rotorlab
