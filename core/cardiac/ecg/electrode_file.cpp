#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/cardiac/ecg/body.h"
#include "core/support/csv_rows.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

ElectrodePlaces inTheirOrder(const std::map<std::string, Point>& found, const std::vector<std::string>& names,
                             const std::string& file) {
  ElectrodePlaces places;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!found.contains(names[i]))
      throw InputError(file, fmt::format("the electrode {} is missing. Twelve leads need {}.", names[i],
                                         join(names, ", ")));
    places[i] = found.at(names[i]);
  }
  return places;
}

}  // namespace

ElectrodePlaces parseElectrodes(const std::string& text, const std::string& file) {
  const std::vector<std::string> names(electrodeNames.begin(), electrodeNames.end());
  std::map<std::string, Point> found;
  std::optional<std::array<std::size_t, 4>> header;
  int line = 0;
  for (const std::string& row : split(text, '\n')) {
    const std::string place = fmt::format("{}:{}", file, ++line);
    const std::vector<std::string> cells = cellsOfRow(row);
    if (cells.empty() || cells[0].starts_with('#')) continue;
    if (found.empty() && !header) {
      header = columnsOfHeader(cells);
      if (header) continue;
    }
    const std::array columns = header.value_or(std::array<std::size_t, 4>{0, 1, 2, 3});
    if (cells.size() <= std::ranges::max(columns) || (!header && cells.size() > 4))
      throw InputError(
          place, "a row needs an electrode's name, x, y and z, with commas or semicolons between them.");
    // The right leg's electrode is the earth, and no lead reads it.
    if (lowerCase(cells[columns[0]]) == "rl") continue;
    const std::optional<std::string> name = matchWord(cells[columns[0]], names);
    if (!name)
      throw InputError(place, fmt::format("'{}' is no electrode. {}", cells[columns[0]],
                                          suggestion(cells[columns[0]], names)));
    const auto coordinate = [&](std::size_t column) {
      if (const std::optional<double> number = parseNumber(cells[column])) return *number;
      throw InputError(place, fmt::format("{}: {}.", *name, whyNotANumber(cells[column])));
    };
    if (!found.emplace(*name, Point{coordinate(columns[1]), coordinate(columns[2]), coordinate(columns[3])})
             .second)
      throw InputError(place, *name + " is given twice.");
  }
  return inTheirOrder(found, names, file);
}

}  // namespace rotorlab
