#pragma once

#include <QChartView>
#include <map>

#include "core/simulation/series.h"

class QLineSeries;
class QValueAxis;

namespace rotorlab {

/// The columns of a series that share an axis, against time.
class TraceChart : public QChartView {
 public:
  TraceChart(const std::string& title, const std::string& timeTitle);

  void addColumn(std::size_t index, const ColumnInfo& column);

  /// Shows the rows from `from` to `to` in time.
  void plot(const Series& series, double from, double to);

 private:
  void fitValues(double lowest, double highest);

  QValueAxis* time_;
  QValueAxis* values_;
  std::map<std::size_t, QLineSeries*> lines_;
  bool counts_ = false;
};

}  // namespace rotorlab
