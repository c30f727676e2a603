#include "lib/view/view.h"

#include <algorithm>

#include <fmt/core.h>

#include "core/simulation/named_views.h"
#include "core/support/text.h"
#include "lib/view/colour_maps.h"

namespace rotorlab {

namespace {

const std::vector<std::string>& cutChoices() {
  static const std::vector<std::string> choices = {"off", "x", "y", "z", "oblique"};
  return choices;
}

const std::vector<std::string>& lookChoices() {
  static const std::vector<std::string> choices = {"surface", "through", "inside"};
  return choices;
}

constexpr std::string_view axisNames = "xyz";

void declareInsideView(ParameterReader& reader) {
  reader.declare({.key = "slices",
                  .label = "Slices",
                  .initial = "none",
                  .help = "The axes across which the inside is sliced.",
                  .choices = {"none", "x", "y", "z", "xy", "xz", "yz", "xyz"}});
  for (const char axis : axisNames) {
    reader.declare({fmt::format("slice_{}", axis), fmt::format("Slice across {}", axis), "", 0.5, 0, 1,
                    "Where it is, as a share of the box.", true});
  }
  reader.declare({.key = "isosurfaces",
                  .label = "Isosurfaces",
                  .minimum = 0,
                  .maximum = View::mostLevels,
                  .help = "How many are drawn inside.",
                  .whole = true});
  constexpr std::array<double, View::mostLevels> levels = {0.3, 0.5, 0.8, 0.15};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    reader.declare({fmt::format("level_{}", i + 1), fmt::format("Isosurface {}", i + 1), "", levels[i], 0, 1,
                    "Its value, as a share of the colour bar.", true});
  }
}

void declareColourRange(ParameterReader& reader, const FieldInfo& field) {
  constexpr double largest = 1e37;
  reader.declare({"low", "Lowest colour", field.unit, field.minimum, -largest, largest,
                  "The value at the foot of the colour bar."});
  reader.declare({"high", "Highest colour", field.unit, field.maximum, -largest, largest,
                  "The value at the top of the colour bar."});
  reader.declare({.key = "scale",
                  .label = "Scale",
                  .initial = "auto",
                  .help = "Of the colour bar.",
                  .choices = {"auto", "linear", "log"}});
}

void declareSolidView(ParameterReader& reader) {
  reader.declare({"yaw", "Yaw", "°", -25.0, -360, 360, "The camera's turn round z. At 0 it looks along y."});
  reader.declare({"pitch", "Pitch", "°", 35.0, -90, 90, "The camera's height above the xy plane."});
  reader.declare({"roll", "Roll", "°", 0.0, -360, 360, "By how much the picture is turned anticlockwise."});
  reader.declare({.key = "cut",
                  .label = "Cut",
                  .initial = "off",
                  .help = "The axis across which the body is cut open.",
                  .choices = cutChoices()});
  reader.declare({"cut_at", "Cut at", "", 0.5, 0, 1, "Where the cut is, as a share of the body."});
  reader.declare(
      {"cut_yaw", "Cut's yaw", "°", 0.0, -360, 360, "An oblique cut faces a camera with this yaw."});
  reader.declare(
      {"cut_pitch", "Cut's pitch", "°", 0.0, -90, 90, "An oblique cut faces a camera with this pitch."});
  reader.declare({.key = "labels",
                  .label = "Labels",
                  .initial = "off",
                  .help = "Whether the parts of a heart are named.",
                  .choices = {"on", "off"}});
  reader.declare({.key = "look",
                  .label = "Look",
                  .initial = "surface",
                  .help = "At the surface, through it, or at slices and isosurfaces inside.",
                  .choices = lookChoices()});
  reader.declare({.key = "grain",
                  .label = "Fibres",
                  .initial = "off",
                  .help = "Whether fibres are drawn.",
                  .choices = {"on", "off"}});
}

ParameterSpec presetSpec(const Description& description) {
  ParameterSpec spec{.key = "preset",
                     .label = "Named view",
                     .initial = "none",
                     .help = "Sets the camera and the cut. Keys beside it change what it sets.",
                     .choices = {"none"}};
  for (const NamedView& view : namedViewsOf(description)) spec.choices.push_back(view.name);
  return spec;
}

/// With keys in lower case. A named view yields to the keys beside it, but not to those of a scenario over
/// which it was set.
Settings withPresetSpeltOut(const Settings& given, const Description& description) {
  Settings settings;
  for (const auto& [key, setting] : given) settings[lowerCase(key)] = setting;
  if (!showsSolid(description) || !settings.contains("preset")) return settings;
  const Setting preset = settings.at("preset");
  const std::string name = toText(checked(presetSpec(description), preset));
  for (const NamedView& view : namedViewsOf(description)) {
    for (const auto& [key, setting] : view.name == name ? view.view : Settings()) {
      if (!settings.contains(key) || settings.at(key).precedence < preset.precedence) settings[key] = setting;
    }
  }
  return settings;
}

}  // namespace

std::vector<double> View::shownLevels() const {
  std::vector<double> shown(levels.begin(), levels.begin() + (look == Look::Inside ? levelCount : 0));
  std::ranges::sort(shown);
  return shown;
}

Parameters viewParameters(const Settings& given, const Description& description) {
  Settings settings = description.presentation.view;
  for (const auto& [key, setting] : withPresetSpeltOut(given, description)) settings[key] = setting;
  std::vector<std::string> fields(description.fields().size());
  std::ranges::transform(description.fields(), fields.begin(), &FieldInfo::key);
  const bool isTree = description.find<TreeOutput>() != nullptr;
  ParameterReader reader(settings);
  reader.beginGroup("View");
  const std::string field = reader.text({.key = "field",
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
  reader.declare({.key = "charts",
                  .label = "Charts",
                  .initial = "",
                  .help = "The names of those to show, with commas between them, if not the usual ones.",
                  .isText = true});
  reader.declare({"speed", "Speed", "", 0.25, 0.0001, View::fastest,
                  "Simulated time over real time, in the window and in movies."});
  reader.declare({"zoom", "Zoom", "", 1.0, 1, isTree ? View::largestTreeZoom : View::largestZoom,
                  "At 1 the whole field is in view."});
  reader.declare({"centre_x", "Centre x", "", 0.5, 0, 1, "The middle of the view, as a share of the width."});
  reader.declare(
      {"centre_y", "Centre y", "", 0.5, 0, 1, "The middle of the view, as a share of the height."});
  reader.declare({"chart_span", "Span of the charts", description.clock.unit, 0.0, 0, Clock::latestTime,
                  "How far back the charts reach. At 0, and at most, it is the simulation's usual span."});
  for (const AidOutput& aid : description.all<AidOutput>()) {
    reader.declare({.key = aid.key,
                    .label = aid.label,
                    .initial = aid.isUsuallyOn ? "on" : "off",
                    .help = aid.help,
                    .choices = {"on", "off"}});
  }
  if (isTree) {
    reader.declare({.key = "look",
                    .label = "Look",
                    .initial = "tree",
                    .help = "At the history of divisions, or at the membranes one inside another.",
                    .choices = {"tree", "nested"}});
  }
  if (showsSolid(description)) {
    reader.declare(presetSpec(description));
    declareSolidView(reader);
    declareInsideView(reader);
    declareColourRange(reader, *std::ranges::find(description.fields(), field, &FieldInfo::key));
  }
  return reader.finish();
}

View readView(const Settings& given, const Description& description) {
  const Parameters values = viewParameters(given, description);
  const auto field = std::ranges::find(description.fields(), values.text("field"), &FieldInfo::key);
  View view{.field = static_cast<std::size_t>(field - description.fields().begin()),
            .colourMap = values.text("colours"),
            .showsMarks = values.text("marks") == "on",
            .charts = values.text("charts"),
            .speed = values.number("speed"),
            .zoom = values.number("zoom"),
            .centre = {values.number("centre_x"), values.number("centre_y")}};
  view.chartSpan = values.number("chart_span");
  for (const AidOutput& aid : description.all<AidOutput>()) {
    if (values.text(aid.key) == "on") view.aids.insert(aid.key);
  }
  if (description.find<TreeOutput>() != nullptr)
    view.look = values.text("look") == "tree" ? View::Look::Pedigree : View::Look::Nested;
  if (!showsSolid(description)) return view;
  view.yaw = values.number("yaw");
  view.pitch = values.number("pitch");
  view.cutAxis =
      static_cast<int>(std::ranges::find(cutChoices(), values.text("cut")) - cutChoices().begin()) - 1;
  view.cutAt = values.number("cut_at");
  view.roll = values.number("roll");
  view.cutYaw = values.number("cut_yaw");
  view.cutPitch = values.number("cut_pitch");
  view.showsLabels = values.text("labels") == "on";
  view.look =
      static_cast<View::Look>(std::ranges::find(lookChoices(), values.text("look")) - lookChoices().begin());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    view.showsSlice[axis] = values.text("slices").find(axisNames[axis]) != std::string::npos;
    view.sliceAt[axis] = values.number(fmt::format("slice_{}", axisNames[axis]));
  }
  view.levelCount = static_cast<std::size_t>(values.number("isosurfaces"));
  for (std::size_t i = 0; i < View::mostLevels; ++i)
    view.levels[i] = values.number(fmt::format("level_{}", i + 1));
  for (const auto& entry : given) {
    if (lowerCase(entry.first) == "low") view.range.low = values.number("low");
    if (lowerCase(entry.first) == "high") view.range.high = values.number("high");
  }
  if (values.text("scale") != "auto") view.range.isLogarithmic = values.text("scale") == "log";
  view.showsFibres = values.text("grain") == "on";
  return view;
}

Settings settingsOf(const View& view, const Description& description) {
  Settings settings = {{"field", {description.fields().at(view.field).key}},
                       {"colours", {view.colourMap}},
                       {"marks", {view.showsMarks ? "on" : "off"}},
                       {"speed", {view.speed}},
                       {"zoom", {view.zoom}},
                       {"centre_x", {view.centre.x}},
                       {"centre_y", {view.centre.y}}};
  if (!view.charts.empty()) settings["charts"] = {view.charts};
  if (view.chartSpan > 0) settings["chart_span"] = {view.chartSpan};
  for (const AidOutput& aid : description.all<AidOutput>()) {
    if (view.aids.contains(aid.key) != aid.isUsuallyOn) settings[aid.key] = {aid.isUsuallyOn ? "off" : "on"};
  }
  if (description.find<TreeOutput>() != nullptr)
    settings["look"] = {view.look == View::Look::Pedigree ? "tree" : "nested"};
  if (!showsSolid(description)) return settings;
  settings.insert({{"yaw", {view.yaw}},
                   {"pitch", {view.pitch}},
                   {"cut", {*std::next(cutChoices().begin(), view.cutAxis + 1)}},
                   {"cut_at", {view.cutAt}},
                   {"roll", {view.roll}},
                   {"cut_yaw", {view.cutYaw}},
                   {"cut_pitch", {view.cutPitch}},
                   {"labels", {view.showsLabels ? "on" : "off"}},
                   {"look", {lookChoices()[static_cast<std::size_t>(view.look)]}},
                   {"grain", {view.showsFibres ? "on" : "off"}},
                   {"isosurfaces", {static_cast<double>(view.levelCount)}}});
  std::string slices;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (view.showsSlice[axis]) slices += axisNames[axis];
    settings[fmt::format("slice_{}", axisNames[axis])] = {view.sliceAt[axis]};
  }
  settings["slices"] = {slices.empty() ? "none" : slices};
  for (std::size_t i = 0; i < View::mostLevels; ++i)
    settings[fmt::format("level_{}", i + 1)] = {view.levels[i]};
  if (view.range.low) settings["low"] = {*view.range.low};
  if (view.range.high) settings["high"] = {*view.range.high};
  if (view.range.isLogarithmic) settings["scale"] = {*view.range.isLogarithmic ? "log" : "linear"};
  return settings;
}

View viewFor(const Description& description, View view, const Description& madeFor) {
  const auto same =
      std::ranges::find(description.fields(), madeFor.fields().at(view.field).key, &FieldInfo::key);
  view.field =
      same == description.fields().end() ? 0 : static_cast<std::size_t>(same - description.fields().begin());
  return view;
}

View changedView(const View& view, const Settings& changes, const Description& description) {
  Settings settings = settingsOf(view, description);
  for (const auto& [key, setting] : withPresetSpeltOut(changes, description)) settings[key] = setting;
  return readView(settings, description);
}

Settings changesBetween(const View& before, const View& after, const Description& description) {
  const Settings old = viewParameters(settingsOf(before, description), description).settings();
  Settings changes = viewParameters(settingsOf(after, description), description).settings();
  std::erase_if(changes, [&](const auto& entry) { return old.at(entry.first).value == entry.second.value; });
  // The ends of the colour bar follow the field, unless they were chosen.
  if (!after.range.low) changes.erase("low");
  if (!after.range.high) changes.erase("high");
  return changes;
}

}  // namespace rotorlab
