#pragma once

#include <QWidget>
#include <functional>

#include "core/simulation/plot.h"

namespace rotorlab {

/// Twelve leads and a rhythm strip on ECG paper: 25 mm a second and 10 mm a mV, at any size. Unlike on a
/// clinic's sheet, all twelve show the same seconds.
class EcgPaper : public QWidget {
 public:
  EcgPaper();

  /// Curves after the first twelve are those of a copy. If the run has only gone back in time, the later
  /// trace stays, and a line marks the present.
  void display(Plot plot);
  /// From now on the chest leads stay halved once they have been.
  void holdGain() { holdsGain_ = true; }

  std::function<void(double time)> onClick;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  /// The part of the paper that shows one lead.
  struct Strip {
    std::size_t lead = 0;
    QRectF box;
    double zero = 0;  ///< The height of 0 mV.
    double from = 0;  ///< The time at its left edge.
    double gain = 1;
  };

  struct Sheet {
    QRectF paper;
    double millimetre = 1;  ///< In pixels.
    std::vector<Strip> strips;

    QPointF pointOf(const Strip& strip, QPointF timeAndVoltage) const;
    double timeAt(const Strip& strip, QPointF point) const;
  };

  /// They keep to their times as the paper moves.
  struct Callipers {
    std::size_t strip = 0;
    double from = 0;
    double to = 0;
  };

  bool continuesTo(const Plot& plot) const;
  Sheet sheet() const;
  void drawRuling(QPainter& painter, const Sheet& sheet) const;
  void drawStrip(QPainter& painter, const Sheet& sheet, const Strip& strip) const;
  void drawCallipers(QPainter& painter, const Sheet& sheet, const Callipers& callipers) const;

  Plot plot_;
  std::vector<double> baselines_;
  bool halvesChest_ = false;
  bool holdsGain_ = false;
  double now_ = 0;
  std::optional<Callipers> callipers_;
  std::optional<Callipers> pressed_;
  QPointF pressedAt_;
};

}  // namespace rotorlab
