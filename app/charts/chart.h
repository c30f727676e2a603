#pragma once

#include <QChartView>
#include <string>
#include <vector>

class QLineSeries;
class QValueAxis;

namespace rotorlab {

/// Two axes under a heading that has the title and the legend, in the window's style. The plots of all charts
/// with one font and width start and end at the same place, so that they can share a time axis.
class Chart : public QChartView {
 public:
  /// One item of the legend.
  struct Key {
    enum class Swatch : std::uint8_t { Line, Dashes, Block, Arrow };
    QString text;
    QColor colour;
    Swatch swatch = Swatch::Line;
  };

  Chart(const std::string& upTitle, const std::string& acrossTitle);

  void setCurveWidth(double width);
  /// Leaves out the labels and the title of the horizontal axis, if the chart below has them.
  void setSharesAxis(bool shares);
  /// Lays the chart out now. Call it after a change of its data.
  void arrange();
  virtual std::vector<Key> legend() const;

 protected:
  QValueAxis& acrossAxis() const { return *across_; }
  QValueAxis& upAxis() const { return *up_; }
  void setHeading(const std::string& title);
  /// A line with a label is in the legend once showInLegend() has been called for it.
  QLineSeries* addLine(const std::string& label, int colour, bool isDashed);
  static void showInLegend(QLineSeries& line, bool isShown);
  static void setRange(QValueAxis& axis, double from, double to, double interval);
  /// Where a point of the data is drawn.
  QPointF placeOf(double across, double up) const;
  QFont smallFont() const;
  static void drawArrow(QPainter& painter, QPointF tip, double size, const QColor& colour);
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void drawForeground(QPainter* painter, const QRectF& area) override;

 private:
  void takeTheme();
  /// The corner of each of the keys, which follow the title and wrap like words.
  std::vector<QPointF> placesOf(const std::vector<Key>& keys) const;

  QValueAxis* across_ = nullptr;
  QValueAxis* up_ = nullptr;
  QString heading_;
  double curveWidth_ = 1.5;
};

}  // namespace rotorlab
