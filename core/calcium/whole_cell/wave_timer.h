#pragma once

#include <span>

#include "core/simulation/snapshot.h"

namespace rotorlab {

/// The speed along x of the wave that was last started, from the time at which the mean calcium of each plane
/// of units peaks.
class WaveTimer {
 public:
  /// The planes from `first` to `last` were stimulated. Those on the longer side of them are timed.
  void start(int first, int last, int planeCount);
  void add(double time, std::span<const double> meansOfPlanes);

  /// In µm/s. It is NaN until the wave has passed five planes, and if there was no wave.
  double speed() const;

  /// Whether the wave has passed every plane. Nothing changes after that.
  bool isOver() const;
  /// Whether every plane has fired, but many out of turn: other waves have then arisen ahead of this one.
  bool wasDisturbed() const;
  /// Keeps the planes that the wave has passed, and times no more.
  void stop();

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  struct Plane {
    std::size_t index = 0;
    double lowest = HUGE_VAL;  ///< Before its peak.
    double peak = 0;
    double peakTime = 0;
    bool hasPassed = false;
  };

  std::vector<Plane> planes_;  ///< Nearest first.
};

}  // namespace rotorlab
