#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/common/console_progress.h"
#include "core/support/platform.h"
#include "core/support/text.h"
#include "lib/catalog/simulations.h"
#include "lib/results/field_series.h"
#include "lib/results/run_to_folder.h"
#include "lib/sweep/split_run.h"

namespace rotorlab {
namespace {

/// 0 if the option is not given.
Tick intervalOf(const std::optional<std::string>& text, const char* option, Experiment& experiment) {
  if (!text) return 0;
  const Clock& clock = experiment.description().clock;
  const double wanted = numberOption(
      *text, {.key = option, .unit = clock.unit, .minimum = clock.timeAt(1), .maximum = Clock::latestTime});
  if (clock.tickAt(wanted) != clock.tickContaining(wanted))
    experiment.notices.push_back(fmt::format("{} is rounded from {:g} to {:g} {}, a whole number of ticks.",
                                             option, wanted, clock.timeAt(clock.ticksIn(wanted)),
                                             clock.unit));
  return clock.ticksIn(wanted);
}

std::vector<std::size_t> fieldsOf(const Options& options, const Description& description) {
  if (options.fields) return fieldsNamed(*options.fields, description);
  return options.fieldsEvery || options.fieldsFormat != "vtk" ? std::vector<std::size_t>{0}
                                                              : std::vector<std::size_t>();
}

Experiment experimentToRun(Options options) {
  const std::filesystem::path checkpoint = std::filesystem::path(options.out) / checkpointName;
  if (options.resumes && !options.hasSubject) options.subject = checkpoint.string();
  Experiment experiment = experimentOf(options);
  const std::size_t assignments = options.assignments.size();
  for (const std::size_t index : fieldsOf(options, experiment.description())) {
    const std::string& needed = experiment.description().fields()[index].needs;
    if (!needed.empty()) options.assignments.push_back(needed + "=on");
  }
  if (options.assignments.size() > assignments) experiment = experimentOf(options);
  if (!options.resumes || !experiment.scenario.checkpoint.empty()) return experiment;
  if (std::filesystem::exists(checkpoint)) {
    experiment.scenario.checkpoint = checkpoint;
  } else {
    tell(fmt::format("There is no {} yet, so the run starts from its beginning.", checkpoint.string()));
  }
  return experiment;
}

}  // namespace

void runCommand(const Options& options) {
  const auto ranks = options.splits ? std::make_shared<Ranks>() : nullptr;
  if (ranks && ranks->count() == 1)
    tell("There is only one rank, so --split does nothing. Start the command with mpirun.");
  if (!ranks && launchedRanks() > 1)
    tell(
        "Without --split, each rank makes a whole run and needs an --out of its own. To share one tissue "
        "among them, add --split.");
  Experiment experiment = experimentToRun(options);
  const DeviceChoice choice = chooseDevice(options.device);
  if (!choice.advice.empty()) experiment.notices.push_back(choice.advice);
  const FolderPlan plan{
      .folder = options.out,
      .fields = fieldsOf(options, experiment.description()),
      .fieldsEvery = intervalOf(options.fieldsEvery, "--fields-every", experiment),
      .checkpointEvery = options.savesState && !options.checkpointEvery
                             ? std::numeric_limits<Tick>::max()
                             : intervalOf(options.checkpointEvery, "--checkpoint-every", experiment),
      .fieldsAsTable = toText(checked({.key = "--fields-format", .choices = {"vtk", "hdf5"}},
                                      {options.fieldsFormat})) == "hdf5"};
  const auto runOn = [&](const std::shared_ptr<Device>& device) {
    const WrittenFolder written = runToFolder(experiment, device, plan, consoleProgress(options));
    fmt::print("Wrote {} to {} ({:.3g} s on {}).\n", join(written.files, ", "), options.out, written.seconds,
               nameOf(device, experiment));
  };
  if (ranks && ranks->count() > 1) {
    runOnRanks(experiment, choice.devices, ranks, runOn);
  } else {
    runOn(openDevices(choice.devices));
  }
}

}  // namespace rotorlab
