#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/cardiac/sheet_solver.h"

namespace rotorlab {

/// A current into a region from one tick until another, once or again and again.
struct Stimulus {
  Region region;
  double radius = 0;    ///< mm, for drawing; 0 if it is not drawn.
  double strength = 0;  ///< mV/ms
  double ceiling = 0;   ///< mV
  Tick start = 0;
  Tick length = 0;
  Tick period = 0;  ///< 0 unless it is a pacemaker.

  /// From an event that has a strength.
  static Stimulus of(const Event& event, const Grid& grid, const Clock& clock, Tick now);

  bool isOn(Tick tick) const { return (period > 0 ? (tick - start) % period : tick - start) < length; }
};

/// The stimuli, pacemakers and probes in a tissue.
class Electrodes {
 public:
  static constexpr std::size_t probeCount = SheetSolver::sampleCount - 1;
  using Probes = std::array<std::optional<NodeIndex>, probeCount>;

  void add(const Stimulus& stimulus) { stimuli_.push_back(stimulus); }
  void stopStimuli() { stimuli_.clear(); }

  /// The stimuli that are on during the tick. Those that are over are forgotten.
  std::vector<Stimulus> activeAt(Tick tick);

  /// Adds a notice if all probes are in use.
  void addProbe(NodeIndex node, std::vector<std::string>& notices);
  const Probes& probes() const { return probes_; }

  /// Removes the pacemakers and probes whose centres are in the region.
  void erase(const Region& region);

  void drawInto(Overlay& overlay, const Grid& grid, const Clock& clock, Tick tick) const;
  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  std::vector<Stimulus> stimuli_;
  Probes probes_;
};

}  // namespace rotorlab
