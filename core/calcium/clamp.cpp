#include "core/calcium/clamp.h"

#include <algorithm>
#include <cmath>

namespace rotorlab {

namespace {

/// The L-type flux in a pulse, over that in a pulse to +10 mV: the open probability and the driving force of
/// Hinch et al. 2004. Their small current at -50 mV is subtracted, since the leak stands for it.
double voltageFactorOf(const Parameters& parameters) {
  const auto currentAt = [&](double voltage) {
    const double opening = std::exp((voltage + 2) / 7);
    const double u = voltage / 12.7104;
    const double q = u == 0 ? 1 : -u / std::expm1(-u);
    const double gradient =
        parameters.number("calcium.outside") * std::exp(-u) - parameters.number("calcium.rest");
    return opening / (3.35 * opening + 2.35) * q * gradient / (1 + 0.014046 * q);
  };
  if (parameters.text("lcc.follows_voltage") == "off") return 1;
  const double closed = currentAt(-50);
  return std::fmax(0, (currentAt(parameters.number("clamp.pulse")) - closed) / (currentAt(10) - closed));
}

}  // namespace

void Clamp::declare(ParameterReader& reader) {
  reader.beginGroup("Voltage clamp");
  reader.declare(
      withSlider({"lcc.amplitude", "Calcium entry (L-type)", "µM/ms", 0.2, 0, 100,
                  "The peak flux through the L-type channels in a pulse to +10 mV, per volume of cytosol."},
                 0, 1));
  reader.declare(
      withSlider({"clamp.duration", "Pulse length", "ms", 70.0, 0, 1e6, "At 0 there is no pulse."}, 0, 200));
  reader.declare(withSlider({"clamp.pulse", "Pulse voltage", "mV", 10.0, -150, 150,
                             "It drives the L-type channels, the exchanger and the leak."},
                            -80, 60));
  reader.declare(
      withSlider({"clamp.hold", "Holding voltage", "mV", -50.0, -150, 50, "Between pulses."}, -90, -30));
  ParameterSpec count =
      withSlider({"clamp.count", "Pulses", "", 1.0, 0, 1e9, "How many there are in the train."}, 0, 500);
  count.whole = true;
  reader.declare(count);
  reader.declare(withSlider(
      {"clamp.period", "Period", "ms", 500.0, 0.1, 1e6, "From one pulse of the train to the next."}, 100,
      1000));
  reader.declare({"clamp.start", "First pulse at", "ms", 0.0, 0, 1e9, "When the train begins."});
  reader.declare({"lcc.rise", "L-type rise time", "ms", 4.0, 0, 1000,
                  "The flux rises in a straight line for this long."});
  reader.declare({"lcc.decay", "L-type decay time", "ms", 56.0, 0.01, 1e6,
                  "The time constant with which it then falls."});
  reader.declare({"lcc.plateau", "L-type plateau", "", 0.17, 0, 1,
                  "The share of the peak that is left in a long pulse."});
  reader.declare({.key = "lcc.follows_voltage",
                  .label = "L-type follows the voltage",
                  .initial = "on",
                  .help = "If off, a pulse to any voltage gives the flux of one to +10 mV.",
                  .live = true,
                  .choices = {"on", "off"}});
}

Clamp::Clamp(const Parameters& parameters, double pressed)
    : hold_(parameters.number("clamp.hold")),
      pulse_(parameters.number("clamp.pulse")),
      start_(parameters.number("clamp.start")),
      duration_(parameters.number("clamp.duration")),
      period_(parameters.number("clamp.period")),
      count_(parameters.number("clamp.count")),
      pressed_(pressed),
      rise_(parameters.number("lcc.rise")),
      decay_(parameters.number("lcc.decay")),
      plateau_(parameters.number("lcc.plateau")),
      voltageFactor_(voltageFactorOf(parameters)) {}

/// The start times of the train's latest pulse, its next pulse, and the user's pulse. Minus infinity stands
/// for none.
std::array<double, 3> Clamp::beginningsNear(double time) const {
  const double latest = std::clamp(std::floor((time - start_) / period_), -1.0, count_ - 1);
  const auto beginningOf = [&](double pulse) {
    return pulse >= 0 && pulse < count_ ? start_ + pulse * period_ : -HUGE_VAL;
  };
  return {beginningOf(latest), beginningOf(latest + 1), pressed_};
}

std::optional<double> Clamp::sincePulseBegan(double time) const {
  double since = HUGE_VAL;
  for (const double beginning : beginningsNear(time)) {
    if (beginning <= time) since = std::min(since, time - beginning);
  }
  return since < duration_ ? std::optional(since) : std::nullopt;
}

double Clamp::channelFluxAt(double time) const {
  const std::optional<double> since = sincePulseBegan(time);
  if (!since) return 0;
  return voltageFactor_ *
         (*since < rise_ ? *since / rise_ : plateau_ + (1 - plateau_) * std::exp((rise_ - *since) / decay_));
}

double Clamp::nextEdge(double time) const {
  double next = HUGE_VAL;
  for (const double beginning : beginningsNear(time)) {
    for (const double edge : {beginning, beginning + duration_}) {
      if (edge > time) next = std::min(next, edge);
    }
  }
  return next;
}

}  // namespace rotorlab
