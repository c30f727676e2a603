#pragma once

#include <filesystem>
#include <string>

#include "lib/catalog/simulations.h"
#include "lib/experiment/session.h"
#include "lib/results/run_files.h"

namespace rotorlab::python {

/// A Session as a script drives it: it only goes forwards, keeps events that were posted for later, and knows
/// when its scenario no longer accounts for its state. Calls throw InputError or RunError.
class ScriptedRun {
 public:
  /// `device` is a request for chooseDevice().
  ScriptedRun(const Experiment& experiment, const std::string& device);

  Run& run() { return session_->run(); }
  Series samples() { return session_->original().samplesUpToNow(); }
  std::string deviceName() const { return session_->deviceName(); }
  bool isOver() const { return session_->isOver(); }

  /// Works for a fraction of a second, so that the caller can heed Ctrl-C. Returns whether it is done.
  bool advanceTowards(Tick target);
  /// Warns of what a run that ends now has left undone.
  void noteEnd();

  /// The event's time counts from now.
  void post(Event event);
  /// Throws unless replaceState() may be called.
  void requireWritable();
  /// Takes a moment from Run::save() whose numbers have been changed.
  void replaceState(const Run::Moment& moment);

  Json summary();
  /// Writes a scenario or a checkpoint, as the file's extension says.
  void save(const std::filesystem::path& file);
  /// Returns the names of the folder's files.
  std::vector<std::string> saveResults(const std::filesystem::path& path);

 private:
  void requireSound() const;
  bool hasWrittenState();
  Provenance provenance() const;

  std::unique_ptr<Session> session_;
  Tick stride_ = 1;
  std::string failure_;
};

}  // namespace rotorlab::python
