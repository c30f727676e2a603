#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include <map>
#include "core/simulation/scenario.h"
#include "gpu/runtime/devices.h"
#include "lib/sweep/variation.h"

namespace rotorlab {

/// Runs of one scenario with some of its keys varied. Each finished run leaves its row in a file, and is
/// skipped when the sweep is repeated with the same Fingerprint, version and device.
class Sweep {
 public:
  using Row = nlohmann::ordered_json;
  using Rows = std::map<std::size_t, Row>;

  /// Throws InputError if a key or a value is not valid, as run() does for a measure.
  Sweep(Scenario scenario, std::vector<Variation> variations, std::vector<std::string> measures,
        std::filesystem::path folder, bool keepsSeries = false);

  std::size_t size() const { return combinations_.size(); }
  const Scenario& scenario() const { return scenario_; }
  const std::filesystem::path& folder() const { return folder_; }
  const std::vector<Variation>& variations() const { return variations_; }
  const std::vector<std::string>& measures() const { return measures_; }
  /// The files that the first and the last run read.
  const std::vector<std::filesystem::path>& inputs() const { return inputs_; }
  /// The rows of those among the numbered runs that an earlier sweep finished on one of the named devices.
  Rows finished(const std::vector<std::size_t>& numbers, const std::vector<std::string>& devices) const;
  /// Does the numbered runs that `rows` lacks, on all devices at once, until it is done or interrupted. A
  /// null device is the host solver.
  void run(const std::vector<std::size_t>& numbers, const std::vector<std::shared_ptr<Device>>& devices,
           Rows& rows, const std::function<void(const Row&)>& onRow) const;

 private:
  Scenario scenarioAt(std::size_t number) const;
  std::filesystem::path fileOf(std::size_t number, const std::string& device) const;
  /// Null if it is interrupted.
  Row rowOf(std::size_t number, const std::shared_ptr<Device>& device) const;

  Scenario scenario_;
  std::vector<Variation> variations_;
  std::vector<Settings> combinations_;
  std::vector<std::string> measures_;
  std::filesystem::path folder_;
  bool keepsSeries_;
  std::vector<std::filesystem::path> inputs_;
  std::string stamp_;  ///< A checksum of the scenario as it was given, and of the measures.
};

}  // namespace rotorlab
