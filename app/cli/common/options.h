#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/render/common/frame.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {

/// The command line as it was typed. Numbers are read later, by the rules that hold in files.
struct Options {
  std::string subject = defaultScenario;  ///< The scenario, or the model for `cell`.
  std::vector<std::string> assignments;
  std::optional<std::string> until;
  std::optional<std::string> from;
  std::optional<std::string> precision;
  std::string device = "auto";
  std::string out;
  std::string size = "1280x720";
  std::string framesPerSecond = "30";
  std::vector<std::string> cases;
  std::string with;
  std::string without;
  std::string theme = "dark";
  std::string orbit = "0";
  std::optional<std::string> speed;
  std::vector<std::string> keyframes;
  std::string chart;
  std::optional<std::string> fields;
  std::optional<std::string> fieldsEvery;
  std::optional<std::string> checkpointEvery;
  std::string fieldsFormat = "vtk";
  bool savesState = false;
  bool keepsSeries = false;
  bool resumes = false;
  bool splits = false;
  bool hasSubject = false;
  std::vector<std::string> variations;
  std::vector<std::string> measures;
  std::string protocol = "s1s2";
  bool pngFrames = false;
  bool json = false;
  bool skipsError = false;
  bool remakesPapers = false;
  bool noSharing = false;
  bool percentages = false;
  std::vector<std::string> subjects;  ///< This and the rest are for `page`.
  std::optional<std::string> title;
  std::optional<std::string> controls;
  bool wantsCourse = false;
  bool noClips = false;
  bool noLive = false;
  bool onlyPlans = false;
};

/// The number given for an option, checked against `spec`, whose key is the option's name.
double numberOption(const std::string& text, const ParameterSpec& spec);

/// What --set and --precision ask for.
Settings changesOf(const Options& options);

/// The scenario with the options applied, not yet checked.
Scenario scenarioOf(const Options& options);

/// The scenario, checked along with its views. The steps of a lesson are done. Throws InputError, also if
/// --out names one of its files.
Experiment experimentOf(const Options& options);

Size sizeOf(const Options& options);

/// Opens the device, or returns null for the host solver. Prints advice if the host solver is only a
/// fallback.
std::shared_ptr<Device> deviceOf(const Options& options, const std::optional<GlContext>& gl = {});

/// Throws InputError unless --out has one of these extensions.
void requireExtension(const Options& options, const std::vector<std::string>& extensions);

void takeTheme(const Options& options);

/// Prints to standard error.
void tell(const std::string& message);
/// The same, as it is. Neither throws if the terminal has gone, so a run can still save its results.
void printProgress(const std::string& text);
/// For a command that starts no run, which would tell them.
void tellNoticesOf(const Experiment& experiment);

}  // namespace rotorlab
