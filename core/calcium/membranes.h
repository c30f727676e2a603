#pragma once

#include "core/calcium/discretisation.h"

namespace rotorlab {

/// The flux into the cytosol through one membrane at one moment, in µM·µm/ms, as a function of the free
/// calcium c beside it: inflow - loss c - pump c / (K + c) - leak ln(c / rest).
struct FluxLaw {
  double inflow = 0;
  double loss = 0;
  double pump = 0;
  double leak = 0;
};

struct Drive {
  FluxLaw tubule;
  FluxLaw outer;
};

/// Into the cytosol, so that the pump's is negative.
struct PathFluxes {
  double channels = 0;
  double exchanger = 0;
  double pump = 0;
  double leak = 0;
};

/// The least calcium that enters the logarithm of the leak.
inline constexpr double leastCalcium = 1e-6;

/// L-type channels, exchanger, pump and leak (Hinch et al. 2004) on the tubule and the outer membrane.
class Membranes {
 public:
  static void declare(ParameterReader& reader);

  Membranes() = default;
  Membranes(const Parameters& parameters, const Discretisation& nodes);

  /// `channelFlux` is a share of the amplitude.
  Drive driveAt(double voltage, double channelFlux) const;

  /// The volume means, in µM/ms, given the free calcium of the nodes that have membrane.
  PathFluxes meanFluxes(const Discretisation& nodes, std::span<const std::int32_t> onMembrane,
                        std::span<const double> calcium, double voltage, double channelFlux) const;

  /// The fastest rate, in 1/ms, at which the membrane fluxes change a node's calcium.
  double stiffness(const Discretisation& nodes, double voltage) const;

  /// Whether the exchanger brings in more at rest than the pump removes, so that the leak runs outwards.
  bool leakIsReversed() const { return tubule_.leak < 0 || outer_.leak < 0; }

 private:
  /// The exchanger's rate per volume is `in - out * c`.
  struct Exchange {
    double in = 0;
    double out = 0;
  };

  Exchange exchangeAt(double voltage) const;
  double leakDrive(double voltage) const { return reversal_ - voltage; }

  /// Factors that convert each pathway's rate per volume into its flux through one membrane.
  PathFluxes tubule_;
  PathFluxes outer_;
  double volume_ = 0;
  double thermalVoltage_ = 0;
  double rest_ = 0;
  double reversal_ = 0;
  double pumpAffinity_ = 0;
  double eta_ = 0;
  double saturation_ = 0;
  Exchange exchange_;  ///< Without the factors that depend on voltage.
};

}  // namespace rotorlab
