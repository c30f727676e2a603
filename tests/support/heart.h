#pragma once

#include "core/cardiac/ecg/ecg_reading.h"
#include "tests/support/tissue.h"

namespace rotorlab {

/// The twelve leads of a run from its start, one sample a ms.
class RecordedEcg {
 public:
  RecordedEcg(const Experiment& experiment, double until);

  /// Of the stretch between two times. Its beats' times count from the first.
  EcgReading reading(double from = 0, double until = HUGE_VAL) const;
  /// A lead or another column between two times, less its value at the first.
  std::vector<double> wave(const std::string& lead, double from, double until) const;
  std::vector<double> qrs(const std::string& lead, const EcgReading::Beat& beat) const {
    return wave(lead, beat.onset, beat.end);
  }
  /// The largest deflection of the T wave, with its sign.
  double tWave(const std::string& lead, const EcgReading::Beat& beat) const;
  /// When a probe's potential rises through -40 mV.
  std::vector<double> firings(int probe) const;

  std::string warnings;

 private:
  Table table_;
};

/// The differences of neighbours.
std::vector<double> intervalsOf(const std::vector<double>& times);
std::vector<double> onsetsOf(const EcgReading& reading);

}  // namespace rotorlab
