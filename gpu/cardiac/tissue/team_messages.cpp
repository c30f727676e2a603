#include "gpu/cardiac/tissue/team_messages.h"

namespace rotorlab {

void TeamMessage::putSettings(const TissueSettings& settings) {
  put(settings.step, settings.diffusion, settings.frontLevel, settings.lagWeight, settings.activationLevel,
      settings.needsActivations, settings.constants.size());
  for (const auto& [region, constants] : settings.constants) {
    put(region, settings.longSteps.at(region));
    putList(constants);
  }
}

TissueSettings TeamMessage::takeSettings() {
  TissueSettings settings;
  take(settings.step, settings.diffusion, settings.frontLevel, settings.lagWeight, settings.activationLevel,
       settings.needsActivations);
  for (auto regions = take<std::size_t>(); regions > 0; --regions) {
    const auto region = take<Label>();
    take(settings.longSteps[region]);
    settings.constants[region] = takeList<double>();
  }
  return settings;
}

void TeamMessage::putCoupling(const Coupling& coupling) {
  const RegionMap& regions = *coupling.regions();
  std::vector<std::int32_t> blocked;
  for (std::size_t node = 0; node < regions.codes().size(); ++node) {
    if ((regions.codes()[node] & node_code::blocked) != 0) blocked.push_back(static_cast<std::int32_t>(node));
  }
  putList(regions.labels());
  putList(blocked);
  const Coupling::Rules& rules = coupling.rules();
  putList(rules.conductivities);
  put(rules.anisotropy, rules.fibreAngle, rules.fastestRow, rules.ownAnisotropies.size());
  for (const auto& [region, anisotropy] : rules.ownAnisotropies) put(region, anisotropy);
}

Coupling TeamMessage::takeCoupling(const TissueSetup& setup) {
  auto regions = std::make_shared<RegionMap>(setup.domain, takeList<Label>());
  regions->block(takeList<std::int32_t>());
  Coupling::Rules rules{.conductivities = takeList<double>(),
                        .diffusionFactors = setup.diffusionFactors,
                        .angleFactors = setup.angleFactors};
  take(rules.anisotropy, rules.fibreAngle, rules.fastestRow);
  for (auto own = take<std::size_t>(); own > 0; --own) {
    const auto region = take<Label>();
    take(rules.ownAnisotropies[region]);
  }
  return {std::move(regions), std::move(rules)};
}

void TeamMessage::putInjections(std::span<const Injection> injections) {
  put(injections.size());
  for (const Injection& injection : injections) {
    putList(*injection.nodes);
    put(injection.amount, injection.ceiling);
  }
}

std::vector<Injection> TeamMessage::takeInjections() {
  std::vector<Injection> injections(take<std::size_t>());
  for (Injection& injection : injections) {
    injection.nodes = std::make_shared<std::vector<std::int32_t>>(takeList<std::int32_t>());
    take(injection.amount, injection.ceiling);
  }
  return injections;
}

void TeamMessage::putObservation(const Observation& seen) {
  for (std::size_t sample = 0; sample < seen.potentials.size(); ++sample)
    put(seen.potentials[sample], seen.activations[sample]);
  put(seen.excitedNodes, seen.updates, seen.tooManyTips, seen.blownUp.has_value(), seen.blownUp.value_or(0),
      seen.tips.size());
  for (const Tip& tip : seen.tips) put(tip.x, tip.y, tip.z, tip.sense, tip.angle);
}

void TeamMessage::addObservationTo(Observation& seen, const std::function<bool(std::size_t)>& isItsSample) {
  for (std::size_t sample = 0; sample < seen.potentials.size(); ++sample) {
    const auto potential = take<double>();
    const auto activation = take<double>();
    if (!isItsSample(sample)) continue;
    seen.potentials[sample] = potential;
    seen.activations[sample] = activation;
  }
  seen.excitedNodes += take<std::size_t>();
  seen.updates += take<double>();
  seen.tooManyTips = take<bool>() || seen.tooManyTips;
  const bool blewUp = take<bool>();
  if (const auto node = take<std::size_t>(); blewUp && !seen.blownUp) seen.blownUp = node;
  for (auto tips = take<std::size_t>(); tips > 0; --tips) {
    Tip& tip = seen.tips.emplace_back();
    take(tip.x, tip.y, tip.z, tip.sense, tip.angle);
  }
}

}  // namespace rotorlab
