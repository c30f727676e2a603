#pragma once

#include <map>

#include "app/cli/bench/cases.h"
#include "core/simulation/experiment.h"
#include "gpu/runtime/devices.h"
#include "lib/results/json.h"

namespace rotorlab {

/// Times cases on one device, beside its copy rate and the host solver.
class Timings {
 public:
  /// If it `comparesSteps`, an adaptive case is also run with fixed steps, for their time and its error.
  Timings(std::shared_ptr<Device> device, bool comparesSteps);

  /// In bytes a second; 0 for the host solver.
  double copyRate() const { return copyRate_; }
  Json of(const BenchCase& which);

 private:
  Json besideFixedSteps(const Experiment& adaptive, double from) const;

  std::shared_ptr<Device> device_;
  bool comparesSteps_;
  double copyRate_ = 0;
  std::map<std::string, std::pair<double, double>> hostRates_;  ///< Serial and threaded, by case.
};

void printTimingHeader();
void printTiming(const Json& row);

}  // namespace rotorlab
