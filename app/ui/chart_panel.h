#pragma once

#include <QTimer>
#include <QWidget>

#include "app/ui/session.h"

namespace rotorlab {

class TraceChart;

/// The latest samples of the run, in a chart for each kind of column.
class ChartPanel : public QWidget {
  Q_OBJECT

 public:
  explicit ChartPanel(Session& session);

 private:
  void begin(const Description& description);
  void add(const Series& samples);
  void plot();

  Series history_;
  Clock clock_;
  std::map<std::string, TraceChart*> charts_;
  QTimer pause_;  ///< Charts are drawn by the processor, and so less often than the scene.
};

}  // namespace rotorlab
