#include "app/cli/commands.h"
#include "app/cli/common/page_clips.h"
#include "app/export/movie_writer.h"
#include "core/simulation/lesson_plan.h"
#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/progress.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <set>

namespace rotorlab {

namespace {

/// Tells how far the clips of all parts together have come.
class ClipProgress final : public RunObserver {
 public:
  ClipProgress(const std::vector<PartPlan>& parts, bool inPercentages) : inPercentages_(inPercentages) {
    for (const PartPlan& part : parts) total_ += part.clips ? part.clipSeconds() : 0;
  }

  void begin(const PartPlan& part) {
    done_ += std::exchange(own_, part.clipSeconds());
    title_ = part.title();
  }

  void notice(const std::string& text) override {
    if (told_.insert(title_ + text).second) tell(title_ + ": " + text);
  }

  void progress(const Run& run, Tick end) override {
    if (end == 0) return;
    const double share = (done_ + own_ * static_cast<double>(run.tick()) / static_cast<double>(end)) / total_;
    if (!inPercentages_) {
      reportProgress("Recording the clips", share);
    } else if (const int percent = static_cast<int>(100 * share);
               std::exchange(percent_, percent) != percent) {
      fmt::print("{}\n", percent);
      std::fflush(stdout);
    }
  }

 private:
  bool inPercentages_;
  double total_ = 0;  ///< These three are seconds of clips.
  double done_ = 0;
  double own_ = 0;
  int percent_ = 0;
  std::string title_;
  std::set<std::string> told_;
};

std::vector<std::string> subjectsOfPage(const Options& options) {
  std::vector<std::string> subjects = options.wantsCourse ? cardiacCourse() : std::vector<std::string>();
  for (const std::string& subject : options.subjects) {
    std::ranges::copy(scenariosNamedBy(subject), std::back_inserter(subjects));
  }
  if (subjects.empty()) throw InputError("name at least one scenario, or give --course.");
  return subjects;
}

/// A part gets those of the keys that it has. `usedKeys` notes for each whether any part has it.
void chooseControls(Experiment& experiment, const std::string& keys, std::map<std::string, bool>& usedKeys) {
  experiment.scenario.controls.clear();
  for (const std::string& key : split(keys, ',')) {
    const std::optional<std::string> match = matchWord(trim(key), controlsOf(experiment));
    usedKeys[key] |= match.has_value();
    if (match) experiment.scenario.controls.push_back(*match);
  }
}

std::vector<PartPlan> planPage(Options options) {
  std::map<std::string, bool> usedKeys;
  const PageChoices choices{!options.noLive, !options.noClips && hasFfmpeg()};
  if (!options.noClips && !hasFfmpeg())
    tell(
        "The program ffmpeg is not on the PATH, so live parts get no clips for browsers that cannot run "
        "them.");
  std::vector<PartPlan> parts;
  for (const std::string& subject : subjectsOfPage(options)) {
    options.subject = subject;
    Experiment experiment = prepareForPage(scenarioOf(options));
    if (options.controls) chooseControls(experiment, *options.controls, usedKeys);
    const PartPlan& part = parts.emplace_back(planPart(std::move(experiment), choices));
    refuseToOverwriteInput(part.experiment.scenario, options.out);
    if (part.clips && !hasFfmpeg())
      throw RunError(
          fmt::format("'{}' {}. Clips need the program ffmpeg, which is not on the PATH (on Debian and "
                      "Ubuntu: sudo apt install ffmpeg).",
                      part.title(), describePart(part)));
  }
  for (const auto& [key, isUsed] : usedKeys) {
    if (!isUsed)
      throw InputError("--controls", fmt::format("no scenario has the control '{}'. {}", key,
                                                 suggestion(key, controlsOf(parts[0].experiment))));
  }
  return parts;
}

}  // namespace

void pageCommand(const Options& options) {
  if (!options.onlyPlans) requireExtension(options, {".html", ".htm"});
  takeTheme(options);
  const std::vector<PartPlan> parts = planPage(options);
  for (const PartPlan& part : parts) {
    fmt::print("'{}' {}.\n", part.title(), describePart(part));
    std::fflush(stdout);
    for (const std::string& notice : part.notices) tell(part.title() + ": " + notice);
  }
  fmt::print("The page will take up to about {}.\n", megabytesText(estimatedBytes(parts)));
  std::fflush(stdout);
  if (options.onlyPlans) return;

  PendingFile file(options.out);
  catchInterrupts();
  const auto progress = std::make_shared<ClipProgress>(parts, options.percentages);
  std::vector<std::vector<Clip>> clips;
  for (const PartPlan& part : parts) {
    if (part.clips) progress->begin(part);
    clips.push_back(part.clips ? recordClips(part, *part.clips, options, progress) : std::vector<Clip>());
  }
  reportProgress("Recording the clips", 1);
  const std::string page =
      formatPage(options.title.value_or(parts.size() == 1 ? parts[0].title() : "Lessons"), parts, clips);
  if (interrupted()) throw RunError("Interrupted.");
  file.commit(page);
  fmt::print("Wrote {}: {}.\n", options.out, megabytesText(page.size()));
  if (page.size() > largestFile)
    tell(
        "Browsers can open this page, but it is too large for Rotorlab to reopen. Keep its scenarios' "
        "files.");
}

}  // namespace rotorlab
