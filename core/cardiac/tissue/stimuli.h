#pragma once

#include <map>
#include <utility>

#include "core/cardiac/stepping/tissue_solver.h"
#include "core/cardiac/tissue/actions.h"

namespace rotorlab {

/// The stimuli and pacemakers in a tissue. They are timed in steps: a step that a pulse covers in part gets
/// that part of the charge, so no start, duration or period is rounded.
class Stimuli {
 public:
  /// Steps in a row that all get the same currents.
  struct StepBatch {
    int steps = 0;
    std::vector<Injection> injections;
  };

  /// Each pulse of a protocol that ends becomes a stimulus of its own.
  void add(tissue_action::Stimulate action, double start);
  /// Returns whether any stimulus had that name.
  bool stop(const std::string& protocol, double time);
  void clear();
  /// Stops the pacemakers and trains whose centres are in the selection.
  void erase(const Domain& domain, const Selection& selection, double time);
  /// Call it after painting: it drops the stimuli's lists of nodes.
  void forgetNodes();

  /// Divides so many steps from `time` on into batches.
  std::vector<StepBatch> batchesFrom(double time, double step, int steps, const RegionMap& regions);

  /// On stimuli that do not act as they were asked to. Each is returned once.
  std::vector<std::string> takeNotices() { return std::exchange(notices_, {}); }

  /// Replaces with NaN the times of the nodes that fired under a stimulus, or soon after one.
  void hideStimulated(std::vector<float>& activations, const Domain& domain) const;

  /// When pulses began, in no particular order.
  std::vector<double> startsBetween(double from, double to) const;
  void drawInto(Overlay& overlay, const Domain& domain, double time) const;

  void save(Snapshot& snapshot, const Domain& domain) const;
  void restore(const Snapshot& snapshot, const Domain& domain);

 private:
  struct Stimulus {
    tissue_action::Stimulate action;
    double start = 0;
    NodeList nodes;             ///< Null until it is needed.
    double stopped = HUGE_VAL;  ///< When it was erased.
    bool isChecked = false;

    /// For how long the current has been on, in all, by this time.
    double onTimeBy(double time) const;
    bool isOverAt(double time) const;
  };

  void check(const Stimulus& stimulus, const Domain& domain);
  /// Says so only the first few times for each fault, since a drag of the mouse is many stimuli.
  void notify(const std::string& fault, const std::string& notice);
  /// Moves the stimuli that are over to past_.
  void retire(double time);

  std::vector<Stimulus> stimuli_;
  std::vector<Stimulus> past_;  ///< The latest of those that are over.
  std::map<std::string, int> faultCounts_;
  std::vector<std::string> notices_;
};

}  // namespace rotorlab
