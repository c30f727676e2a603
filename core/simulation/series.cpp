#include "core/simulation/series.h"

#include <fmt/core.h>

#include <cmath>
#include <iterator>
#include <numeric>
#include <span>

#include "core/support/text.h"

namespace rotorlab {

bool Series::uses(std::size_t column) const {
  for (std::size_t row = 0; row < rowCount(); ++row) {
    if (!std::isnan(at(row, column))) return true;
  }
  return false;
}

void Series::addRow(const std::vector<double>& row) {
  const std::size_t end = values_.size() + columnCount_;
  values_.insert(values_.end(), row.begin(), row.end());
  values_.resize(end, std::nan(""));
}

void Series::append(const Series& later) {
  values_.insert(values_.end(), later.values_.begin(), later.values_.end());
}

void Series::keepLast(std::size_t rows) {
  if (rowCount() <= rows) return;
  values_.erase(values_.begin(), values_.end() - static_cast<std::ptrdiff_t>(rows * columnCount_));
}

std::ptrdiff_t Series::valuesUpTo(double time) const {
  std::size_t low = 0;
  for (std::size_t high = rowCount(); low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (at(middle, 0) <= time) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return static_cast<std::ptrdiff_t>(low * columnCount_);
}

Series Series::between(double after, double until) const {
  Series part(columnCount_);
  if (until > after)
    part.values_.assign(values_.begin() + valuesUpTo(after), values_.begin() + valuesUpTo(until));
  return part;
}

void Series::dropAfter(double time) {
  values_.erase(values_.begin() + valuesUpTo(time), values_.end());
}

std::string csvCell(const std::string& text) {
  const bool looksLikeFormula = !text.empty() &&
                                std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos &&
                                !parseNumber(text);
  std::string cell = looksLikeFormula ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return text.find_first_of(",\"\n\r") == std::string::npos ? cell : '"' + cell + '"';
}

std::string formatCsv(const std::vector<ColumnInfo>& columns, const Series& series) {
  std::vector<std::size_t> all(columns.size());
  std::iota(all.begin(), all.end(), 0);
  return formatCsv(columns, series, all);
}

std::string formatCsv(const std::vector<ColumnInfo>& columns, const Series& series,
                      const std::vector<std::size_t>& chosen) {
  std::string csv = csvCell(columns[chosen.at(0)].key);
  for (const std::size_t column : std::span(chosen).subspan(1)) csv += "," + csvCell(columns[column].key);
  csv += '\n';
  for (std::size_t row = 0; row < series.rowCount(); ++row) {
    for (const std::size_t column : chosen) {
      const double value = series.at(row, column);
      const bool isFirst = column == chosen[0];
      if (!isFirst) csv += ',';
      if (columns[column].texts) {
        csv += csvCell(columns[column].texts->at(static_cast<std::size_t>(value)));
      } else if (isFirst) {
        fmt::format_to(std::back_inserter(csv), "{:.12g}", value);
      } else if (!std::isnan(value)) {
        fmt::format_to(std::back_inserter(csv), "{:.{}g}", value, value == std::floor(value) ? 16 : 9);
      }
    }
    csv += '\n';
  }
  return csv;
}

}  // namespace rotorlab
