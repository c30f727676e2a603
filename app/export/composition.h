#pragma once

#include <functional>

#include "app/export/contents.h"
#include "app/render/common/layer.h"
#include "core/simulation/scenario.h"
#include "lib/lesson/storyboard.h"

namespace rotorlab {

class ChartBoard;

/// One scene in a picture. A comparison has two.
struct Panel {
  std::function<Picture(RenderSettings)> draw;
  std::string label;
};

/// Lays out scenes, title and charts. Anything beyond a single scene needs a QApplication. `charts` and
/// `caption` may be null.
Picture compose(RenderSettings settings, const Contents& contents, std::vector<Panel> panels,
                const std::string& title, ChartBoard* charts, const Caption* caption = nullptr);

/// Such as "Diffusion 0.1 mm²/ms".
std::string labelOfSide(const ParameterSpec& spec, const Value& value);

/// Rings that spread from the clicks of the last `duration`.
std::vector<Marker> ripplesAt(double time, double duration, const std::vector<Event>& events,
                              const Description& description);

/// The ring round the place at which a step of a lesson asks for a click, if it does.
std::vector<Marker> cuesOf(const LessonStep& step, const Description& description, const std::string& label);

}  // namespace rotorlab
