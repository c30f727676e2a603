#include "app/charts/chart_board.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QPainter>
#include <QPlainTextEdit>
#include <algorithm>

#include <iterator>
#include "app/charts/curve_chart.h"
#include "app/charts/ecg_paper.h"
#include "app/charts/raster_chart.h"
#include "app/charts/trace_chart.h"
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

QWidget* widgetFor(PlotOutput::Form form) {
  if (form == PlotOutput::Form::Raster) return new RasterChart;
  if (form == PlotOutput::Form::Curves) return new CurveChart;
  if (form == PlotOutput::Form::Ecg) return new EcgPaper;
  auto* text = new QPlainTextEdit;
  text->setReadOnly(true);
  text->setFocusPolicy(Qt::TabFocus);
  text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  return text;
}

}  // namespace

ChartBoard::ChartBoard() : line_(new QBoxLayout(QBoxLayout::LeftToRight, this)) {
  line_->setContentsMargins(0, 0, 0, 0);
  line_->setSpacing(0);
}

ChartBoard::ChartBoard(Record record) : ChartBoard() {
  record_ = std::move(record);
  isOnScreen_ = false;
  curveWidth_ = 2;
  QFont own = font();
  own.setFamily(figureTypeface);
  setFont(own);
  build();
  line_->setSizeConstraint(QLayout::SetNoConstraint);
  setAttribute(Qt::WA_DontShowOnScreen);
  setAttribute(Qt::WA_QuitOnClose, false);
  show();
}

void ChartBoard::begin(const Description& description) {
  record_ = {.description = description,
             .samples = {Series(description.columns.size()), Series()},
             .wanted = record_.wanted,
             .view = record_.view,
             .isSimple = record_.isSimple};
  build();
}

void ChartBoard::compareWith(std::vector<ColumnInfo> columnsOfCopy) {
  record_.samples[1] = Series(std::max<std::size_t>(columnsOfCopy.size(), 1));
  record_.plots[1].clear();
  record_.columnsOfCopy = std::move(columnsOfCopy);
  build();
}

void ChartBoard::build() {
  for (const Entry& entry : std::exchange(entries_, {})) delete entry.widget;
  addTraces();
  const std::vector<PlotOutput> plots = record_.description.all<PlotOutput>();
  for (std::size_t index = 0; index < plots.size(); ++index) {
    const PlotOutput& spec = plots[index];
    entries_.push_back({.name = spec.name,
                        .help = spec.help,
                        .widget = widgetFor(spec.form),
                        .plot = index,
                        .isOptional = spec.isOptional,
                        .needs = spec.needs,
                        .label = spec.name});
    if (isOnScreen_) listenTo(*entries_.back().widget, spec);
    line_->addWidget(entries_.back().widget, spec.share);
  }
  for (const Entry& entry : entries_) {
    entry.widget->setObjectName(qt(entry.name));
    entry.widget->setAccessibleName(qt(entry.name));
    entry.widget->setToolTip(tooltip(entry.help, "Right-click to save it."));
    entry.widget->setVisible(shows(entry));
    entry.widget->setFont(font());
    // A picture may have another background than the window.
    if (!isOnScreen_ && qobject_cast<QPlainTextEdit*>(entry.widget) != nullptr)
      entry.widget->setStyleSheet(QString("background: %1; color: %2")
                                      .arg(toQt(theme().background).name(), toQt(theme().text).name()));
    // A parameter switches such a chart, and a new run has its own.
    if (isOnScreen_ && !entry.needs.empty()) record_.wanted.erase(entry.name);
  }
  plotsAreStale_ = true;
}

void ChartBoard::listenTo(QWidget& widget, const PlotOutput& spec) {
  if (auto* paper = dynamic_cast<EcgPaper*>(&widget))
    paper->onClick = [this](double time) { emit timeClicked(time); };
  auto* raster = dynamic_cast<RasterChart*>(&widget);
  const auto action = std::ranges::find(record_.description.actions, spec.dragAction, &ActionSpec::name);
  if (raster == nullptr || action == record_.description.actions.end()) return;
  raster->onDrop = [this, name = action->name, arguments = action->arguments](const PlotHandle& handle) {
    emit acted({.action = name,
                .arguments = {{arguments.at(0).key, {handle.name}},
                              {arguments.at(1).key, {handle.x}},
                              {arguments.at(2).key, {handle.y}}}});
  };
}

void ChartBoard::addTraces() {
  const Description& description = record_.description;
  const Clock& clock = description.clock;
  const std::string timeTitle =
      description.columns[0].label + (clock.stepName.empty() ? " (" + clock.unit + ")" : "");
  for (std::size_t index = 1; index < description.columns.size(); ++index) {
    const ColumnInfo& column = description.columns[index];
    if (column.chart.empty()) continue;
    auto entry = std::ranges::find(entries_, column.chart, &Entry::help);
    if (entry == entries_.end()) {
      const std::string& title = column.chartTitle.empty() ? column.chart : column.chartTitle;
      entry = entries_.insert(entry, {.name = column.chart.substr(0, column.chart.find(" (")),
                                      .help = column.chart,
                                      .widget = new TraceChart(column, timeTitle),
                                      .startsHidden = column.startsHidden,
                                      .isOptional = column.isOptional,
                                      .needs = column.needs,
                                      .label = title.substr(0, title.find(" ("))});
      line_->addWidget(entry->widget, column.counts ? 4 : 7);
    }
    entry->columns.push_back(index);
    auto& chart = dynamic_cast<TraceChart&>(*entry->widget);
    chart.addColumn(0, index, column);
    const auto same = std::ranges::find(record_.columnsOfCopy, column.key, &ColumnInfo::key);
    if (same != record_.columnsOfCopy.end())
      chart.addColumn(1, static_cast<std::size_t>(same - record_.columnsOfCopy.begin()), column);
  }
}

void ChartBoard::take(const std::array<RunUpdate, 2>& updates, bool samplesStartAnew) {
  const auto rowsInSpan =
      static_cast<std::size_t>(record_.description.clock.ticksIn(chartSpanOf(record_.description))) + 1;
  for (std::size_t side = 0; side < updates.size(); ++side) {
    const RunUpdate& update = updates[side];
    if (update.samples) {
      if (samplesStartAnew) record_.samples[side] = Series(update.samples->columnCount());
      record_.samples[side].append(*update.samples);
      record_.samples[side].keepLast(rowsInSpan);
    }
    if (update.plots) {
      record_.plots[side] = *update.plots;
      plotsAreStale_ = true;
    }
  }
  for (Entry& entry : entries_) entry.hasHadData = holdsStill_ && hasData(entry);
  if (const auto& frame = updates[0].frame) record_.notes = notesOf(frame->aids);
}

bool ChartBoard::hasData(const Entry& entry) const {
  if (entry.hasHadData) return true;
  if (!entry.columns.empty())
    return std::ranges::any_of(entry.columns,
                               [&](std::size_t column) { return record_.samples[0].uses(column); });
  if (entry.plot >= record_.plots[0].size()) return false;
  const Plot& plot = record_.plots[0][entry.plot];
  return plot.raster || !plot.curves.empty() || !plot.text.empty();
}

bool ChartBoard::shows(const Entry& entry) const {
  if (entry.isOptional && !hasData(entry)) return false;
  if (record_.wanted.contains(entry.name)) return record_.wanted.at(entry.name);
  // A picture has no prompt to put into an empty text.
  if (!isOnScreen_ && qobject_cast<QPlainTextEdit*>(entry.widget) != nullptr && !hasData(entry)) return false;
  std::string names = record_.view.charts;
  if (names.empty() && record_.isSimple) names = record_.description.presentation.mainChart;
  if (names.empty() && record_.isSimple) names = entries_.front().name;
  if (names.empty() || entry.isOptional) return !entry.startsHidden;
  return std::ranges::any_of(split(names, ','), [&](const std::string& name) {
    return lowerCase(trim(name)) == lowerCase(entry.name);
  });
}

std::size_t ChartBoard::countShown() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(entries_, [this](const Entry& entry) { return shows(entry); }));
}

bool ChartBoard::showsOnlyTraces() const {
  return std::ranges::none_of(entries_,
                              [this](const Entry& entry) { return shows(entry) && entry.columns.empty(); });
}

std::string ChartBoard::namesShown() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (shows(entry)) names.push_back(entry.name);
  }
  return join(names, ", ");
}

bool ChartBoard::showsEcg() const {
  return std::ranges::any_of(entries_, [this](const Entry& entry) {
    return shows(entry) && dynamic_cast<const EcgPaper*>(entry.widget) != nullptr;
  });
}

void ChartBoard::setInColumn(bool inColumn) {
  line_->setDirection(inColumn ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

QSize ChartBoard::reserveRoom() {
  constexpr QSize least(230, 115);
  constexpr int legendLine = 16;
  const bool inColumn = line_->direction() == QBoxLayout::TopToBottom;
  QSize all(1, 1);
  for (const Entry& entry : entries_) {
    if (!shows(entry)) continue;
    const auto lines = std::ranges::count_if(
        entry.columns, [&](std::size_t column) { return record_.samples[0].uses(column); });
    const QSize own = least + QSize(0, legendLine * static_cast<int>(lines / 2));
    entry.widget->setMinimumSize(own);
    all = own.expandedTo(all + (inColumn ? QSize(0, own.height()) : QSize(own.width(), 0)));
  }
  return all;
}

void ChartBoard::showPlot(const Entry& entry) {
  if (entry.plot >= record_.plots[0].size()) return;
  Plot plot = record_.plots[0][entry.plot];
  if (entry.plot < record_.plots[1].size()) {
    const Plot& other = record_.plots[1][entry.plot];
    for (const Curve& curve : other.curves)
      plot.curves.push_back(
          {&curve == other.curves.data() ? "The copy" : "", curve.x, curve.y, curve.colour, true});
    if (other.text != plot.text) plot.text += "\n\nIn the copy:\n" + other.text;
  }
  if (plot.text.empty() && isOnScreen_) plot.text = plot.prompt;
  if (auto* raster = dynamic_cast<RasterChart*>(entry.widget)) raster->display(plot);
  if (auto* curves = dynamic_cast<CurveChart*>(entry.widget)) curves->display(plot);
  if (auto* paper = dynamic_cast<EcgPaper*>(entry.widget)) paper->display(plot);
  auto* text = qobject_cast<QPlainTextEdit*>(entry.widget);
  if (text != nullptr && text->toPlainText() != qt(plot.text)) text->setPlainText(qt(plot.text));
}

void ChartBoard::style() {
  const bool inColumn = line_->direction() == QBoxLayout::TopToBottom;
  TraceChart* above = nullptr;
  for (const Entry& entry : entries_) {
    if (!shows(entry)) continue;
    auto* traces = dynamic_cast<TraceChart*>(entry.widget);
    if (above != nullptr) above->setSharesAxis(inColumn && traces != nullptr);
    above = traces;
    if (auto* chart = dynamic_cast<Chart*>(entry.widget)) chart->setCurveWidth(curveWidth_);
    if (auto* curves = dynamic_cast<CurveChart*>(entry.widget); curves != nullptr && holdsStill_)
      curves->holdAxes();
    if (auto* paper = dynamic_cast<EcgPaper*>(entry.widget); paper != nullptr && holdsStill_)
      paper->holdGain();
    if (traces != nullptr && holdsStill_) traces->holdLegend();
  }
  if (above != nullptr) above->setSharesAxis(false);
  if (auto* first = entries_.empty() ? nullptr : dynamic_cast<TraceChart*>(entries_.front().widget))
    first->setNotes(record_.notes);
}

void ChartBoard::refresh() {
  style();
  const double longest = chartSpanOf(record_.description);
  const double span = record_.view.chartSpan > 0 ? std::min(record_.view.chartSpan, longest) : longest;
  const double end = record_.samples[0].rowCount() == 0 ? span : std::max(span, record_.samples[0].last(0));
  for (const Entry& entry : entries_) {
    const bool appears = entry.widget->isHidden() && shows(entry);
    entry.widget->setVisible(shows(entry));
    if (entry.widget->isHidden()) continue;
    auto* raster = dynamic_cast<RasterChart*>(entry.widget);
    if (raster != nullptr && !record_.view.colourMap.empty()) raster->setColours(record_.view.colourMap);
    if (raster != nullptr) raster->setTimes(end - span, end);
    if (auto* traces = dynamic_cast<TraceChart*>(entry.widget)) {
      traces->plot(record_.samples, end - span, end, record_.view.aids);
    } else if (plotsAreStale_ || appears) {
      showPlot(entry);
    }
  }
  plotsAreStale_ = false;
}

void ChartBoard::paintInto(QPainter& painter, QSize size) {
  resize(size);
  // Charts are laid out through posted events, and their ticks depend on their width, so this takes two
  // rounds.
  for (int round = 0; round < 2; ++round) {
    refresh();
    line_->activate();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
  }
  for (const Entry& entry : entries_) {
    if (auto* chart = dynamic_cast<Chart*>(entry.widget); chart != nullptr && shows(entry)) chart->arrange();
  }
  render(&painter);
}

ChartNotes notesOf(const std::vector<Aid>& aids) {
  ChartNotes all;
  for (const Aid& aid : aids) {
    std::ranges::copy(aid.notes.levels, std::back_inserter(all.levels));
    std::ranges::copy(aid.notes.periods, std::back_inserter(all.periods));
    std::ranges::copy(aid.notes.labels, std::back_inserter(all.labels));
    std::ranges::copy(aid.notes.marks, std::back_inserter(all.marks));
  }
  return all;
}

}  // namespace rotorlab
