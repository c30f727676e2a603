#pragma once

#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/stepping/tissue_setup.h"
#include "core/cardiac/tissue/actions.h"

namespace rotorlab {

/// Says when and why the spiral that a sheet starts with has died, if its cell model is imported or has
/// advice for that case. It says nothing once the user has changed the tissue, since the spiral's end may
/// then be what was wanted.
class SpiralWatch final : public Instrument {
 public:
  SpiralWatch(MeasuredTissue& tissue, const TissueSetup& setup, const Clock& clock)
      : Instrument(tissue, *setup.domain, clock), setup_(&setup) {}

  void update(const Parameters& parameters) override;
  void noteAction(const tissue_action::Any& action);
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

 private:
  std::string noticeOfDeath(double excitedPercent) const;

  const TissueSetup* setup_;
  std::optional<Parameters> parameters_;
  bool isWatching_ = false;
  double lastSeen_ = 0;  ///< When there was last a tip, in ms.
  Point lastPlace_;      ///< In mm from the first node.
};

}  // namespace rotorlab
