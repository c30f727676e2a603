#pragma once

#include <array>
#include <optional>

#include "core/simulation/parameter.h"

namespace rotorlab {

/// The voltage clamp and the L-type flux that each of its pulses prescribes.
class Clamp {
 public:
  static void declare(ParameterReader& reader);

  Clamp() = default;
  /// `pressed` is the time at which the user last started an extra pulse.
  Clamp(const Parameters& parameters, double pressed);

  double voltageAt(double time) const { return sincePulseBegan(time) ? pulse_ : hold_; }

  /// The L-type flux, as a share of its amplitude.
  double channelFluxAt(double time) const;

  /// The first beginning or end of a pulse after a time; infinity if there is none.
  double nextEdge(double time) const;

 private:
  std::array<double, 3> beginningsNear(double time) const;
  std::optional<double> sincePulseBegan(double time) const;

  double hold_ = 0;
  double pulse_ = 0;
  double start_ = 0;
  double duration_ = 0;
  double period_ = 1;
  double count_ = 0;
  double pressed_ = 0;
  double rise_ = 0;
  double decay_ = 1;
  double plateau_ = 0;
  double voltageFactor_ = 1;
};

}  // namespace rotorlab
