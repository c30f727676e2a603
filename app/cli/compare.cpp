#include <fmt/core.h>

#include "app/cli/bench/accuracy.h"
#include "app/cli/commands.h"

namespace rotorlab {

void compareCommand(const Options& options) {
  const Experiment experiment = experimentOf(options);
  std::vector<CandidateRun> candidates;
  for (const DeviceInfo& info : chooseDevice("all").devices) {
    const std::shared_ptr<Device> device = openDevices({info});
    candidates.emplace_back(experiment.scenario, "single", device);
    if (info.hasDouble) candidates.emplace_back(experiment.scenario, "double", device);
  }
  if (candidates.empty())
    throw RunError("There is no OpenCL device to compare with the host solver. See 'rotorlab devices'.");
  Json rows = Json::array({compareRuns(experiment, nullptr, candidates)});
  for (CandidateRun& candidate : candidates) rows.push_back(candidate.row());
  if (options.json) {
    fmt::print("{}\n", rows.dump(2));
  } else {
    printComparison(rows);
  }
}

}  // namespace rotorlab
