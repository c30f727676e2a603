#pragma once

#include <optional>

#include "core/geometry/grid.h"
#include "core/simulation/field.h"

namespace rotorlab {

struct Axis {
  std::string title;
  bool isLogarithmic = false;
  bool isWhole = false;
  std::string shownTitle;     ///< If the title, which goes into files, is too terse for a chart.
  bool includesZero = false;  ///< For the upright axis, so that a small change does not look like a plunge.
};

struct Curve {
  std::string label;  ///< Empty keeps it out of the legend.
  std::vector<double> x;
  std::vector<double> y;
  int colour = 0;
  bool isDashed = false;
  std::string shownLabel;      ///< If the label, which goes into files, is too terse for the legend.
  std::vector<double> spread;  ///< If not empty, a band reaches this far above and below each point.
  bool marksPoints = false;
};

/// A picture of values, row by row from the bottom, that fills the box between two corners.
struct Raster {
  int width = 0;
  int height = 0;
  std::vector<float> values;
  Point low;
  Point high;
  FieldInfo info;
  bool keepsShape = false;   ///< Both axes are lengths, and are drawn to the same scale.
  std::string colours;       ///< A colour map that it needs, in place of the view's.
  bool followsTime = false;  ///< Its x is the run's time, of which it shows as much as the traces do.
};

/// A named point on a raster.
struct PlotHandle {
  std::string name;
  double x = 0;
  double y = 0;
};

/// A chart whose data the simulation supplies all at once. The charts of the series grow row by row instead.
struct Plot {
  Axis x;
  Axis y;
  std::vector<Curve> curves;
  std::optional<Raster> raster;
  std::string text;
  std::vector<PlotHandle> handles;
  std::string prompt;  ///< Stands in for an empty text in the window, but not in pictures.
};

}  // namespace rotorlab
