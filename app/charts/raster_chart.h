#pragma once

#include <QImage>
#include <QWidget>
#include <functional>

#include "app/render/colour/colours.h"
#include "core/simulation/plot.h"

namespace rotorlab {

/// The raster of a plot, with its axes and a colour bar. QtCharts has no such chart.
class RasterChart : public QWidget {
 public:
  RasterChart();

  void display(const Plot& plot);
  void setColours(const std::string& mapName);
  /// The stretch that is shown of a raster that follows the time.
  void setTimes(double from, double to);

  /// If it is set, the plot's handles can be dragged.
  std::function<void(const PlotHandle&)> onDrop;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  QRectF areaOf(const Raster& raster) const;
  QPointF pointOf(const PlotHandle& handle, const Raster& raster) const;
  void drawHandles(QPainter& painter, const Raster& raster) const;
  QImage imageOf(const Raster& raster) const;

  Plot plot_;
  FieldInfo times_;
  std::optional<PlotHandle> dragged_;
  bool hasMoved_ = false;
  std::string mapName_;
  std::vector<Colour> colours_;
};

}  // namespace rotorlab
