#include "lib/page/cell_traits.h"

#include "core/cardiac/teaching/excitability.h"
#include "core/cardiac/tissue/time_step.h"

namespace rotorlab {

namespace {

/// The readiness is left out unless it is a function of `gate`.
Json traitsOf(const TissueRegion& region, const Parameters& parameters, Excitability& cells,
              std::size_t gate) {
  const bool hasGate = gate != 0 && cells.gate() == gate;
  return {{"stiffness", stiffnessOfRegion(region, parameters)},
          {"duration", cells.shape().duration},
          {"repolarised", cells.shape().repolarised()},
          {"threshold", cells.threshold()},
          {"endOfAbsolute", cells.endOfAbsolute()},
          {"endOfRelative", cells.endOfRelative()},
          {"wavelength", cells.wavelength() / std::sqrt(CablePlan::diffusion)},
          {"readyOffset", hasGate ? cells.readiness(0) : NAN},
          {"readySlope", hasGate ? cells.readiness(1) - cells.readiness(0) : NAN}};
}

}  // namespace

Json cellTraitsOf(const TissueRegion& region, const Parameters& parameters, const ValuesToTry& values) {
  const std::vector<double> constants = region.cells->constants(parameters);
  Excitability atStart(*region.cells, constants);
  const std::size_t gate = std::isnan(atStart.endOfAbsolute()) ? 0 : atStart.gate();
  const Json usual = traitsOf(region, parameters, atStart, gate);
  Json variations = Json::object();
  for (auto [key, own] : values) {
    own.insert(parameters.number(key));
    Json samples;
    bool matters = false;
    for (const double value : own) {
      Parameters changed = parameters;
      changed.set(key, {value});
      Excitability cells(*region.cells, region.cells->constants(changed));
      const bool differs = cells.constants() != constants;
      matters = matters || differs;
      samples.push_back({value, differs ? traitsOf(region, changed, cells, gate) : usual});
    }
    if (matters) variations[key] = samples;
  }
  return {{"gate", gate}, {"traits", usual}, {"variations", variations}};
}

}  // namespace rotorlab
