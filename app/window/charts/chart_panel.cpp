#include "app/window/charts/chart_panel.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>
#include <algorithm>

#include "app/qt/qt_text.h"

namespace rotorlab {

ChartPanel::ChartPanel(RunController& controller)
    : controller_(&controller), switches_(new QWidget), board_(new ChartBoard) {
  auto* row = new QHBoxLayout(switches_);
  row->setContentsMargins(4, 3, 4, 3);
  row->setSpacing(3);
  row->setAlignment(Qt::AlignLeft);
  switches_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(switches_, 0, Qt::AlignTop);
  column->addWidget(board_, 1);
  setMinimumSize(240, 120);

  connect(board_, &ChartBoard::timeClicked, this, [this](double time) {
    controller_->setPlaying(false);
    controller_->seek(time);
    // A chart that was switched on later than that must not vanish.
    for (const ChartBoard::Entry& entry : board_->entries()) {
      if (entry.needs.empty() || !board_->shows(entry)) continue;
      controller_->whenSettled(
          [this, key = entry.needs] {
            const Settings& values = controller_->parameters();
            if (values.contains(key) && values.at(key).value != Value("on")) controller_->change(key, "on");
          },
          true);
    }
  });
  connect(board_, &ChartBoard::acted, this, [this](const Event& event) { controller_->post({event}); });
  pause_.setSingleShot(true);
  connect(&pause_, &QTimer::timeout, this, &ChartPanel::refresh);
  connect(&controller, &RunController::opened, this, [this](const RunSetup& setup) {
    isComparing_ = false;
    Description description = setup.experiment.description();
    const Scenario& scenario = setup.experiment.scenario;
    if (!scenario.steps.empty())
      description.presentation.chartSpan = std::clamp(scenario.until, 1.0, chartSpanOf(description));
    board_->begin(description);
    addSwitches();
  });
  connect(&controller, &RunController::copyChanged, this, [this](const Description* copy) {
    isComparing_ = copy != nullptr;
    board_->compareWith(isComparing_ ? copy->columns : std::vector<ColumnInfo>());
    addSwitches();
  });
  connect(&controller, &RunController::seen, this, [this](const Report& report) {
    board_->take(report.updates, report.samplesStartAnew);
    if (!report.state.playing || report.state.isOver) {
      refresh();
    } else if (!pause_.isActive()) {
      pause_.start();
    }
  });
  connect(&controller, &RunController::viewChanged, this, [this](const View& view) {
    board_->setView(view);
    if (!pause_.isActive()) pause_.start();
  });
}

void ChartPanel::setPresenting(bool isPresenting, const QFont& font) {
  isPresenting_ = isPresenting;
  board_->setFont(font);
  setMinimumHeight(QFontMetrics(font).height() * 8);
  addSwitches();
}

void ChartPanel::addSwitches() {
  qDeleteAll(switches_->findChildren<QToolButton*>());
  for (const ChartBoard::Entry& entry : board_->entries()) {
    auto* button = new QToolButton;
    button->setObjectName(qt("switch-" + entry.name));
    button->setProperty("isSwitch", true);
    button->setText(qt(entry.name));
    button->setToolTip(tooltip(entry.help, "Click to show or hide this chart."));
    button->setFocusPolicy(Qt::TabFocus);
    button->setCheckable(true);
    switches_->layout()->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, name = entry.name, needs = entry.needs](bool on) {
      if (!needs.empty()) controller_->change(needs, on ? "on" : "off");
      board_->setWanted(name, on);
      refresh();
    });
    entry.widget->setFont(board_->font());
    entry.widget->setContextMenuPolicy(Qt::CustomContextMenu);
    entry.widget->disconnect(this);
    connect(entry.widget, &QWidget::customContextMenuRequested, this, [this, name = entry.name] {
      QMenu menu;
      menu.addAction("Save This Chart…");
      if (menu.exec(QCursor::pos()) != nullptr) emit saveRequested(std::string(name));
    });
  }
  refresh();
}

void ChartPanel::refresh() {
  board_->refresh();
  std::size_t offered = 0;
  for (const ChartBoard::Entry& entry : board_->entries()) {
    auto* button = switches_->findChild<QToolButton*>(qt("switch-" + entry.name));
    button->setVisible(!entry.isOptional || !entry.needs.empty() || board_->hasData(entry));
    button->setChecked(board_->shows(entry));
    offered += button->isHidden() ? 0 : 1;
  }
  // Two scenes need the width.
  const bool inColumn = offered > 2 && !isComparing_;
  board_->setInColumn(inColumn);
  switches_->setVisible(offered > 2 && !isPresenting_);
  pause_.setInterval(offered > 2 ? 160 : 80);
  emit arranged(inColumn);
}

}  // namespace rotorlab
