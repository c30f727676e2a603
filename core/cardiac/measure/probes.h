#pragma once

#include "core/cardiac/measure/instrument.h"

namespace rotorlab {

/// Reads single nodes: the centre of the tissue, the user's probes, and in a solid box, of voxels or of
/// tetrahedra, the nine points of Niederer et al. 2011, whose first activations go into the summary.
class Probes final : public Instrument {
 public:
  Probes(MeasuredTissue& tissue, const Domain& domain, const Clock& clock);

  void add(Point place);
  /// The nodes that a solver has to sample: the centre, each probe, and then the benchmark's points.
  const std::vector<std::int32_t>& findSampledNodes();
  std::size_t centreNode() const { return static_cast<std::size_t>(sampled_[0]); }
  /// The first probe's node, or else the centre's.
  std::size_t mainNode() const { return static_cast<std::size_t>(sampled_[probes_[0] ? 1 : 0]); }

  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void erase(const Selection& selection);
  void forgetWaves() override { firstActivations_.assign(benchmarkNodes_.size(), NAN); }
  void drawInto(Overlay& overlay) const override;
  void addResults(Results& results) const override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

 private:
  /// The nearest node that has a cell. It tells the user if that is not plain tissue at the probe's place.
  std::int32_t findNodeOf(std::size_t probe, Point wanted);

  std::array<std::string, Sample::probeCount> remarks_;  ///< What was last said of each probe.
  std::array<std::optional<Point>, Sample::probeCount> probes_;
  std::vector<std::int32_t> sampled_;
  /// The corners, and then the eight nodes round the centre, which may coincide.
  std::vector<std::int32_t> benchmarkNodes_;
  std::vector<double> firstActivations_;
};

}  // namespace rotorlab
