#pragma once

#include <map>
#include <optional>
#include "core/cardiac/stepping/tissue_setup.h"

namespace rotorlab {

/// When the cells of one region can be fired, as found by trying a cell and a short cable of them. It works
/// for any model. Each answer is worked out when it is first asked for.
class Excitability {
 public:
  /// `cells` must outlive it.
  Excitability(const CellType& cells, std::vector<double> constants);

  const std::vector<double>& constants() const { return constants_; }
  const BeatShape& shape() const { return sample_->shape; }

  /// The state that holds a second upstroke back most, such as the inactivation of the sodium channels. It is
  /// 0 if there is none.
  std::size_t gate();

  /// How ready a cell is with this value of gate(). It is below 0 while no stimulus can start a wave, and 1
  /// at rest.
  double readiness(double value);
  /// Below this readiness, a cell counts as relatively refractory.
  static constexpr double recovered = 0.9;

  /// When the two refractory periods end, in ms after 90 % repolarisation. NaN if no wave gets through at
  /// all.
  double endOfAbsolute() { return recovery().endOfAbsolute; }
  double endOfRelative() { return recovery().endOfRelative; }

  /// The length of the refractory tissue behind a front, in mm at a diffusion of CablePlan::diffusion. NaN if
  /// no wave gets through.
  double wavelength() { return recovery().speed * (shape().duration + endOfAbsolute()); }

  /// The lowest potential from which a resting cell fires, in mV. NaN if there is none.
  double threshold();
  /// The weakest stimulus of the usual length that fires a resting cell, in mV/ms. NaN if there is none.
  double thresholdStrength();

 private:
  struct Recovery {
    double level = NAN;   ///< Of the gate, when a wave can first be started.
    double rested = NAN;  ///< Its value long afterwards.
    double endOfAbsolute = NAN;
    double endOfRelative = NAN;
    double speed = NAN;  ///< Of a wave in rested cells, in mm/ms.
  };

  SingleCell cellAt(std::vector<double> state) const;
  bool fires(double jump, double strength) const;
  double arrivalAt(double share, const std::vector<double>& state) const;
  std::vector<std::vector<double>> statesAfterUpstroke() const;
  const Recovery& recovery();

  const CellType* cells_;
  std::vector<double> constants_;
  std::shared_ptr<const SampleBeat> sample_;
  CablePlan plan_;
  std::optional<std::size_t> gate_;
  std::optional<Recovery> recovery_;
  std::optional<double> threshold_;
  std::optional<double> thresholdStrength_;
};

/// The Excitability of each region of a running tissue, for the constants that it has now.
class RegionExcitability {
 public:
  /// Both must outlive it.
  RegionExcitability(const TissueSetup& setup, const std::map<Label, std::vector<double>>& constants)
      : setup_(&setup), constants_(&constants) {}

  Excitability& of(Label region);
  /// Whether the tissue's arrays of states are those of the region's model.
  bool hasStatesOf(Label region) const { return region != 0 && setup_->haveSameModel(region, label::tissue); }

 private:
  const TissueSetup* setup_;
  const std::map<Label, std::vector<double>>* constants_;
  std::map<Label, Excitability> known_;
};

}  // namespace rotorlab
