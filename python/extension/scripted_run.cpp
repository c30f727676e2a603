#include "python/extension/scripted_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "core/support/stopwatch.h"
#include "lib/results/field_series.h"
#include "lib/results/owned_files.h"
#include "lib/results/session_files.h"

namespace rotorlab::python {
namespace {

/// A checkpoint keeps a run's warnings, so this one also tells a resumed run of its past.
constexpr const char* writtenStateWarning =
    "A script wrote into the state of this run. Only a checkpoint holds what it wrote: a replay of the "
    "scenario, which going back in time also is, takes another course.";

void requireRoomForData(const Scenario& scenario, const std::filesystem::path& file) {
  std::size_t bytes = 0;
  for (const auto& entry : scenario.data) bytes += entry.second->size();
  if (bytes <= roomInScenario) return;
  throw InputError(file.string(),
                   fmt::format("a scenario file has room for {} MiB of meshes, and this run has "
                               "{} MiB. Save a checkpoint, with a name that ends in .h5.",
                               roomInScenario >> 20, (bytes >> 20) + 1));
}

}  // namespace

ScriptedRun::ScriptedRun(const Experiment& experiment, const std::string& device) {
  const DeviceChoice choice = chooseDevice(device);
  // Nothing goes back in time, so no memory is spent on snapshots.
  session_ = std::make_unique<Session>(experiment, openDevices(choice.devices), 0);
  session_->catchUp();
  if (!choice.advice.empty()) run().notify(choice.advice);
}

void ScriptedRun::requireSound() const {
  if (!failure_.empty()) throw RunError("The run has failed, and cannot go on. " + failure_);
}

bool ScriptedRun::advanceTowards(Tick target) {
  constexpr double secondsAStride = 0.05;
  requireSound();
  const Stopwatch whole;
  while (session_->tick() < target && !isOver()) {
    if (whole.seconds() > secondsAStride) return false;
    const Stopwatch stopwatch;
    const Tick ticks = std::min(stride_, target - session_->tick());
    try {
      session_->advanceTo(session_->tick() + ticks);
    } catch (const std::exception& error) {
      failure_ = error.what();
      throw;
    }
    stride_ = stopwatch.seconds() < secondsAStride ? 2 * ticks : (ticks + 1) / 2;
  }
  return true;
}

void ScriptedRun::noteEnd() {
  run().noteUnmetConditions();
  if (const std::string shortfall = run().simulation().statistics().shortfall; !shortfall.empty())
    run().notify(shortfall);
}

void ScriptedRun::post(Event event) {
  requireSound();
  // Session::post() would drop the events that the script has posted for later, as it does after a rewind.
  const std::optional<Comparison>& comparison = run().experiment().scenario.comparison;
  if (comparison && event.action == setAction && event.arguments.contains(comparison->key))
    event.side = Side::Original;
  run().post(event);
  RewindableRun* copy = session_->copy();
  if (copy != nullptr && copy->run().experiment().accepts(event)) copy->run().post(event);
}

void ScriptedRun::requireWritable() {
  requireSound();
  if (run().experiment().description().goesBackByReplay) {
    throw InputError(
        "The state of this simulation can only be read, since its checkpoints replay the run from the start. "
        "Change its parameters or its model instead.");
  }
  if (run().simulation().hasSettled())
    throw InputError("The run has ended, and would not go on from a new state. Write before it ends.");
}

void ScriptedRun::replaceState(const Run::Moment& moment) {
  run().notify(writtenStateWarning);
  run().restore(moment);
}

bool ScriptedRun::hasWrittenState() {
  return std::ranges::count(run().warnings(), writtenStateWarning) > 0;
}

Provenance ScriptedRun::provenance() const {
  return {.device = deviceName(), .scenario = session_->recording(), .failure = failure_};
}

Json ScriptedRun::summary() {
  return summaryJson(run(), provenance());
}

void ScriptedRun::save(const std::filesystem::path& file) {
  const Scenario& own = run().experiment().scenario;
  if (!isSameFile(file, own.checkpoint)) refuseToOverwriteInput(own, file);
  if (extensionOf(file) == ".h5") {
    requireSound();
    saveCheckpoint(*session_, file);
    return;
  }
  if (extensionOf(file) != ".toml")
    throw InputError(file.string(), "the name must end in .toml for a scenario, or in .h5 for a checkpoint.");
  if (hasWrittenState()) {
    throw InputError(file.string(),
                     "a scenario cannot replay this run, because a script wrote into its state. Save a "
                     "checkpoint, with a name that ends in .h5.");
  }
  requireRoomForData(own, file);
  if (const std::string advice = saveScenario(session_->recording(), file); !advice.empty())
    run().notify(fmt::format("{} is not complete in itself{}.", file.string(), advice));
}

std::vector<std::string> ScriptedRun::saveResults(const std::filesystem::path& path) {
  const Provenance source = provenance();
  ResultsFolder folder(path, inputsOf(source.scenario),
                       [&](const std::string& notice) { run().notify(notice); });
  const auto stage = [&](RewindableRun& side, const std::string& prefix) {
    Run& staged = side.run();
    if (failure_.empty())
      FieldSeries(staged, fieldsNamed("all", staged.experiment().description()), source, folder, prefix)
          .add();
    stageResults(staged, side.samplesUpToNow(), source, folder, prefix);
    return summaryJson(staged, source);
  };
  if (hasWrittenState() && failure_.empty()) saveCheckpoint(*session_, folder.stage(checkpointName));
  Json ofOriginal = stage(session_->original(), "");
  if (session_->copy() != nullptr)
    stageSummaryOfCopy(stage(*session_->copy(), copyPrefix), ofOriginal, folder);
  return folder.finish(ofOriginal);
}

}  // namespace rotorlab::python
