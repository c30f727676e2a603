#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rotorlab {

struct ColumnInfo {
  std::string key;  ///< The CSV header, unit included.
  std::string label;
  std::string chart;    ///< Columns with the same text share a chart, whose axis it labels; none if empty.
  int colour = 0;       ///< Index into the palette, shared with the marker that it belongs to.
  bool counts = false;  ///< Its values are counts or shares, which need only a narrow chart.
  bool startsHidden = false;  ///< Its chart is shown only on request.
  bool isOptional = false;    ///< Its chart is shown once it has values.
  std::string table;  ///< The columns that name a table are also written, with the time, as TABLE.csv.
  // The rest is for its chart. Of the first three, that of the chart's first column counts.
  std::string chartTitle;  ///< Shown in place of `chart`, which files and commands go by.
  std::optional<std::pair<double, double>> chartRange;  ///< What the axis always spans.
  std::string needs;       ///< A live parameter that must be "on" for it to have values.
  std::string aid;         ///< It is drawn only while this aid is on.
  double chartFactor = 1;  ///< On what is drawn; the label has to say so.
  std::string alias;       ///< A shorter name, by which a measure finds it too.
  /// Makes it a column of text, in a DataTable: each value is then a position in this list.
  std::shared_ptr<const std::vector<std::string>> texts;
};

/// One row of samples a tick. The first column is time; NaN marks a column that is not in use.
class Series {
 public:
  explicit Series(std::size_t columnCount = 1) : columnCount_(columnCount) {}

  std::size_t columnCount() const { return columnCount_; }
  std::size_t rowCount() const { return values_.size() / columnCount_; }
  double at(std::size_t row, std::size_t column) const { return values_[row * columnCount_ + column]; }
  double last(std::size_t column) const { return at(rowCount() - 1, column); }

  /// Whether any row has a value in the column.
  bool uses(std::size_t column) const;

  /// A short row is filled up with NaN.
  void addRow(const std::vector<double>& row);
  void append(const Series& later);
  void keepLast(std::size_t rows);
  /// The rows later than `after`, up to and including `until`.
  Series between(double after, double until) const;
  void dropAfter(double time);

 private:
  std::ptrdiff_t valuesUpTo(double time) const;

  std::size_t columnCount_;
  std::vector<double> values_;
};

/// A table that is written beside the series, as NAME.csv.
struct DataTable {
  std::string name;
  std::vector<ColumnInfo> columns;
  Series rows;
};

/// Quotes the text if it needs quotes, and keeps a spreadsheet from reading it as a formula.
std::string csvCell(const std::string& text);

/// Every column is written, whatever it holds. A cell without a value is empty.
std::string formatCsv(const std::vector<ColumnInfo>& columns, const Series& series);
/// The same, with only the columns at these positions.
std::string formatCsv(const std::vector<ColumnInfo>& columns, const Series& series,
                      const std::vector<std::size_t>& chosen);

}  // namespace rotorlab
