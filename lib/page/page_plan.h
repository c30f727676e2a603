#pragma once

#include "core/simulation/experiment.h"
#include "lib/view/view.h"

namespace rotorlab {

struct PageChoices {
  bool allowsLive = true;
  bool hasStandIns = true;  ///< Live parts get clips too, for browsers that cannot run them.
};

/// How the clips of one part are made. They are square, which suits both a phone and a laptop.
struct ClipFormat {
  int side = 0;  ///< In pixels.
  int framesPerSecond = 0;
  int mostKilobitsPerSecond = 0;
};

/// What a web page will make of one scenario. It is quick to work out.
struct PartPlan {
  /// The steps of a lesson are not done. Any other scenario has one step, which plays it to its end.
  Experiment experiment;
  Scenario carried;  ///< What the page reopens as.
  bool isLesson = false;
  std::vector<View> views;  ///< One for each step.
  std::string whyNotLive;   ///< Empty if it runs live.
  std::optional<ClipFormat> clips;
  std::vector<std::string> controls;  ///< The tools, buttons, sliders and aids of a live part, by their keys.
  std::vector<std::string> notices;   ///< What the page leaves out or does differently.

  bool isLive() const { return whyNotLive.empty(); }
  const std::string& title() const;
  double clipSeconds() const;
};

/// This is the slow part of planning. Throws InputError.
Experiment prepareForPage(Scenario scenario);

/// Throws InputError.
PartPlan planPart(Experiment experiment, const PageChoices& choices);

/// Such as "runs live" or "5 clips, 24 s in all, because a page cannot run tissue in 3D".
std::string describePart(const PartPlan& part);

/// Seldom too low, since it takes every clip to need its highest bit rate.
std::size_t estimatedBytes(const std::vector<PartPlan>& parts);

/// Such as "0.4 MB".
std::string megabytesText(std::size_t bytes);

}  // namespace rotorlab
