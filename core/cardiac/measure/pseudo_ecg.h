#pragma once

#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/measure/recorder.h"

namespace rotorlab {

/// What an electrode reads is the sum of these times the nodes' potentials.
std::vector<float> leadWeightsOf(const Coupling& coupling, Point electrode);
/// Whether it is at least a node spacing from every node, so that the grid resolves its signal.
bool isClearOfTissue(const Domain& domain, Point electrode);

/// Electrodes outside the tissue, in an unbounded uniform conductor. Each reads -1/(4 pi) times the integral
/// of (D grad V) . grad(1/r), over the D along the fibres. A sheet counts as 1 mm thick, and a cable as 1 mm
/// square.
class PseudoEcg final : public Instrument {
 public:
  static int colourOf(std::size_t electrode) { return 8 - static_cast<int>(electrode); }

  PseudoEcg(MeasuredTissue& tissue, const Domain& domain, const Clock& clock, Recorder& recorder)
      : Instrument(tissue, domain, clock), recorder_(&recorder) {}

  /// So far from a place of the tissue: above a sheet, or along the normal of a solid.
  void add(Point place, double distance);
  /// The integral's weights follow the tissue's conductivity.
  void noteNewCoupling() { leadsAreStale_ = true; }

  bool readsArrays() const override;
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void erase(const Selection& selection);
  void drawInto(Overlay& overlay) const override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

 private:
  struct Electrode {
    Point place;
    double distance = 0;  ///< 0 if it is not in use, and the least number above that for no distance.
    bool isInUse() const { return distance > 0; }
  };

  Point positionOf(const Electrode& electrode) const;
  void checkClearance(const Electrode& electrode) const;

  Recorder* recorder_;
  std::array<Electrode, Sample::electrodeCount> electrodes_;
  bool leadsAreStale_ = true;
};

}  // namespace rotorlab
