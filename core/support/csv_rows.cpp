#include "core/support/csv_rows.h"

#include "core/support/text.h"

#include <algorithm>

namespace rotorlab {

/// Spreadsheets that write decimal commas separate with semicolons or tabs.
std::vector<std::string> cellsOfRow(const std::string& row) {
  const std::size_t other = row.find_first_of(";\t");
  std::vector<std::string> cells = split(row, other == std::string::npos ? ',' : row[other]);
  for (std::string& cell : cells) {
    std::erase(cell, '"');
    cell = trim(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<std::array<std::size_t, 4>> columnsOfHeader(const std::vector<std::string>& cells) {
  std::array<std::size_t, 4> columns{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto found = std::ranges::find_if(cells, [&](const std::string& cell) {
      return lowerCase(cell.substr(0, cell.find_first_of(" _(["))) == std::string(1, "xyz"[axis]);
    });
    if (found == cells.end()) return std::nullopt;
    columns[1 + axis] = static_cast<std::size_t>(found - cells.begin());
  }
  while (std::count(columns.begin() + 1, columns.end(), columns[0]) > 0) ++columns[0];
  return columns;
}

}  // namespace rotorlab
