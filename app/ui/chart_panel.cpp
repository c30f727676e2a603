#include "app/ui/chart_panel.h"

#include <QHBoxLayout>

#include "app/ui/trace_chart.h"

namespace rotorlab {
namespace {

/// Of simulated time.
constexpr double secondsShown = 2;

}  // namespace

ChartPanel::ChartPanel(Session& session) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  setMinimumHeight(120);
  pause_.setSingleShot(true);
  pause_.setInterval(80);
  connect(&pause_, &QTimer::timeout, this, &ChartPanel::plot);
  connect(&session, &Session::opened, this,
          [this](const Opening& opening) { begin(opening.experiment.description()); });
  connect(&session, &Session::sampled, this, &ChartPanel::add);
}

void ChartPanel::begin(const Description& description) {
  for (const auto& entry : charts_) delete entry.second;
  charts_.clear();
  clock_ = description.clock;
  history_ = Series(description.columns.size());
  const std::string timeTitle = description.columns[0].label + " (" + clock_.unit + ")";
  for (std::size_t index = 1; index < description.columns.size(); ++index) {
    const ColumnInfo& column = description.columns[index];
    TraceChart*& chart = charts_[column.chart];
    if (chart == nullptr) {
      chart = new TraceChart(column.chart, timeTitle);
      qobject_cast<QHBoxLayout*>(layout())->addWidget(chart, column.counts ? 3 : 7);
    }
    chart->addColumn(index, column);
  }
}

void ChartPanel::add(const Series& samples) {
  if (samples.rowCount() == 0) return;
  history_.append(samples);
  if (!pause_.isActive()) pause_.start();
}

void ChartPanel::plot() {
  if (history_.rowCount() == 0) return;
  const double span = secondsShown * clock_.unitsPerSecond;
  history_.keepLast(static_cast<std::size_t>(clock_.ticksIn(span)) + 1);
  const double end = std::max(span, history_.last(0));
  for (const auto& entry : charts_) entry.second->plot(history_, end - span, end);
}

}  // namespace rotorlab
