#include "lib/results/session_files.h"

#include <fmt/core.h>

#include "core/simulation/lesson_plan.h"
#include "core/simulation/linked_files.h"
#include "core/simulation/scenario_comments.h"
#include "core/support/files.h"
#include "lib/catalog/simulations.h"
#include "lib/formats/checkpoint.h"
#include "lib/results/field_series.h"
#include "lib/results/owned_files.h"

namespace rotorlab {
namespace {

/// Empty unless the scenario came from a TOML file that is still there and still a scenario.
std::string textOfOrigin(const Scenario& scenario) {
  if (extensionOf(scenario.origin) != ".toml") return {};
  try {
    std::string text = readTextFile(scenario.origin);
    parseScenario(text, scenario.origin);
    return text;
  } catch (const InputError&) {
    return {};
  }
}

/// Copies a file that is about to be replaced, unless the user has seen it as it is. Returns text for a
/// message.
std::string backUpIfUnseen(const std::filesystem::path& file, const std::set<std::string>& seenChecksums) {
  const std::string checksum = checksumOfFile(file);
  if (checksum.empty() || seenChecksums.contains(checksum)) return {};
  const std::filesystem::path backup = unusedBackupOf(file);
  writeFile(backup, readFile(file));
  return fmt::format(". The file that it replaces was not what this window had opened, and is kept as {}",
                     backup.filename().string());
}

}  // namespace

Json summaryJson(Session& session) {
  session.catchUp();
  return summaryJson(session.run(), {session.deviceName(), session.recording()});
}

std::vector<std::string> saveResults(Session& session, const std::filesystem::path& path) {
  session.catchUp();
  const Provenance provenance{session.deviceName(), session.recording()};
  ResultsFolder folder(path, inputsOf(provenance.scenario),
                       [&](const std::string& notice) { session.run().notify(notice); });
  const auto stage = [&](RewindableRun& side, const std::string& prefix) {
    Run& run = side.run();
    FieldSeries(run, fieldsNamed("all", run.experiment().description()), provenance, folder, prefix).add();
    stageResults(run, side.samplesUpToNow(), provenance, folder, prefix);
    return summaryJson(run, provenance);
  };
  Json summary = stage(session.original(), "");
  if (session.copy() != nullptr) stageSummaryOfCopy(stage(*session.copy(), copyPrefix), summary, folder);
  return folder.finish(summary);
}

void saveCheckpoint(Session& session, const std::filesystem::path& file,
                    const std::optional<Settings>& view) {
  session.catchUp();
  Scenario scenario = session.recording();
  if (view) scenario.view = *view;
  writeCheckpoint(file, session.run(), scenario, session.original().samplesUpToNow());
}

std::string saveScenario(const Scenario& scenario, const std::filesystem::path& file) {
  const Scenario whole = selfContained(scenario);
  writeFile(file, withCommentsOf(textOfOrigin(scenario), formatScenario(whole)));
  return adviceOnLinks(whole);
}

std::string saveRecording(Scenario recording, const RunSetup& setup, const std::filesystem::path& file,
                          std::set<std::string>& seenChecksums) {
  const bool replacesOrigin = isSameFile(file, recording.origin);
  if (replacesOrigin) recording.until = std::max(recording.until, setup.base.until);
  std::string advice;
  try {
    if (!recording.stepsSetAside.empty()) recording = lessonOf(recording, setup);
  } catch (const InputError& error) {
    const std::string cause =
        fmt::format("The lesson's steps do not suit the present parameters ({})", error.what());
    if (replacesOrigin) throw InputError(cause + ", and saving here would erase them. Choose another name.");
    advice = ". " + cause + ", so it has none";
  }
  seenChecksums.insert(setup.originChecksum);
  advice += backUpIfUnseen(file, seenChecksums);
  advice += saveScenario(recording, file);
  seenChecksums.insert(checksumOfFile(file));
  return advice;
}

std::string textForRecovery(Scenario recording, const RunSetup& setup) {
  try {
    if (!recording.stepsSetAside.empty()) recording = lessonOf(recording, setup);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the run is still worth keeping without them.
  }
  return withCommentsOf(textOfOrigin(recording), formatScenario(selfContained(recording, 0)));
}

}  // namespace rotorlab
