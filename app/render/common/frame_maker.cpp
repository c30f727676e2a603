#include "app/render/common/frame_maker.h"

#include <algorithm>
#include <cmath>

namespace rotorlab {
namespace {

FieldInfo asViewed(FieldInfo info, const ColourRange& range) {
  constexpr double usualDepth = 1e-4;
  info.minimum = range.low.value_or(info.minimum);
  info.maximum = range.high.value_or(info.maximum);
  info.isLogarithmic = range.isLogarithmic.value_or(info.isLogarithmic) && info.maximum > 0;
  if (!(info.maximum > info.minimum)) info.maximum = info.minimum + std::max(std::abs(info.minimum), 1e-6);
  if (info.isLogarithmic && info.minimum <= 0) info.minimum = usualDepth * info.maximum;
  return info;
}

void addGeometry(Frame& frame, const GridField& data) {
  frame.solid = data.solid;
  frame.glow = data.glow;
}

void addGeometry(Frame& frame, const TreeField& data) {
  frame.tree = data.tree;
}

}  // namespace

Frame FrameMaker::frameOf(Run& run, const View& view) {
  const Description& description = run.experiment().description();
  Frame frame{.time = run.time(), .device = device_};
  visitScene(description, [&]<typename Kind>(const Kind&) {
    auto data = std::get<typename Kind::Data>(sceneOf(run, view.field));
    addGeometry(frame, data);
    frame.field = data.field.values;
    frame.info = asViewed(std::move(data.field.info), view.range);
    frame.overlay = std::move(data.field.overlay);
  });
  frame.aids = aidsOf(run, view.aids);
  if (view.look == View::Look::Through) frame.interior = interiorOf(run);
  const std::vector<double> shares = view.shownLevels();
  if (shares.empty()) return frame;
  if (!device_ || frame.solid->mesh) {
    frame.overlay.caption = device_ ? "isosurfaces need voxels" : "isosurfaces need an OpenCL device";
    return frame;
  }
  if (!finder_)
    finder_ = std::make_unique<IsosurfaceFinder>(device_, description.scene<GridOutput>().grid,
                                                 *frame.solid->valueIndices);
  std::vector<float> levels(shares.size());
  std::ranges::transform(shares, levels.begin(),
                         [&](double share) { return static_cast<float>(frame.info.valueAt(share)); });
  frame.isosurfaces = finder_->find(*frame.field, levels);
  frame.levels = shares;
  return frame;
}

bool FrameMaker::needSameFrame(const View& first, const View& second) {
  return first.field == second.field && first.look == second.look && first.range == second.range &&
         first.aids == second.aids && first.shownLevels() == second.shownLevels();
}

}  // namespace rotorlab
