#include "app/scene/view.h"

#include <algorithm>

#include "app/scene/colours.h"

namespace rotorlab {

Parameters viewParameters(const Settings& given, const Description& description) {
  std::vector<std::string> fields(description.fields.size());
  std::ranges::transform(description.fields, fields.begin(), &FieldInfo::key);
  ParameterReader reader(given);
  reader.beginGroup("View");
  reader.declare({.key = "field",
                  .label = "Show",
                  .initial = fields[0],
                  .help = "The variable that is drawn.",
                  .choices = fields});
  reader.declare({.key = "colours",
                  .label = "Colours",
                  .initial = colourMapNames()[0],
                  .help = "The colour map.",
                  .choices = colourMapNames()});
  reader.declare({.key = "marks",
                  .label = "Marks",
                  .initial = "on",
                  .help = "Whether tips, trails and probes are drawn.",
                  .choices = {"on", "off"}});
  reader.declare({"speed", "Speed", "", 0.25, 0.0001, View::flatOut,
                  "Simulated time over real time, in the window and in movies."});
  reader.declare({"zoom", "Zoom", "", 1.0, 1, View::largestZoom, "At 1 the whole field is in view."});
  reader.declare({"centre_x", "Centre x", "", 0.5, 0, 1, "The middle of the view, as a share of the width."});
  reader.declare(
      {"centre_y", "Centre y", "", 0.5, 0, 1, "The middle of the view, as a share of the height."});
  return reader.finish();
}

View readView(const Settings& given, const Description& description) {
  const Parameters values = viewParameters(given, description);
  const auto field = std::ranges::find(description.fields, values.text("field"), &FieldInfo::key);
  return {.field = static_cast<std::size_t>(field - description.fields.begin()),
          .colourMap = values.text("colours"),
          .showsMarks = values.text("marks") == "on",
          .speed = values.number("speed"),
          .zoom = values.number("zoom"),
          .centre = {values.number("centre_x"), values.number("centre_y")}};
}

Settings settingsOf(const View& view, const Description& description) {
  return {{"field", {description.fields.at(view.field).key}},
          {"colours", {view.colourMap}},
          {"marks", {view.showsMarks ? "on" : "off"}},
          {"speed", {view.speed}},
          {"zoom", {view.zoom}},
          {"centre_x", {view.centre.x}},
          {"centre_y", {view.centre.y}}};
}

}  // namespace rotorlab
