#include "lib/results/run_to_folder.h"

#include <fmt/format.h>

#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/stopwatch.h"
#include "core/support/version.h"
#include "lib/formats/checkpoint.h"
#include "lib/results/field_series.h"
#include "lib/results/field_table.h"

namespace rotorlab {

namespace {

/// The copy may have other fields, as when it has another cell model. Throws InputError if it lacks one.
std::vector<std::size_t> sameFieldsIn(const Description& copy, const std::vector<std::size_t>& fields,
                                      const Description& original) {
  if (fields == fieldsNamed("all", original)) return fieldsNamed("all", copy);
  std::vector<std::size_t> same;
  same.reserve(fields.size());
  for (const std::size_t index : fields) {
    same.push_back(fieldsNamed(original.fields().at(index).key, copy).at(0));
  }
  return same;
}

/// A checkpoint has the state of one side. That of the copy therefore holds a scenario of the copy alone.
Scenario scenarioForCheckpoint(const Experiment& experiment, const Provenance& provenance) {
  if (experiment.side != Side::Copy) return provenance.scenario;
  Scenario scenario = experiment.resolved();
  scenario.recordedOn = provenance.device;
  scenario.comparison.reset();
  std::erase_if(scenario.events,
                [](const Event& event) { return event.side != Side::Both && event.side != Side::Copy; });
  for (Event& event : scenario.events) event.side = Side::Both;
  return scenario;
}

/// Runs the original or the copy to its end, and writes its files.
class SideWriter {
 public:
  SideWriter(BatchRun& batch, Provenance provenance, FolderPlan plan, ResultsFolder& folder)
      : batch_(&batch),
        provenance_(std::move(provenance)),
        plan_(std::move(plan)),
        folder_(&folder),
        prefix_(batch.run().experiment().side == Side::Copy ? copyPrefix : ""),
        saved_(scenarioForCheckpoint(batch.run().experiment(), provenance_)),
        fields_(batch.run(), plan_.fields, provenance_, folder, prefix_) {
    if (plan_.fieldsAsTable && !plan_.fields.empty())
      table_.emplace(batch.run(), plan_.fields, provenance_, folder, prefix_,
                     batch.run().tick() > 0 && isSameFile(batch.run().experiment().scenario.checkpoint,
                                                          folder.path() / prefix_ / checkpointName));
  }

  /// Returns the summary, which tells of any failure. The last files are left staged. Throws RunError only
  /// if the run was sound and its results could not be staged, which leaves the folder as it was.
  Json run() {
    try {
      runToTheEnd();
      batch_->run().noteUnmetConditions();
      provenance_.failure = batch_->run().simulation().statistics().shortfall;
    } catch (const RunError& error) {
      provenance_.failure = error.what();
    }
    provenance_.seconds = seconds_;
    try {
      return stageTheEnd();
    } catch (const RunError& error) {
      if (provenance_.failure.empty()) throw;
      return {{"version", programVersion()},
              {"completed", false},
              {"failure",
               fmt::format("{} Not all results could be saved. {}", provenance_.failure, error.what())},
              {"warnings", batch_->run().warnings()}};
    }
  }

  double seconds() const { return seconds_; }

 private:
  void runToTheEnd() {
    Run& run = batch_->run();
    const Tick first = run.tick();
    if (plan_.fields.empty() && !folder_->filesIn(prefix_ + "fields").empty() && first > 0)
      run.notify(
          fmt::format("No fields are saved from {:g} {} on, since the resumed run was given neither --fields "
                      "nor --fields-every.",
                      run.time(), run.clock().unit));
    while (true) {
      const bool isAtEnd = run.tick() >= batch_->end() || run.isOver();
      const auto isDue = [&](Tick interval) {
        return isAtEnd || (interval > 0 && run.tick() % interval == 0);
      };
      const bool addsFields = !plan_.fields.empty() && isDue(plan_.fieldsEvery);
      const bool addsCheckpoint =
          plan_.checkpointEvery > 0 && run.tick() > first && isDue(plan_.checkpointEvery);
      if (addsFields) addFields();
      if (isAtEnd) break;
      if (addsCheckpoint) {
        checkpoints_.write(checkpointName, run, saved_, batch_->samples(),
                           [this](const std::string& name) { return folder_->stage(prefix_ + name); });
      }
      if (addsFields || addsCheckpoint) folder_->publish();
      advanceToNextFile();
    }
    // Should the copy be interrupted, the original must not have to run again.
    const bool copyFollows = prefix_.empty() && run.experiment().scenario.comparison.has_value();
    if (plan_.checkpointEvery > 0 || copyFollows) writeWholeCheckpoint();
  }

  void addFields() { table_ ? table_->add() : fields_.add(); }

  void advanceToNextFile() {
    Tick stop = batch_->end();
    for (const Tick interval : {plan_.fieldsEvery, plan_.checkpointEvery}) {
      if (interval > 0) stop = std::min(stop, (batch_->run().tick() / interval + 1) * interval);
    }
    const Stopwatch stopwatch;
    try {
      batch_->advanceTo(stop);
    } catch (const RunError&) {
      seconds_ += stopwatch.seconds();
      throw;
    }
    seconds_ += stopwatch.seconds();
  }

  /// It is published at once, so that it outlives a failure to write the results.
  void writeWholeCheckpoint() {
    writeCheckpoint(folder_->stage(prefix_ + checkpointName), batch_->run(), saved_, batch_->samples());
    for (const std::string& name : folder_->filesIn(prefix_ + checkpointRowsFolder)) folder_->discard(name);
    folder_->publish();
  }

  Json stageTheEnd() {
    if (interrupted() && provenance_.failure.starts_with("Interrupted")) {
      writeWholeCheckpoint();
      provenance_.failure += " The same command with --resume goes on from there.";
    }
    fields_.stageList();
    if (table_) table_->stage();
    stageResults(batch_->run(), batch_->samples(), provenance_, *folder_, prefix_);
    Json summary = summaryJson(batch_->run(), provenance_);
    batch_->tellNotices();
    return summary;
  }

  BatchRun* batch_;
  Provenance provenance_;
  FolderPlan plan_;
  ResultsFolder* folder_;
  std::string prefix_;
  Scenario saved_;
  FieldSeries fields_;
  std::optional<FieldTable> table_;
  CheckpointWriter checkpoints_;
  double seconds_ = 1e-9;
};

/// The copy goes on from its own checkpoint if that is of this very run, and is computed again if not.
BatchRun startCopy(Experiment copy, const std::filesystem::path& checkpoint,
                   const std::shared_ptr<Device>& device, const std::shared_ptr<RunObserver>& observer) {
  copy.scenario.checkpoint = checkpoint;
  try {
    return {copy, device, observer};
  } catch (const InputError&) {
    if (checkpoint.empty()) throw;
  }
  copy.scenario.checkpoint.clear();
  return {std::move(copy), device, observer};
}

}  // namespace

WrittenFolder runToFolder(const Experiment& experiment, const std::shared_ptr<Device>& device,
                          const FolderPlan& plan, const std::shared_ptr<RunObserver>& observer) {
  Provenance provenance{nameOf(device, experiment), experiment.resolved()};
  provenance.scenario.recordedOn = provenance.device;
  std::vector<std::filesystem::path> inputs = inputsOf(experiment.scenario);
  std::optional<Experiment> copy;
  FolderPlan planOfCopy = plan;
  if (experiment.scenario.comparison) {
    copy = copyToCompare(experiment);
    planOfCopy.fields = sameFieldsIn(copy->description(), plan.fields, experiment.description());
    std::ranges::copy(inputsOf(copy->scenario), std::back_inserter(inputs));
  }
  ResultsFolder folder(plan.folder, std::move(inputs),
                       [&](const std::string& text) { observer->notice(text); });
  const bool continues = isSameFile(experiment.scenario.checkpoint, plan.folder / checkpointName);
  if (continues) folder.continueRun();

  WrittenFolder written;
  const auto runSide = [&](BatchRun batch, const FolderPlan& own) {
    SideWriter writer(batch, provenance, own, folder);
    Json summary = writer.run();
    written.seconds += writer.seconds();
    return summary;
  };
  Json summary = runSide({experiment, device, observer}, plan);
  if (copy && !summary.contains("failure")) {
    folder.publish();
    const std::filesystem::path checkpoint = continues ? plan.folder / copyPrefix / checkpointName : "";
    stageSummaryOfCopy(runSide(startCopy(*copy, checkpoint, device, observer), planOfCopy), summary, folder);
  }
  if (copy && plan.checkpointEvery == 0 && !continues && !summary.contains("failure"))
    folder.discard(checkpointName);
  written.files = folder.finish(summary);
  if (summary.contains("failure"))
    throw RunError(fmt::format("{} The results up to then are in {}.", summary["failure"].get<std::string>(),
                               plan.folder.string()));
  return written;
}

}  // namespace rotorlab
