#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {

using ::testing::AllOf;
using ::testing::HasSubstr;

/// From "a=1 b=two".
Settings settingsFrom(const std::string& assignments);

Event eventAt(double time, const std::string& action, const std::string& arguments = {});

/// A built-in scenario with changes, and with more events.
Experiment experimentOf(const std::string& name, const std::string& changes = {},
                        const std::vector<Event>& events = {});

/// The machine's default OpenCL device. Throws if it has none.
std::shared_ptr<Device> testDevice();

/// 3D tissue, with `changes` over the defaults. The model "passive.mmt" has no currents.
Experiment tissueOf(const std::string& changes, const std::vector<Event>& events = {});
Scenario tissueScenario(const std::string& changes, const std::vector<Event>& events);

/// Presses a button of the simulation.
void press(Run& run, const std::string& command);

/// In mV. It is infinite if the two differ in where the cells are.
double largestDifference(Run& first, Run& second);

/// Runs on the default device to a time, and returns every sample.
Series seriesOf(const Experiment& experiment, double until);

/// The potential of every node, in mV.
std::vector<float> potentialsOf(Run& run);

/// The message of the InputError that `work` throws, or "no error".
std::string refusalOf(const std::function<void()>& work);

/// Columns by their headers.
using Table = std::map<std::string, std::vector<double>>;
Table readCsv(const std::filesystem::path& file);

Table tableOf(const std::vector<ColumnInfo>& columns, const Series& series);

/// Advances to a time, and returns the samples that have not been taken yet.
Table samplesUntil(Run& run, double time);

/// One of Statistics::results.
Value resultOf(Run& run, const std::string& key);
inline double numberOf(Run& run, const std::string& key) {
  return std::get<double>(resultOf(run, key));
}

/// All that the simulation has to say, as one text.
std::string noticesOf(Run& run);

/// The message of the RunError that `work` throws, or "no error".
std::string failureOf(const std::function<void()>& work);

/// The folder of published files that ROTORLAB_CORPUS names, or an empty path.
std::filesystem::path corpus();

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string operator/(const std::string& name) const { return path_ / name; }
  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

}  // namespace rotorlab
