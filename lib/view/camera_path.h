#pragma once

#include <vector>

#include "core/simulation/experiment.h"
#include "lib/view/view.h"

namespace rotorlab {

/// How the camera of a movie moves: smoothly from keyframe to keyframe, and round in an orbit.
class CameraPath {
 public:
  /// The orbit turns by so many degrees between two times.
  struct Orbit {
    double degrees = 0;
    double from = 0;
    double until = 0;
  };

  /// Throws InputError.
  CameraPath(View view, std::vector<Keyframe> keyframes, const Description& description, Orbit orbit);

  bool moves() const { return stops_.size() > 1 || orbit_.degrees != 0; }
  View viewAt(double time) const;

 private:
  View view_;
  std::vector<std::pair<double, View>> stops_;
  Orbit orbit_;
};

/// A keyframe with the camera settings of a view.
Keyframe keyframeOf(const View& view, const Description& description, double time);

/// Throws InputError if the view of the scenario, of a keyframe or of a step is not valid.
void checkViews(const Experiment& experiment);

}  // namespace rotorlab
