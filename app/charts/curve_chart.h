#pragma once

#include <cmath>
#include <glm/glm.hpp>
#include "app/charts/chart.h"
#include "core/simulation/plot.h"

namespace rotorlab {

/// The curves of a plot.
class CurveChart : public Chart {
 public:
  CurveChart() : Chart("", "") {}

  void display(const Plot& plot);
  /// From now on its axes only grow.
  void holdAxes() { holdsAxes_ = true; }

 protected:
  void drawForeground(QPainter* painter, const QRectF& area) override;

 private:
  static void fit(QValueAxis& axis, const Axis& meaning, double lowest, double highest);

  std::vector<std::pair<std::string, int>> looks_;  ///< The label and the colour of each line.
  std::vector<QLineSeries*> lines_;
  /// The outline of each line's spread, in the units of the axes; empty for a line without one.
  std::vector<QPolygonF> bands_;
  bool holdsAxes_ = false;
  glm::dvec2 lowest_{HUGE_VAL};
  glm::dvec2 highest_{-HUGE_VAL};
};

}  // namespace rotorlab
