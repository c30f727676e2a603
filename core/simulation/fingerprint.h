#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/simulation/experiment.h"

namespace rotorlab {

/// Everything in an experiment that decides its run up to a tick: the parameters, the content of every file,
/// and the events so far. Titles, views, spellings and the places of files are left out. On one device, runs
/// with equal fingerprints are equal.
class Fingerprint {
 public:
  Fingerprint(const Experiment& experiment, Tick upTo)
      : Fingerprint(experiment, experiment.scenario.events, upTo) {}
  /// With these events in place of the experiment's own.
  Fingerprint(const Experiment& experiment, const std::vector<Event>& events, Tick upTo);

  /// That of a scenario which was saved with an earlier run, perhaps by an earlier version. It is read with
  /// the declarations of `present`, and a parameter that it lacks counts as left at its default.
  static Fingerprint ofSaved(const Scenario& saved, const Experiment& present, Tick upTo);

  std::string hex() const;

  /// What this run has and `other` has not, worded to follow "a run with". Empty if they are equal.
  std::optional<std::string> differenceFrom(const Fingerprint& other) const;

 private:
  struct Entry {
    std::string text;
    std::string content;  ///< The checksum of the file that the text names, if that is known.
    bool isChosen = false;
  };

  static Entry entryOf(const Value& value, const Scenario& scenario);
  void takeTextFiles(const Scenario& scenario);

  std::map<std::string, Entry> parameters_;
  std::map<std::string, std::string> textFiles_;  ///< Checksums by name. One file may include another.
  std::string events_;
};

}  // namespace rotorlab
