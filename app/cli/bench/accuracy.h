#pragma once

#include "lib/catalog/simulations.h"
#include "lib/results/json.h"

namespace rotorlab {

/// A run that is compared with a reference run as both advance. Its error is the RRMS of Wülfers et al. 2015.
class CandidateRun {
 public:
  CandidateRun(Scenario scenario, const std::string& precision, const std::shared_ptr<Device>& device);

  Run& run() { return *run_; }
  void compareAt(Tick tick, std::span<const float> reference);

  /// In per cent, over the comparisons up to a time.
  double errorUntil(double time) const;
  Json row();

 private:
  struct Sums {
    double time = 0;
    double squaredError = 0;
    double squaredReference = 0;
  };

  std::string device_;
  std::unique_ptr<Run> run_;
  std::vector<Sums> sums_;
};

/// The device, method and results of a run.
Json rowOf(const std::string& device, Run& run);

/// Runs the reference and the candidates to the end of the scenario, and compares them once in each unit of
/// time. Returns the reference's row.
Json compareRuns(const Experiment& reference, const std::shared_ptr<Device>& device,
                 std::vector<CandidateRun>& candidates);

void printComparison(const Json& rows);

}  // namespace rotorlab
