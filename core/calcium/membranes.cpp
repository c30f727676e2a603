#include "core/calcium/membranes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rotorlab {

void Membranes::declare(ParameterReader& reader) {
  const auto density = [](const std::string& key, const std::string& label) {
    return withSlider(
        {key + ".tubule_density", label + " in the tubule", "×", 1.0, 0, 1e6,
         "Its density in the tubule over that in the outer membrane. The total stays the same."},
        0, 10);
  };
  reader.beginGroup("Membrane");
  reader.declare(density("lcc", "L-type"));
  reader.declare(withSlider({"ncx.na_in", "Sodium inside", "mM", 10.0, 0, 200,
                             "More of it turns the exchanger towards bringing calcium in."},
                            0, 20));
  reader.declare(withSlider(
      {"ncx.rate", "Exchanger rate", "µM/ms", 38.5, 0, 10'000, "Of the sodium-calcium exchanger."}, 0, 200));
  reader.declare(density("ncx", "Exchanger"));
  reader.declare(withSlider(
      {"pump.rate", "Pump rate", "µM/ms", 0.0035, 0, 100, "Of the membrane's calcium pump, at saturation."},
      0, 0.05));
  reader.declare(density("pump", "Pump"));
  reader.declare(withSlider({"leak.scale", "Leak", "×", 1.0, 0, 1000,
                             "At 1 the leak of each membrane just balances its exchanger and pump at rest."},
                            0, 3));
  reader.declare({"pump.k", "Pump half saturation", "µM", 0.5, 0.001, 1000,
                  "The free calcium at which it runs at half its rate."});
  reader.declare(
      {"calcium.outside", "Calcium outside", "µM", 1000.0, 1, 100'000,
       "It drives the exchanger and the leak. It does not scale the L-type flux, which lcc.amplitude sets."});
  reader.declare(
      {"ncx.na_out", "Sodium outside", "mM", 140.0, 0, 1000, "It drives calcium out through the exchanger."});
  reader.declare(
      {"ncx.k_na", "Exchanger K, sodium", "mM", 87.5, 0.1, 1000, "Its half saturation by sodium outside."});
  reader.declare({"ncx.k_ca", "Exchanger K, calcium", "µM", 1380.0, 0, 100'000,
                  "Its half saturation by calcium outside."});
  reader.declare({"ncx.eta", "Exchanger eta", "", 0.35, 0, 1,
                  "The place of its energy barrier in the membrane's field."});
  reader.declare(
      {"ncx.k_sat", "Exchanger saturation", "", 0.1, 0, 10, "How it saturates at very negative voltages."});
  reader.declare({"clamp.temperature", "Temperature", "K", 295.0, 250, 350, "It enters only through RT/F."});
}

Membranes::Membranes(const Parameters& parameters, const Discretisation& nodes)
    : volume_(std::reduce(nodes.volumes.begin(), nodes.volumes.end())),
      thermalVoltage_(8314.5 * parameters.number("clamp.temperature") / 96487),
      rest_(parameters.number("calcium.rest")),
      reversal_(thermalVoltage_ / 2 * std::log(parameters.number("calcium.outside") / rest_)),
      pumpAffinity_(parameters.number("pump.k")),
      eta_(parameters.number("ncx.eta")),
      saturation_(parameters.number("ncx.k_sat")) {
  const auto cubed = [&](const char* key) { return std::pow(parameters.number(key), 3); };
  const double outside = parameters.number("calcium.outside");
  const double affinities =
      (cubed("ncx.na_out") + cubed("ncx.k_na")) * (outside + parameters.number("ncx.k_ca"));
  exchange_ = {cubed("ncx.na_in") * outside / affinities, cubed("ncx.na_out") / affinities};

  const double tubuleArea = std::reduce(nodes.tubuleAreas.begin(), nodes.tubuleAreas.end());
  const double outerArea = std::reduce(nodes.outerAreas.begin(), nodes.outerAreas.end());
  const auto shareOut = [&](double PathFluxes::* path, const std::string& key, const char* rate) {
    const double density = parameters.number(key + ".tubule_density");
    const double area = density * tubuleArea + outerArea;
    outer_.*path = area > 0 ? parameters.number(key + rate) * volume_ / area : 0;
    tubule_.*path = density * outer_.*path;
  };
  shareOut(&PathFluxes::channels, "lcc", ".amplitude");
  shareOut(&PathFluxes::exchanger, "ncx", ".rate");
  shareOut(&PathFluxes::pump, "pump", ".rate");

  const double hold = parameters.number("clamp.hold");
  const Exchange held = exchangeAt(hold);
  const double drive = leakDrive(hold);
  for (PathFluxes* side : {&tubule_, &outer_}) {
    const double loss =
        side->pump * rest_ / (pumpAffinity_ + rest_) - side->exchanger * (held.in - held.out * rest_);
    side->leak = drive == 0 ? 0 : parameters.number("leak.scale") * loss / drive;
  }
}

Membranes::Exchange Membranes::exchangeAt(double voltage) const {
  const double inward = std::exp(eta_ * voltage / thermalVoltage_);
  const double outward = std::exp((eta_ - 1) * voltage / thermalVoltage_);
  const double saturation = 1 + saturation_ * outward;
  return {exchange_.in * inward / saturation, exchange_.out * outward / saturation};
}

Drive Membranes::driveAt(double voltage, double channelFlux) const {
  const Exchange exchange = exchangeAt(voltage);
  const auto lawOf = [&](const PathFluxes& side) {
    return FluxLaw{
        side.channels * channelFlux + side.exchanger * exchange.in + side.leak * leakDrive(voltage),
        side.exchanger * exchange.out, side.pump, side.leak * thermalVoltage_ / 2};
  };
  return {lawOf(tubule_), lawOf(outer_)};
}

PathFluxes Membranes::meanFluxes(const Discretisation& nodes, std::span<const std::int32_t> onMembrane,
                                 std::span<const double> calcium, double voltage, double channelFlux) const {
  const Exchange exchange = exchangeAt(voltage);
  PathFluxes sum;
  for (std::size_t i = 0; i < onMembrane.size(); ++i) {
    const auto node = static_cast<std::size_t>(onMembrane[i]);
    const auto add = [&](double PathFluxes::* path, double rate) {
      sum.*path +=
          rate * (tubule_.*path * nodes.tubuleAreas[node] + outer_.*path * nodes.outerAreas[node]) / volume_;
    };
    const double c = calcium[i];
    add(&PathFluxes::channels, channelFlux);
    add(&PathFluxes::exchanger, exchange.in - exchange.out * c);
    add(&PathFluxes::pump, -c / (pumpAffinity_ + c));
    add(&PathFluxes::leak,
        leakDrive(voltage) - thermalVoltage_ / 2 * std::log(std::max(c, leastCalcium) / rest_));
  }
  return sum;
}

double Membranes::stiffness(const Discretisation& nodes, double voltage) const {
  const Drive drive = driveAt(voltage, 0);
  const auto slopeOf = [&](const FluxLaw& law) {
    return law.loss + law.pump / pumpAffinity_ + std::max(law.leak, 0.0) / rest_;
  };
  double fastest = 0;
  for (std::size_t node = 0; node < nodes.volumes.size(); ++node) {
    if (!nodes.hasMembrane(node)) continue;
    fastest = std::max(fastest, (slopeOf(drive.tubule) * nodes.tubuleAreas[node] +
                                 slopeOf(drive.outer) * nodes.outerAreas[node]) /
                                    nodes.volumes[node]);
  }
  return fastest;
}

}  // namespace rotorlab
