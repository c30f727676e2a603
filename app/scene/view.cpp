#include "app/scene/view.h"

#include <algorithm>

#include "app/scene/colours.h"

namespace rotorlab {

namespace {

const std::vector<std::string>& cutChoices() {
  static const std::vector<std::string> choices = {"off", "x", "y", "z"};
  return choices;
}

void declareSolidView(ParameterReader& reader) {
  reader.declare({"yaw", "Yaw", "°", -25.0, -360, 360, "The camera's turn round z. At 0 it looks along y."});
  reader.declare({"pitch", "Pitch", "°", 35.0, -90, 90, "The camera's height above the xy plane."});
  reader.declare({.key = "cut",
                  .label = "Cut",
                  .initial = "off",
                  .help = "The axis across which the body is cut open.",
                  .choices = cutChoices()});
  reader.declare({"cut_at", "Cut at", "", 0.5, 0, 1, "Where the cut is, as a share of the body."});
  reader.declare({.key = "look",
                  .label = "Look",
                  .initial = "surface",
                  .help = "At the surface, or through it.",
                  .choices = {"surface", "through"}});
  reader.declare({.key = "grain",
                  .label = "Grain",
                  .initial = "off",
                  .help = "Whether fibres are drawn.",
                  .choices = {"on", "off"}});
}

}  // namespace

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
  if (description.grid.isSolid()) declareSolidView(reader);
  return reader.finish();
}

View readView(const Settings& given, const Description& description) {
  const Parameters values = viewParameters(given, description);
  const auto field = std::ranges::find(description.fields, values.text("field"), &FieldInfo::key);
  View view{.field = static_cast<std::size_t>(field - description.fields.begin()),
            .colourMap = values.text("colours"),
            .showsMarks = values.text("marks") == "on",
            .speed = values.number("speed"),
            .zoom = values.number("zoom"),
            .centre = {values.number("centre_x"), values.number("centre_y")}};
  if (!description.grid.isSolid()) return view;
  view.yaw = values.number("yaw");
  view.pitch = values.number("pitch");
  view.cutAxis =
      static_cast<int>(std::ranges::find(cutChoices(), values.text("cut")) - cutChoices().begin()) - 1;
  view.cutAt = values.number("cut_at");
  view.seesThrough = values.text("look") == "through";
  view.showsGrain = values.text("grain") == "on";
  return view;
}

Settings settingsOf(const View& view, const Description& description) {
  Settings settings = {{"field", {description.fields.at(view.field).key}},
                       {"colours", {view.colourMap}},
                       {"marks", {view.showsMarks ? "on" : "off"}},
                       {"speed", {view.speed}},
                       {"zoom", {view.zoom}},
                       {"centre_x", {view.centre.x}},
                       {"centre_y", {view.centre.y}}};
  if (!description.grid.isSolid()) return settings;
  settings.insert({{"yaw", {view.yaw}},
                   {"pitch", {view.pitch}},
                   {"cut", {*std::next(cutChoices().begin(), view.cutAxis + 1)}},
                   {"cut_at", {view.cutAt}},
                   {"look", {view.seesThrough ? "through" : "surface"}},
                   {"grain", {view.showsGrain ? "on" : "off"}}});
  return settings;
}

}  // namespace rotorlab
