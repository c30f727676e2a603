#pragma once

#include <string>
#include <vector>

#include "core/simulation/experiment.h"

namespace rotorlab {

/// All that a scenario asks of one run: its parameters and its events, whether or not these ever come due. It
/// decides which files, columns and results the run writes. The experiment has to outlive it.
class Agenda {
 public:
  explicit Agenda(const Experiment& experiment);

  /// In the order in which they come due. One that waits for a condition may happen at any later time.
  const std::vector<const Event*>& events() const { return events_; }
  bool has(const std::string& action) const;
  /// The value of a parameter at the start, and then each value that an event gives it.
  std::vector<Value> valuesOf(const std::string& key) const;
  /// Whether a parameter is ever anything but "off".
  bool switchesOn(const std::string& key) const;

 private:
  const Parameters* atStart_;
  std::vector<const Event*> events_;
};

}  // namespace rotorlab
