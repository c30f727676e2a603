#include "app/window/charts/chart_panel.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>
#include <algorithm>

#include "app/qt/qt_text.h"

namespace rotorlab {

ChartPanel::ChartPanel(RunController& controller)
    : controller_(&controller), switches_(new QWidget), board_(new ChartBoard), show_(new QToolButton) {
  auto* menu = new QMenu(show_);
  connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(*menu); });
  show_->setObjectName("show-menu");
  show_->setText("Show More  ");
  show_->setToolTip(tooltip("Further charts, and marks on the trace and on the scene."));
  show_->setFocusPolicy(Qt::TabFocus);
  show_->setMenu(menu);
  show_->setPopupMode(QToolButton::InstantPopup);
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
    Description description = setup.experiment.description();
    const Scenario& scenario = setup.experiment.scenario;
    if (!scenario.steps.empty())
      description.presentation.chartSpan = std::clamp(scenario.until, 1.0, chartSpanOf(description));
    board_->begin(description);
    addSwitches();
  });
  connect(&controller, &RunController::copyChanged, this, [this](const Description* copy) {
    board_->compareWith(copy != nullptr ? copy->columns : std::vector<ColumnInfo>());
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

void ChartPanel::setLook(bool isSimple, const QFont& font, double curveWidth) {
  board_->setSimple(isSimple);
  board_->setFont(font);
  board_->setCurveWidth(curveWidth);
  setMinimumHeight(QFontMetrics(font).height() * 8);
  if (controller_->current() != nullptr) addSwitches();
}

void ChartPanel::setInColumn(bool inColumn) {
  board_->setInColumn(inColumn);
}

void ChartPanel::switchChart(const std::string& name, const std::string& needs, bool isOn) {
  if (!needs.empty()) controller_->change(needs, isOn ? "on" : "off");
  board_->setWanted(name, isOn);
  refresh();
}

void ChartPanel::fillMenu(QMenu& menu) {
  menu.clear();
  menu.setToolTipsVisible(true);
  if (controller_->current() == nullptr) return;
  const auto addSwitch = [&](const std::string& name, const std::string& label, const std::string& help,
                             bool isOn) {
    QAction* action = menu.addAction(qt(label));
    action->setObjectName(qt("show-" + name));
    action->setToolTip(tooltip(help));
    action->setCheckable(true);
    action->setChecked(isOn);
    return action;
  };
  for (const AidOutput& aid : controller_->current()->experiment.description().all<AidOutput>()) {
    connect(addSwitch(aid.key, aid.label, aid.help, controller_->current()->view.aids.contains(aid.key)),
            &QAction::triggered, this, [this, key = aid.key](bool on) { controller_->showAid(key, on); });
  }
  menu.addSeparator();
  for (const ChartBoard::Entry& entry : board_->entries()) {
    if (entry.isOptional && entry.needs.empty() && !board_->hasData(entry)) continue;
    connect(addSwitch(entry.name, "Chart: " + entry.label, entry.help, board_->shows(entry)),
            &QAction::triggered, this,
            [this, name = entry.name, needs = entry.needs](bool on) { switchChart(name, needs, on); });
  }
}

void ChartPanel::addSwitches() {
  qDeleteAll(switches_->findChildren<QToolButton*>());
  for (const ChartBoard::Entry& entry : board_->entries()) {
    auto* button = new QToolButton;
    button->setObjectName(qt("switch-" + entry.name));
    button->setProperty("isSwitch", true);
    button->setText(qt(entry.label));
    button->setToolTip(tooltip(entry.help, "Click to show or hide this chart."));
    button->setFocusPolicy(Qt::TabFocus);
    button->setCheckable(true);
    switches_->layout()->addWidget(button);
    connect(button, &QToolButton::clicked, this,
            [this, name = entry.name, needs = entry.needs](bool on) { switchChart(name, needs, on); });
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
  std::size_t lasting = 0;
  bool hasSwitchedTrace = false;
  for (const ChartBoard::Entry& entry : board_->entries()) {
    auto* button = switches_->findChild<QToolButton*>(qt("switch-" + entry.name));
    button->setVisible(!entry.isOptional || !entry.needs.empty() || board_->hasData(entry));
    button->setChecked(board_->shows(entry));
    lasting += entry.isOptional ? 0 : 1;
    hasSwitchedTrace =
        hasSwitchedTrace || (!entry.needs.empty() && !entry.columns.empty() && board_->shows(entry));
  }
  // One more chart, such as that of a new electrode, joins the row and moves nothing else.
  needsColumn_ = lasting > 2 || board_->countShown() > 3 || hasSwitchedTrace;
  switches_->setVisible(needsColumn_ && !board_->record().isSimple);
  pause_.setInterval(board_->countShown() > 2 || board_->showsEcg() ? 160 : 80);
  emit refreshed();
}

}  // namespace rotorlab
