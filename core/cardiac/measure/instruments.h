#pragma once

#include "core/cardiac/measure/phase_plane.h"
#include "core/cardiac/measure/probes.h"
#include "core/cardiac/measure/pseudo_ecg.h"
#include "core/cardiac/measure/rotors.h"
#include "core/cardiac/measure/space_time.h"
#include "core/cardiac/measure/tissue_maps.h"

namespace rotorlab {

/// Everything that measures a running tissue.
struct Instruments {
  /// `states` are the cell's states after the potential.
  Instruments(MeasuredTissue& tissue, const Domain& domain, const Clock& clock, std::vector<FieldInfo> states,
              std::unique_ptr<Recorder> ownRecorder)
      : recorder(std::move(ownRecorder)),
        rotors(tissue, domain, clock),
        probes(tissue, domain, clock),
        maps(tissue, domain, clock, *recorder),
        ecg(tissue, domain, clock, *recorder),
        spaceTime(tissue, domain, clock),
        phasePlane(tissue, domain, clock, probes, std::move(states)) {}
  Instruments(const Instruments&) = delete;
  Instruments& operator=(const Instruments&) = delete;

  std::unique_ptr<Recorder> recorder;
  Rotors rotors;
  Probes probes;
  TissueMaps maps;
  PseudoEcg ecg;
  SpaceTime spaceTime;
  PhasePlane phasePlane;
  std::vector<Instrument*> all = {&rotors, &probes, &maps, &ecg, &spaceTime, &phasePlane};
};

}  // namespace rotorlab
