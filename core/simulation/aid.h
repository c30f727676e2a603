#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "core/simulation/event.h"
#include "core/simulation/field.h"
#include "core/simulation/overlay.h"

namespace rotorlab {

/// What is written into the first chart of the series. Times are the run's, and values are on the chart's
/// axis.
struct ChartNotes {
  struct Level {
    double value = 0;
    std::string label;
  };
  struct Period {
    double from = 0;
    double to = 0;
    std::string label;
    bool isFaint = false;
  };
  struct Label {
    double time = 0;
    double value = 0;
    std::string text;
  };

  std::vector<Level> levels;
  std::vector<Period> periods;
  std::vector<Label> labels;
  std::vector<Label> marks;  ///< Arrows on the time axis. Their values mean nothing.
};

/// Something that helps a learner to read the scene or its first chart, and that the view can switch on and
/// off.
struct Aid {
  /// Pictures and movies choose by this which aids they keep.
  enum class Role : std::uint8_t {
    Explains,
    Names,    ///< The parts of the scene.
    Replies,  ///< To a click.
    Locates,  ///< The place that a chart follows.
    Offers    ///< A place to click.
  };

  Role role = Role::Explains;
  /// Has a value for each node of the scene. Where it is above 0, the scene is dotted. It may be null.
  std::shared_ptr<const Field> shade;
  std::string shadeLabel;
  std::vector<Marker> markers;
  std::optional<Event> offer;  ///< What a click inside the first marker does.
  ChartNotes notes;
};

}  // namespace rotorlab
