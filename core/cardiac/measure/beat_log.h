#pragma once

#include "core/simulation/snapshot.h"

#include <span>
#include <vector>

namespace rotorlab {

/// Every activation of every node, with its duration. A node's first activation is its beat 1.
class BeatLog {
 public:
  /// Beats of one node that are closer than this count as one, the later.
  static constexpr int millisecondsBetweenLooks = 10;

  /// Takes a Recorder's timings.
  void add(std::span<const float> activations, std::span<const float> durations);

  /// One row for each beat, and in it a value for each node; NaN where there is none.
  const std::vector<std::vector<float>>& activations() const { return activations_; }
  const std::vector<std::vector<float>>& durations() const { return durations_; }
  /// Of each node's last two beats that have ended, the duration of the even one minus that of the odd one.
  /// Its sign thus stays from beat to beat, and differs across a node of discordant alternans.
  std::vector<float> alternans(std::size_t nodes) const;

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot, std::size_t nodes);

 private:
  std::vector<std::vector<float>> activations_;
  std::vector<std::vector<float>> durations_;
  std::vector<std::uint32_t> counts_;
};

}  // namespace rotorlab
