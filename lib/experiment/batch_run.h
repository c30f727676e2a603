#pragma once

#include "lib/catalog/simulations.h"

namespace rotorlab {

/// Comes before a notice of the copy in a comparison.
inline constexpr const char* inTheCopy = "In the copy: ";

/// Is told how a BatchRun is getting on. This base class ignores it all.
class RunObserver {
 public:
  virtual ~RunObserver() = default;
  /// A message for the user.
  virtual void notice(const std::string& /*text*/) {}
  /// Called about ten times a second.
  virtual void progress(const Run& /*run*/, Tick /*end*/) {}
};

/// A run that only goes forwards, with no user. It starts from the scenario's checkpoint if there is one, and
/// stops when interrupted() turns true.
class BatchRun {
 public:
  /// Throws InputError or RunError.
  BatchRun(Experiment experiment, const std::shared_ptr<Device>& device,
           std::shared_ptr<RunObserver> observer = std::make_shared<RunObserver>());

  Run& run() { return *run_; }
  /// The tick at which the scenario ends.
  Tick end() const { return end_; }

  /// The samples from the start of the run, or from the last call of takeSamples().
  const Series& samples() const { return samples_; }
  Series takeSamples();

  /// Throws RunError if the run fails or is interrupted.
  void advanceTo(Tick target);

  /// Passes the simulation's notices to the observer. advanceTo() does so as it goes.
  void tellNotices();

  /// Makes advanceTo() drop the samples, so that memory does not grow with the run.
  void dropSamples() { keepsSamples_ = false; }

 private:
  std::shared_ptr<RunObserver> observer_;
  std::unique_ptr<Run> run_;
  Series samples_;
  Tick end_;
  bool keepsSamples_ = true;
  Tick stride_ = 1;
};

}  // namespace rotorlab
