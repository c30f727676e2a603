#include "lib/sweep/split_run.h"

#include "core/simulation/fingerprint.h"
#include "core/support/platform.h"
#include "gpu/cardiac/tissue/device_tissue_solver.h"
#include "gpu/cardiac/tissue/team_solver.h"

namespace rotorlab {
namespace {

/// Each rank reads the files for itself, and on another computer they may differ.
void requireOneExperiment(const Experiment& experiment, const Ranks& ranks) {
  const std::vector<std::string> all = ranks.gather(Fingerprint(experiment, {}, 0).hex());
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] != all[0])
      throw InputError(
          "Rank " + std::to_string(rank) +
          " has another scenario than rank 0. Give all ranks the same command and the same files.");
  }
}

}  // namespace

void runOnRanks(const Experiment& experiment, const std::vector<DeviceInfo>& devices,
                const std::shared_ptr<Ranks>& ranks,
                const std::function<void(const std::shared_ptr<Device>&)>& lead) {
  const auto* tissue = dynamic_cast<const TissueProblem*>(experiment.problem.get());
  if (tissue == nullptr) throw InputError("Only cardiac tissue can be split over ranks. Leave out --split.");
  if (experiment.scenario.comparison)
    throw InputError("A comparison cannot be split over ranks. Remove [comparison], and make two runs.");
  if (devices.empty())
    throw InputError(
        "The host solver cannot be split over ranks. Each needs an OpenCL device, such as --device cpu.");
  requireOneExperiment(experiment, *ranks);

  const std::shared_ptr<Device> device = openInTeam(devices[ranks->ownHere() % devices.size()], ranks);
  if (ranks->own() != 0) {
    // It is for the leader to answer an interrupt, and it needs the others to save the state.
    catchInterrupts();
    followTheLeader(*tissue->setup(), *ranks, deviceTissueSolver(tissue->setup(), device));
    return;
  }
  // If it throws, the launcher ends the others.
  lead(device);
  dismiss(*ranks);
}

}  // namespace rotorlab
