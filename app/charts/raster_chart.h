#pragma once

#include <QImage>
#include <QWidget>

#include "app/render/colour/colours.h"
#include "core/simulation/plot.h"

namespace rotorlab {

/// The raster of a plot, with its axes and a colour bar. QtCharts has no such chart.
class RasterChart : public QWidget {
 public:
  RasterChart();

  void display(const Plot& plot);
  void setColours(const std::string& mapName);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QImage imageOf(const Raster& raster) const;

  Plot plot_;
  std::string mapName_;
  std::vector<Colour> colours_;
};

}  // namespace rotorlab
