#include "core/cardiac/tissue/stated_conduction.h"

#include <fmt/core.h>

#include "core/support/text.h"

namespace rotorlab {
namespace {

using Way = PlaneWaves::Way;

std::string prefixOfRegion(const TissueSetup& setup, Label region) {
  return region == label::tissue ? "tissue." : setup.regions.at(region).cells->prefix();
}

/// The three keys that may say how a region conducts one way: the solver's own, the speed and the
/// conductivity.
std::array<std::string, 3> keysOf(const std::string& prefix, Way way) {
  if (way == Way::Across) return {prefix + "anisotropy", prefix + "speed_across", prefix + "sigma_across"};
  return {prefix + (prefix == "tissue." ? "diffusion" : "conductivity"), prefix + "speed", prefix + "sigma"};
}

/// The conductivity if it is stated, and otherwise the speed.
std::string statedKeyOf(const Parameters& parameters, const std::array<std::string, 3>& keys) {
  return keys[parameters.number(keys[2]) > 0 ? 2 : 1];
}

void refuseRivals(const ParameterReader& reader, const std::array<std::string, 3>& keys) {
  std::vector<std::string> given;
  for (const std::string& key : keys) {
    if (reader.declared().isChosen(key) && (key == keys[0] || reader.declared().number(key) > 0))
      given.push_back(key);
  }
  if (given.size() > 1)
    throw InputError(reader.originOf(given[1]),
                     fmt::format("{} and {} are two ways to say the same. Keep one.", given[0], given[1]));
}

/// The diffusion at which `speedAt` is the wanted speed, by secants on a logarithmic scale. Empty if there is
/// none.
std::optional<double> diffusionFor(double wanted, double guess,
                                   const std::function<double(double)>& speedAt) {
  constexpr int mostTrials = 16;
  double power = 1.5;
  std::pair<double, double> best(HUGE_VAL, guess);
  std::pair<double, double> before(0, 0);
  for (int trial = 0; trial < mostTrials && best.first > 0.002; ++trial) {
    const double speed = speedAt(guess);
    best = std::min(best, {std::abs(speed / wanted - 1), guess});
    if (speed > 0 && before.second > 0 && speed != before.second)
      power = std::clamp(std::log(guess / before.first) / std::log(speed / before.second), 0.2, 2.2);
    if (speed > 0) {
      before = {guess, speed};
      guess *= std::clamp(std::pow(wanted / speed, power), 0.3, 3.0);
    } else {
      guess = best.first < 1 ? std::sqrt(guess * best.second) : 2 * guess;
    }
  }
  return best.first < 0.02 ? std::optional(best.second) : std::nullopt;
}

void setDerived(ParameterReader& reader, const std::string& key, double value, const std::string& cause) {
  const ParameterSpec& spec = reader.declared().spec(key);
  value = parseNumber(fmt::format("{:.4g}", value)).value_or(NAN);
  if (std::isnan(value) || value < spec.minimum || value > spec.maximum) {
    throw InputError(reader.originOf(cause),
                     fmt::format("{} = {:g} needs {} = {:.3g}, which takes {}.", cause,
                                 reader.declared().number(cause), key, value, describeRange(spec)));
  }
  reader.redefault(key, value);
}

}  // namespace

void declareStatedConduction(ParameterReader& reader, const std::string& prefix) {
  reader.declare({prefix + "speed", "Speed along", "m/s", 0.0, 0, 10,
                  "Of a plane wave along the fibres, in resting cells. Diffusion is tuned to give it on this "
                  "grid or mesh. 0 states none."});
  reader.declare({prefix + "speed_across", "Speed across", "m/s", 0.0, 0, 10,
                  "The same across the fibres. It decides the anisotropy."});
  reader.declare({prefix + "sigma", "Conductivity along", "S/m", 0.0, 0, 100,
                  "The monodomain conductivity along the fibres, in place of the diffusion. 0 states none."});
  reader.declare({prefix + "sigma_across", "Conductivity across", "S/m", 0.0, 0, 100,
                  "The same across the fibres. It decides the anisotropy."});
  if (prefix != "tissue.") return;
  reader.declare(
      {"tissue.surface_to_volume", "Surface to volume", "1/mm", 140.0, 1, 10'000,
       "Of the cells. Diffusion is a stated conductivity divided by this and by the capacitance."});
  reader.declare({"tissue.capacitance", "Capacitance", "µF/cm²", 1.0, 0.01, 100,
                  "Of the membrane. It only converts stated conductivities."});
}

PlaneWaves& StatedConduction::wavesOf(Label region, const Parameters& parameters) {
  if (!coupling_) coupling_ = couple_();
  return waves_.try_emplace(region, *coupling_, region, *setup_->regions.at(region).cells, parameters)
      .first->second;
}

void StatedConduction::meet(ParameterReader& reader, double step) {
  notices_.clear();
  if (usualRatio_ == 0) usualRatio_ = reader.declared().number("tissue.anisotropy");
  for (const auto& entry : setup_->regions) meetInRegion(reader, entry.first, step);
}

void StatedConduction::meetInRegion(ParameterReader& reader, Label region, double step) {
  const Parameters& given = reader.declared();
  const std::string prefix = prefixOfRegion(*setup_, region);
  const std::array along = keysOf(prefix, Way::Along);
  const std::array across = keysOf(prefix, Way::Across);
  refuseRivals(reader, along);
  refuseRivals(reader, across);
  const bool statesAlong = given.number(statedKeyOf(given, along)) > 0;
  const bool statesAcross = given.number(statedKeyOf(given, across)) > 0;
  if (!statesAlong && !statesAcross) return;

  const double speedAcross = speedAcrossOf(given, region);
  if (given.number(along[1]) > 0 && speedAcross > given.number(along[1]))
    throw InputError(reader.originOf(across[1]),
                     fmt::format("{} is above {}. Waves are fastest along the fibres.", across[1], along[1]));
  const double unit = region == label::tissue ? 1 : given.number("tissue.diffusion");
  const PlaneWaves::Diffusion diffusion = diffusionOf(reader, region, given.number(along[0]) * unit, step);
  if (statesAlong) setDerived(reader, along[0], diffusion.along / unit, statedKeyOf(given, along));
  if (!given.isChosen(across[0]) && (speedAcross > 0 || statesAcross))
    setDerived(reader, across[0], diffusion.along / diffusion.across,
               statedKeyOf(given, statesAcross ? across : along));
}

PlaneWaves::Diffusion StatedConduction::diffusionOf(const ParameterReader& reader, Label region, double along,
                                                    double step) {
  using Diffusion = PlaneWaves::Diffusion;
  const Parameters& given = reader.declared();
  const std::string prefix = prefixOfRegion(*setup_, region);
  // 1 S/m is 1 mS/mm, and 1 µF/cm² is 0.01 µF/mm².
  const double perSigma =
      100 / (given.number("tissue.surface_to_volume") * given.number("tissue.capacitance"));
  if (given.number(prefix + "sigma") > 0) along = given.number(prefix + "sigma") * perSigma;
  const double fixedAcross = given.number(prefix + "sigma_across") * perSigma;
  const double speed = given.number(prefix + "speed");
  const double speedAcross = speedAcrossOf(given, region);
  const bool tunesAcross = speedAcross > 0 && speedAcross != speed && wavesOf(region, given).hasAcross();
  double ratio = speedAcross > 0 && speedAcross == speed ? 1 : given.number(prefix + "anisotropy");
  const auto withAlong = [&](double own) {
    return Diffusion{own, fixedAcross > 0 ? fixedAcross : own / ratio};
  };
  const auto withAcross = [&](double own) { return Diffusion{along, own}; };

  // Each way feels a little of the other's diffusion, so they are tuned in turn.
  const int rounds = speed > 0 && tunesAcross ? 3 : 1;
  for (int round = 0; round < rounds; ++round) {
    if (speed > 0) along = tuned(reader, region, {Way::Along, speed, step}, along, withAlong);
    if (!tunesAcross) continue;
    ratio = along / tuned(reader, region, {Way::Across, speedAcross, step}, along / ratio, withAcross);
    // On a coarse grid, nearly equal speeds may need a trace more diffusion across.
    if (ratio > 0.9) ratio = std::max(ratio, 1.0);
  }
  const Diffusion diffusion = withAlong(along);
  if (tunesAcross) {
    noteSlant(region, given, diffusion, step);
    noteWidening(region, given, speedAcross, diffusion.across);
  } else if (speed > 0) {
    noteWidening(region, given, speed, diffusion.along);
  }
  return diffusion;
}

double StatedConduction::tuned(const ParameterReader& reader, Label region, WantedWave wave, double guess,
                               const std::function<PlaneWaves::Diffusion(double)>& diffusionWith) {
  PlaneWaves& waves = wavesOf(region, reader.declared());
  const std::optional<double> found = diffusionFor(wave.speed, guess, [&](double trial) {
    return waves.speed(wave.way, diffusionWith(trial), wave.step);
  });
  if (found) return *found;
  throw InputError(
      reader.originOf(keysOf(prefixOfRegion(*setup_, region), wave.way)[1]),
      fmt::format(
          "no diffusion gives waves of {:g} m/s {} the fibres with these cells. Either they carry no wave, "
          "or it is too slow for a spacing of {:.3g} mm. Lower tissue.dx, or state a higher speed.",
          wave.speed, wave.way == Way::Along ? "along" : "across", setup_->domain->grid.spacing));
}

void StatedConduction::noteSlant(Label region, const Parameters& parameters, PlaneWaves::Diffusion diffusion,
                                 double step) {
  const auto [lower, higher] = wavesOf(region, parameters).speedsAcross(diffusion, step);
  if (higher < 1.1 * lower) return;
  notices_.push_back(
      fmt::format("The speed across the fibres in '{}' is met only in the mean: it is {:.2f} to {:.2f} m/s, "
                  "by the direction, because the "
                  "fibres lie at a slant to a spacing of {:.3g} mm. A lower tissue.dx narrows that.",
                  setup_->regions.at(region).name, lower, higher, setup_->domain->grid.spacing));
}

void StatedConduction::noteWidening(Label region, const Parameters& parameters, double speed,
                                    double diffusion) {
  const double widening = wavesOf(region, parameters).trueSpeed(diffusion) / speed;
  if (widening < 2) return;
  notices_.push_back(fmt::format(
      "The speed of {:.3g} m/s in '{}' is met, but on a spacing of {:.3g} mm it takes {:.2g} times the true "
      "diffusion. Fronts are "
      "too wide, and block and spirals depend on the grid. Lower tissue.dx.",
      speed, setup_->regions.at(region).name, setup_->domain->grid.spacing, widening * widening));
}

/// The speed across the fibres that the user means, or 0. Unless they have said anything about it, it keeps
/// the tissue's proportion, which is the one that the usual anisotropy would give on a fine grid.
double StatedConduction::speedAcrossOf(const Parameters& parameters, Label region) const {
  const std::string prefix = prefixOfRegion(*setup_, region);
  const auto [ratio, speed, sigma] = keysOf(prefix, Way::Across);
  if (parameters.number(speed) > 0 || parameters.isChosen(ratio) || parameters.number(sigma) > 0)
    return parameters.number(speed);
  const double along = parameters.number(prefix + "speed");
  const double ofTissue = parameters.number("tissue.speed");
  if (region != label::tissue && ofTissue > 0)
    return along / ofTissue * speedAcrossOf(parameters, label::tissue);
  return along / std::sqrt(region == label::tissue ? usualRatio_ : parameters.number("tissue.anisotropy"));
}

bool hasStatedSpeeds(const Parameters& parameters, const TissueSetup& setup, Label region) {
  const std::string prefix = prefixOfRegion(setup, region);
  const auto isChosen = [&](const std::string& key) { return parameters.isChosen(key); };
  const std::array along = keysOf(prefix, Way::Along);
  const std::array across = keysOf(prefix, Way::Across);
  if (parameters.number(along[1]) == 0 || isChosen(along[0]) || parameters.number(across[2]) > 0)
    return false;
  return !isChosen(across[0]) || parameters.number(across[0]) == 1;
}

bool stateTheSame(const std::string& first, const std::string& second) {
  const std::string prefix = first.substr(0, first.rfind('.') + 1);
  return first != second && std::ranges::any_of(std::array{Way::Along, Way::Across}, [&](Way way) {
           const std::array keys = keysOf(prefix, way);
           return std::ranges::count(keys, first) > 0 && std::ranges::count(keys, second) > 0;
         });
}

}  // namespace rotorlab
