#pragma once

#include <array>
#include <set>

#include "app/charts/chart.h"
#include "core/simulation/aid.h"
#include "core/simulation/series.h"

namespace rotorlab {

/// The columns of a series that share an axis, against time. That axis only ever grows, so the curves hold
/// still.
class TraceChart : public Chart {
 public:
  /// `first` is its first column.
  TraceChart(const ColumnInfo& first, const std::string& timeTitle);

  /// `side` is 1 for a column of the copy in a comparison.
  void addColumn(std::size_t side, std::size_t index, const ColumnInfo& column);
  /// Shows the rows from `from` to `to` in time. `aids` are the keys of those that are on.
  void plot(const std::array<Series, 2>& sides, double from, double to, const std::set<std::string>& aids);
  void setNotes(ChartNotes notes) { notes_ = std::move(notes); }
  /// From now on a curve stays in the legend once it has been there.
  void holdLegend() { holdsLegend_ = true; }
  std::vector<Key> legend() const override;

 protected:
  void drawForeground(QPainter* painter, const QRectF& area) override;

 private:
  struct Line {
    std::size_t side = 0;
    std::size_t index = 0;
    ColumnInfo column;
    QLineSeries* series = nullptr;
  };

  void fitValues();
  void drawLabels(QPainter& painter) const;

  std::vector<Line> lines_;
  ChartNotes notes_;
  bool counts_;
  std::optional<std::pair<double, double>> usualRange_;
  double lowest_ = HUGE_VAL;  ///< Of all that it has shown.
  double highest_ = -HUGE_VAL;
  bool holdsLegend_ = false;
};

}  // namespace rotorlab
