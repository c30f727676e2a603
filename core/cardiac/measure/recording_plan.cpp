#include "core/cardiac/measure/recording_plan.h"

#include "core/cardiac/cell/cell_variables.h"
#include "core/geometry/vectors.h"
#include "core/simulation/field_data.h"
#include "core/support/csv_rows.h"
#include "core/support/files.h"
#include "core/support/text.h"

#include <fmt/core.h>
#include <algorithm>
#include <set>

namespace rotorlab {

namespace {

using Places = std::vector<RecordingPlan::Place>;

constexpr std::size_t mostCurvesInAChart = 4;

/// A missing y or z is `usual`'s.
RecordingPlan::Place placeOfCells(std::vector<std::string> cells, Point usual, const std::string& origin) {
  RecordingPlan::Place place;
  if (!parseNumber(cells[0]) || cells.size() == 4) {
    place.name = cells[0];
    cells.erase(cells.begin());
  }
  if (cells.empty() || cells.size() > 3)
    throw InputError(origin, "a place is x, y and z in mm, perhaps after a name.");
  if (place.name.find_first_of(",:\n") != std::string::npos)
    throw InputError(
        origin,
        fmt::format("the name '{}' has a comma or a colon, which a column's name cannot.", place.name));
  glm::dvec3 position = vectorOf(usual);
  for (std::size_t axis = 0; axis < cells.size(); ++axis) {
    const std::optional<double> number = parseNumber(cells[axis]);
    if (!number) throw InputError(origin, whyNotANumber(cells[axis]) + ".");
    position[static_cast<int>(axis)] = *number;
  }
  place.position = pointOf(position);
  return place;
}

Places placesInFile(const std::string& text, const std::string& file, Point usual) {
  Places places;
  std::optional<std::array<std::size_t, 4>> header;
  int line = 0;
  for (const std::string& row : split(text, '\n')) {
    const std::string origin = fmt::format("{}:{}", file, ++line);
    std::vector<std::string> cells = cellsOfRow(row);
    if (cells.empty() || cells[0].starts_with('#')) continue;
    if (!header) {
      header = columnsOfHeader(cells, false);
      // A title may stand above the header.
      if (header || cells.size() == 1) continue;
      throw InputError(
          origin,
          "the file must begin with a header that names the columns x and y, and perhaps z and a name.");
    }
    const auto [name, x, y, z] = *header;
    if (cells.size() <= std::max(x, y)) throw InputError(origin, "a row needs x and y.");
    const bool hasZ = z < cells.size() && !cells[z].empty();
    const RecordingPlan::Place place = placeOfCells({name < cells.size() ? cells[name] : "", cells[x],
                                                     cells[y], hasZ ? cells[z] : fmt::format("{}", usual.z)},
                                                    usual, origin);
    if (!place.name.empty() && std::ranges::count(places, place.name, &RecordingPlan::Place::name) > 0)
      throw InputError(origin, fmt::format("the name '{}' is given twice.", place.name));
    places.push_back(place);
  }
  if (places.empty())
    throw InputError(file, "there are no places in it. It needs the columns x and y, in mm.");
  return places;
}

/// Only in a cable is x enough.
Places placesInList(const std::string& list, bool isCable, Point usual, const std::string& origin) {
  Places places;
  for (const std::string& one : split(list, ';')) {
    const std::vector<std::string> words = wordsOf(one);
    if (words.empty()) continue;
    const auto isNumber = [](const std::string& word) { return parseNumber(word).has_value(); };
    const auto hasComma = [](const std::string& word) { return word.find(',') != std::string::npos; };
    if (std::ranges::any_of(words, hasComma) || (!isCable && std::ranges::count_if(words, isNumber) == 1))
      throw InputError(origin, fmt::format("the place '{}' is unclear. Give x and y with a space between "
                                           "them, and a point before decimals, as in \"3 2.5; 6 7\".",
                                           trim(one)));
    places.push_back(placeOfCells(words, usual, origin));
  }
  return places;
}

/// Row by row from the lower left. With a spacing of 0, they are spread over the tissue.
Places placesOnGrid(const std::string& text, double spacing, Point centre, const Bounds& box,
                    const std::string& origin) {
  const std::vector<std::string> sides = split(lowerCase(text), 'x');
  if (sides.size() != 2)
    throw InputError(origin, fmt::format("'{}' is not a grid. Write columns x rows, as in \"8x8\".", text));
  const auto countOf = [&](std::size_t side) {
    return static_cast<int>(
        std::get<double>(checked({.key = "a side of the grid", .minimum = 1, .maximum = 1000, .whole = true},
                                 {std::string(trim(sides[side])), origin})));
  };
  const glm::ivec2 counts(countOf(0), countOf(1));
  const glm::dvec2 step = spacing > 0
                              ? glm::dvec2(spacing)
                              : glm::dvec2(vectorOf(box.high) - vectorOf(box.low)) / glm::dvec2(counts);
  Places places;
  for (int row = 0; row < counts.y; ++row) {
    for (int column = 0; column < counts.x; ++column)
      places.push_back({"",
                        {centre.x + (column - 0.5 * (counts.x - 1)) * step.x,
                         centre.y + (row - 0.5 * (counts.y - 1)) * step.y, centre.z}});
  }
  return places;
}

/// Names those that have none by `group`'s first letter and their number.
Places declarePlaces(ParameterReader& reader, Scenario& scenario, const std::string& group, const Bounds& box,
                     Point usual) {
  const auto text = [&](const std::string& key, const char* label, const char* help) {
    return reader.text({.key = group + key, .label = label, .initial = "", .help = help, .isText = true});
  };
  const std::string list = text(
      ".places", "Places", "Such as \"5 5; 10 5\", in mm; or a CSV file with the columns name, x, y and z.");
  const std::string grid = text(".grid", "Grid", "Columns x rows, such as \"8x8\", in a plane of x and y.");
  Places places;
  if (extensionOf(list) == ".csv") {
    places = placesInFile(scenario.attach(list), list, usual);
  } else {
    places = placesInList(list, box.low.y == box.high.y && box.low.z == box.high.z, usual,
                          reader.originOf(group + ".places"));
  }
  if (!grid.empty()) {
    const double spacing = reader.number({group + ".spacing", "Spacing", "mm", 0.0, 0, 1000,
                                          "Of the grid. At 0 it is spread over the tissue."});
    const auto coordinate = [&](const char* axis, double initial) {
      return reader.number({group + "." + axis, axis, "mm", initial, -1e5, 1e5, "The middle of the grid."});
    };
    const Point centre{coordinate("x", usual.x), coordinate("y", usual.y), coordinate("z", usual.z)};
    std::ranges::copy(placesOnGrid(grid, spacing, centre, box, reader.originOf(group + ".grid")),
                      std::back_inserter(places));
  }
  std::set<std::string> names;
  for (RecordingPlan::Place& place : places) {
    if (place.name.empty()) place.name = fmt::format("{}{}", group[0], names.size() + 1);
    if (!names.insert(place.name).second)
      throw InputError(reader.originOf(group + ".places"),
                       fmt::format("the name '{}' is given twice.", place.name));
  }
  return places;
}

std::vector<std::pair<std::size_t, std::size_t>> declarePairs(ParameterReader& reader,
                                                              const Places& electrodes) {
  constexpr const char* key = "electrodes.pairs";
  const std::string text = reader.text({.key = key,
                                        .label = "Bipolar pairs",
                                        .initial = "",
                                        .help = "Such as \"e1-e2 e3-e4\"; or neighbours, for the first with "
                                                "the second, the third with the fourth, and so on.",
                                        .isText = true});
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  if (lowerCase(text) == "neighbours" || lowerCase(text) == "neighbors") {
    if (electrodes.size() % 2 == 1)
      throw InputError(reader.originOf(key), "neighbours needs an even number of electrodes.");
    for (std::size_t first = 0; first < electrodes.size(); first += 2) pairs.emplace_back(first, first + 1);
    return pairs;
  }
  std::vector<std::string> names(electrodes.size());
  std::ranges::transform(electrodes, names.begin(), &RecordingPlan::Place::name);
  for (std::string& name : names)
    std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  const auto indexOf = [&](const std::string& name) {
    const auto match = matchWord(name, names);
    if (!match)
      throw InputError(reader.originOf(key),
                       fmt::format("there is no electrode '{}'. {}", name, suggestion(name, names)));
    return static_cast<std::size_t>(std::ranges::find(names, *match) - names.begin());
  };
  for (const std::string& word : wordsOf(text)) {
    const std::vector<std::string> ends = split(word, '-');
    if (ends.size() != 2)
      throw InputError(
          reader.originOf(key),
          fmt::format("'{}' is not a pair such as e1-e2. For a space or a hyphen in a name, write _.", word));
    pairs.emplace_back(indexOf(ends[0]), indexOf(ends[1]));
  }
  return pairs;
}

/// A chart has only its first few curves, since more could not be told apart.
void addColumn(RecordingPlan& plan, std::string key, const std::string& label, const std::string& chart,
               std::size_t number) {
  plan.columns.push_back({std::move(key), label, number < mostCurvesInAChart ? chart : "",
                          static_cast<int>(number % mostCurvesInAChart) + 1});
}

}  // namespace

RecordingPlan declareRecording(ParameterReader& reader, Scenario& scenario, const Domain& domain,
                               const CellModel& model) {
  constexpr double electrodeHeight = 1;
  const Bounds box = domain.bounds();
  RecordingPlan plan;
  reader.beginGroup("Array of probes");
  plan.probes = declarePlaces(reader, scenario, "probes", box, box.middle());
  const std::string names = reader.text({.key = "probes.variables",
                                         .label = "Variables",
                                         .initial = "Vm",
                                         .help = "What each probe records: any states, currents and other "
                                                 "formulas of the cell model, such as \"Vm Cai\".",
                                         .isText = true});
  for (const std::string& name : wordsOf(names))
    plan.variables.push_back(fullNameOf(name, model, reader.originOf("probes.variables")));
  if (plan.probes.empty() && names != "Vm")
    throw InputError(reader.originOf("probes.variables"),
                     "probes.variables needs probes.places or probes.grid.");
  for (std::size_t probe = 0; probe < plan.probes.size(); ++probe) {
    const auto& [name, position] = plan.probes[probe];
    if (box.distanceTo(position) > box.longestSide() / 10)
      throw InputError(reader.originOf("probes.places"),
                       fmt::format("the probe {} at ({:g}, {:g}, {:g}) mm is far outside the tissue.", name,
                                   position.x, position.y, position.z));
    for (const std::string& variable : plan.variables) {
      const FieldInfo info = infoOfVariable(variable, model);
      addColumn(plan, name + "_" + columnKeyOf(info), name,
                fmt::format("{} at the probes{}", variable, info.unit.empty() ? "" : " (" + info.unit + ")"),
                probe);
    }
  }

  reader.beginGroup("Array of electrodes");
  plan.electrodes = declarePlaces(
      reader, scenario, "electrodes", box,
      {box.middle().x, box.middle().y, box.high.z + std::max(electrodeHeight, domain.grid.spacing)});
  // In mm. No body is larger.
  constexpr double farthest = 1000;
  const auto isFar = [&](const RecordingPlan::Place& place) {
    return box.distanceTo(place.position) > farthest;
  };
  if (const auto far = std::ranges::find_if(plan.electrodes, isFar); far != plan.electrodes.end())
    scenario.notices.push_back(
        fmt::format("The electrode {} is over a metre from the tissue. Places are in mm.", far->name));
  plan.pairs = declarePairs(reader, plan.electrodes);
  for (std::size_t index = 0; index < plan.electrodes.size(); ++index)
    addColumn(plan, plan.electrodes[index].name + "_mV", plan.electrodes[index].name, "Unipolar (mV)", index);
  for (std::size_t index = 0; index < plan.pairs.size(); ++index) {
    const std::string name =
        plan.electrodes[plan.pairs[index].first].name + "-" + plan.electrodes[plan.pairs[index].second].name;
    addColumn(plan, name + "_mV", name, "Bipolar (mV)", index);
  }
  return plan;
}

}  // namespace rotorlab
