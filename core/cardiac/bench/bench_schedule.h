#pragma once

#include "core/cardiac/bench/bench_problem.h"
#include "core/cardiac/cell/adaptive_cell.h"

namespace rotorlab {

/// What is done to a single cell at each time: its pacing or its clamp, and the pulses of events. No time is
/// rounded.
class BenchSchedule {
 public:
  struct Stretch {
    AdaptiveCell::Drive drive;
    bool beginsBeat = false;  ///< A stimulus begins just then.
  };

  explicit BenchSchedule(const Parameters& parameters);

  /// A new cycle length counts from the last cycle's start.
  void update(const Parameters& parameters, double now);
  void add(const bench_action::Stimulate& stimulus, double start);
  /// Returns whether any stimulus had that name.
  bool stop(const std::string& protocol);
  void forgetBefore(double time);

  /// From a time up to the next change.
  Stretch from(double time) const;

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  struct Pulse {
    double start = 0;
    double duration = 0;
    double period = 0;  ///< 0 unless it repeats for ever.
    double strength = 0;
    double ceiling = 0;
    std::uint32_t protocol = 0;  ///< A checksum of its name.

    /// The last start that is not after `time`, or else the first.
    double startBy(double time) const;
  };

  static auto pulseTable();

  Pulse cycle_;
  std::string mode_;
  double holding_ = 0;
  double step_ = 0;
  std::vector<Pulse> pulses_;
};

}  // namespace rotorlab
