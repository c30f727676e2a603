#pragma once

#include "lib/page/page_plan.h"

namespace rotorlab {

/// The recording of one step.
struct Clip {
  std::string poster;  ///< The bytes of a JPEG file, of the moment before the step is done.
  std::string video;   ///< The bytes of an MP4 file; empty if no time passes.
  double from = 0;
  double until = 0;
};

/// The text of a web page that needs no other file. `clips` has a list for each part. Throws InputError or
/// RunError.
std::string formatPage(const std::string& title, const std::vector<PartPlan>& parts,
                       const std::vector<std::vector<Clip>>& clips);

/// What every page has: the player's scripts, styles and shaders.
std::size_t playerBytes();

}  // namespace rotorlab
