#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/simulation/event.h"
#include "core/simulation/lesson.h"

namespace rotorlab {

/// Where a movie's camera is at a time.
struct Keyframe {
  double time = 0;
  Settings view;
};

/// A copy of the run that goes on beside it, and differs in one parameter.
struct Comparison {
  std::string key;
  std::optional<Setting> fromTheStart;  ///< The copy's first value. Its own events may change that.
  bool isFromStep = false;              ///< A step of a lesson began it.
};

/// The parameters of a scenario at the moment when Rotorlab saved it. With this record, an unedited file
/// replays exactly, and an edit moves the derived values that depend on it. See prepare().
struct SavedParameters {
  Settings chosen;
  Settings derived;  ///< Defaults, and values that were computed or inherited from other parameters.
  /// One for each of Scenario::files, and for each file that was too large to embed. Their content may also
  /// decide defaults.
  Settings fileChecksums;
};

/// A binary file on disk, as it was when the scenario was prepared.
struct LinkedFile {
  std::string checksum;
  std::shared_ptr<const std::string> bytes;  ///< Null if it is too large to embed.
};

/// An experiment as a file describes it. Nothing in it has been checked against a simulation yet.
struct Scenario {
  std::string name;  ///< The built-in name, or the file's name without its extension.
  std::string simulation;
  std::string title;
  std::string description;
  double until = 0;     ///< Where a run without a window ends.
  Settings parameters;  ///< Only those that the user chose.
  Settings view;
  std::vector<Event> events;
  std::map<std::string, std::string> files;  ///< Embedded text files, by name.
  std::string recordedOn;                    ///< The device on which a replay is exact.
  std::string origin;                        ///< The file, for messages.
  std::filesystem::path folder;              ///< Where relative paths start.

  std::string summary;    ///< One sentence, for the gallery.
  std::string equations;  ///< This and `paper` replace the simulation's own texts.
  std::string paper;
  std::string keywords;               ///< Further words by which the gallery finds it.
  std::vector<std::string> controls;  ///< If there are any, they replace Presentation::controls.
  std::vector<LessonStep> steps;
  std::vector<LessonStep> stepsSetAside;  ///< Steps that are not being played, which saving brings back.
  std::vector<Keyframe> keyframes;
  std::optional<Comparison> comparison;
  std::map<std::string, std::shared_ptr<const std::string>> data;  ///< Embedded binary files, by name.
  std::map<std::string, LinkedFile> linked;                        ///< By absolute path. Saving embeds them.
  std::filesystem::path checkpoint;  ///< If set, the run resumes from this file.
  bool opensAtEnd = false;
  /// For the user to hear: what a change of parameters has dropped, or what a simulation assumes about them.
  std::vector<std::string> notices;
  SavedParameters asSaved;
  bool needsUpgrade = false;  ///< Rotorlab saved it in format 1, and upgradeScenario() has not seen it yet.

  /// The text of a file that a parameter names. A file from disk is kept, so that saving embeds it.
  const std::string& attach(const std::string& fileName);
  /// Whether the origin of a setting or an event is a line of a built-in scenario, which the user did not
  /// write.
  bool isBuiltIn(const std::string& place) const { return place.starts_with(name + ":"); }
  void setStepsAside() {
    if (!steps.empty()) stepsSetAside = std::exchange(steps, {});
  }
};

inline constexpr int scenarioFormat = 2;

/// Throws InputError, naming `origin` and the line.
Scenario parseScenario(const std::string& toml, const std::string& origin);

/// The text of a scenario file, in the newest format.
std::string formatScenario(const Scenario& scenario);

}  // namespace rotorlab
