#include "lib/view/camera_path.h"

#include <algorithm>
#include <cmath>

namespace rotorlab {

CameraPath::CameraPath(View view, std::vector<Keyframe> keyframes, const Description& description,
                       Orbit orbit)
    : view_(view), orbit_(orbit) {
  std::ranges::stable_sort(keyframes, {}, &Keyframe::time);
  for (const Keyframe& keyframe : keyframes) {
    view = changedView(view, keyframe.view, description);
    stops_.emplace_back(keyframe.time, view);
  }
}

View CameraPath::viewAt(double time) const {
  View view = view_;
  if (!stops_.empty()) {
    const auto later = std::ranges::upper_bound(stops_, time, {}, &std::pair<double, View>::first);
    const auto& [start, from] = later == stops_.begin() ? *later : *std::prev(later);
    const auto& [end, to] = later == stops_.end() ? stops_.back() : *later;
    const double linear = end > start ? (time - start) / (end - start) : 0;
    const double share = linear * linear * (3 - 2 * linear);
    view.yaw = from.yaw + share * std::remainder(to.yaw - from.yaw, 360);
    view.roll = from.roll + share * std::remainder(to.roll - from.roll, 360);
    view.pitch = std::lerp(from.pitch, to.pitch, share);
    view.zoom = from.zoom * std::pow(to.zoom / from.zoom, share);
    view.centre = {std::lerp(from.centre.x, to.centre.x, share),
                   std::lerp(from.centre.y, to.centre.y, share)};
    view.cutAt = std::lerp(from.cutAt, to.cutAt, share);
    for (std::size_t axis = 0; axis < 3; ++axis)
      view.sliceAt[axis] = std::lerp(from.sliceAt[axis], to.sliceAt[axis], share);
  }
  if (orbit_.until > orbit_.from)
    view.yaw += orbit_.degrees * (time - orbit_.from) / (orbit_.until - orbit_.from);
  return view;
}

Keyframe keyframeOf(const View& view, const Description& description, double time) {
  constexpr std::array moving = {"yaw", "pitch", "roll", "zoom", "centre_", "cut_at", "slice_"};
  Keyframe keyframe{time, settingsOf(view, description)};
  std::erase_if(keyframe.view, [&](const auto& entry) {
    return std::ranges::none_of(moving, [&](const char* key) { return entry.first.starts_with(key); });
  });
  return keyframe;
}

void checkViews(const Experiment& experiment) {
  const View view = readView(experiment.scenario.view, experiment.description());
  for (const Keyframe& keyframe : experiment.scenario.keyframes)
    changedView(view, keyframe.view, experiment.description());
  for (const LessonStep& step : experiment.scenario.steps)
    changedView(view, step.view, experiment.description());
}

}  // namespace rotorlab
