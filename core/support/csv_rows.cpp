#include "core/support/csv_rows.h"

#include "core/support/text.h"

#include <algorithm>

namespace rotorlab {

/// Spreadsheets that write decimal commas separate with semicolons or tabs.
std::vector<std::string> cellsOfRow(const std::string& row) {
  // Every second piece lies between quotes, where no character separates.
  const std::vector<std::string> pieces = split(row, '"');
  std::string outside;
  for (std::size_t piece = 0; piece < pieces.size(); piece += 2) outside += pieces[piece];
  const std::size_t other = outside.find_first_of(";\t");
  const char separator = other == std::string::npos ? ',' : outside[other];
  std::vector<std::string> cells(1);
  bool isQuoted = false;
  for (const char letter : row) {
    if (letter == '"') {
      isQuoted = !isQuoted;
    } else if (letter == separator && !isQuoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  for (std::string& cell : cells) cell = trim(cell);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<std::array<std::size_t, 4>> columnsOfHeader(const std::vector<std::string>& cells,
                                                          bool needsZ) {
  std::array<std::size_t, 4> columns{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto found = std::ranges::find_if(cells, [&](const std::string& cell) {
      return lowerCase(cell.substr(0, cell.find_first_of(" _(["))) == std::string(1, "xyz"[axis]);
    });
    if (found == cells.end() && (axis < 2 || needsZ)) return std::nullopt;
    columns[1 + axis] = static_cast<std::size_t>(found - cells.begin());
  }
  while (std::count(columns.begin() + 1, columns.end(), columns[0]) > 0) ++columns[0];
  return columns;
}

}  // namespace rotorlab
