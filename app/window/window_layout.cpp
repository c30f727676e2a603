#include "app/window/window_layout.h"

#include <QEvent>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>
#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>
#include "app/render/renderers.h"
#include "app/window/charts/chart_panel.h"
#include "app/window/guide/guide_pane.h"
#include "app/window/guide/lesson_editor.h"
#include "app/window/parameters/parameter_panel.h"
#include "app/window/parameters/quick_controls.h"
#include "app/window/scene/scene_pair.h"
#include "app/window/transport/play_bar.h"
#include "app/window/view/solid_controls.h"

namespace rotorlab {

namespace {

QWidget* lineOf(QBoxLayout::Direction direction, std::initializer_list<QWidget*> parts,
                QWidget* growing = nullptr) {
  auto* whole = new QWidget;
  auto* line = new QBoxLayout(direction, whole);
  line->setContentsMargins(0, 0, 0, 0);
  line->setSpacing(0);
  for (QWidget* part : parts) line->addWidget(part, part == growing ? 1 : 0);
  return whole;
}

QWidget* columnOf(std::initializer_list<QWidget*> rows, QWidget* growing = nullptr) {
  return lineOf(QBoxLayout::TopToBottom, rows, growing);
}

}  // namespace

WindowLayout::WindowLayout(QMainWindow& window, RunController& controller, const LessonController& lesson,
                           Panes panes)
    : QObject(&window),
      window_(&window),
      controller_(&controller),
      lesson_(&lesson),
      panes_(std::move(panes)),
      columns_(new QSplitter),
      middle_(new QSplitter(Qt::Vertical)),
      side_(qobject_cast<QBoxLayout*>(columnOf({panes_.guide, panes_.quick})->layout())),
      viewRow_(columnOf({panes_.solidControls, panes_.treeControls, panes_.comparison})) {
  middle_->addWidget(panes_.scenes);
  middle_->addWidget(panes_.charts);
  middle_->setCollapsible(0, false);
  auto* overSource = new QSplitter(Qt::Vertical);
  overSource->addWidget(middle_);
  overSource->addWidget(panes_.source);
  overSource->setChildrenCollapsible(false);
  overSource->setSizes({400, 230});
  side_->setStretch(0, 10);
  auto* showRow = new QHBoxLayout;
  showRow->setContentsMargins(10, 0, 8, 4);
  showRow->addWidget(&panes_.charts->showButton());
  showRow->addStretch();
  side_->addLayout(showRow);
  columns_->setObjectName("columns");
  columns_->addWidget(side_->parentWidget());
  columns_->addWidget(columnOf({panes_.toolOptions, viewRow_, overSource, panes_.timeline}, overSource));
  columns_->addWidget(panes_.parameters);
  columns_->setStretchFactor(1, 1);
  columns_->setSizes({236, 500, 300});
  columns_->setCollapsible(1, false);
  for (QSplitter* splitter : {middle_, overSource, columns_}) splitter->setHandleWidth(1);
  QWidget* panesInRow = lineOf(QBoxLayout::LeftToRight, {columns_, panes_.editor}, columns_);
  window.setCentralWidget(columnOf({panesInRow, panes_.playBar}, panesInRow));
  columns_->installEventFilter(this);
  connect(panes_.charts, &ChartPanel::refreshed, this, &WindowLayout::placeCharts);
  apply();
}

bool WindowLayout::isEditing() const {
  return wantsEditor_ && !isPresenting_;
}

void WindowLayout::setSimple(bool isSimple) {
  if (std::exchange(isSimple_, isSimple) != isSimple) apply();
}

void WindowLayout::setEditing(bool isEditing) {
  if (std::exchange(wantsEditor_, isEditing) != isEditing) apply();
}

void WindowLayout::setToolNeedsOptions(bool needsOptions) {
  if (std::exchange(toolNeedsOptions_, needsOptions) != needsOptions) apply();
}

void WindowLayout::setPresenting(bool isPresenting) {
  if (std::exchange(isPresenting_, isPresenting) == isPresenting) return;
  window_->setWindowState(window_->windowState().setFlag(Qt::WindowFullScreen, isPresenting));
  apply();
}

QByteArray WindowLayout::saveColumns() const {
  return fullColumns_.isEmpty() ? columns_->saveState() : fullColumns_;
}

void WindowLayout::restoreColumns(const QByteArray& state) {
  columns_->restoreState(state);
}

bool WindowLayout::eventFilter(QObject* /*watched*/, QEvent* event) {
  // With few controls, the panes keep their shares of the window.
  if (event->type() == QEvent::Resize && !showsAllControls()) {
    plan_.reset();
    QMetaObject::invokeMethod(this, &WindowLayout::placeCharts, Qt::QueuedConnection);
  }
  return false;
}

void WindowLayout::apply() {
  const bool isFull = showsAllControls();
  if (!isFull && fullColumns_.isEmpty()) fullColumns_ = columns_->saveState();
  for (QWidget* bar : panes_.bars) bar->setVisible(isFull);
  panes_.toolOptions->setVisible(isFull || toolNeedsOptions_);
  panes_.timeline->setVisible(isFull);
  panes_.parameters->setVisible(isFull && !isEditing());
  panes_.editor->setVisible(isEditing());
  panes_.playBar->setVisible(!isFull);
  panes_.quick->setVisible(!isFull || isEditing());
  panes_.charts->showButton().setVisible(!isPresenting_);
  panes_.solidControls->setSimple(!isFull);
  viewRow_->setVisible(!isPresenting_);
  // The shortcuts of a hidden menu bar would stop working.
  window_->menuBar()->setMaximumHeight(isPresenting_ ? 0 : QWIDGETSIZE_MAX);

  const double magnification = isPresenting_ ? std::max(1.25, window_->screen()->size().height() / 620.0) : 1;
  for (SceneView* view : panes_.scenes->views()) {
    view->setMagnification(magnification);
    view->setCompact(!isFull);
  }
  panes_.playBar->setPresenting(isPresenting_, isPresenting_ ? 0.9 * magnification : 1);
  const GuidePane::Manner usual = isFull ? GuidePane::Manner::Full : GuidePane::Manner::Simple;
  panes_.guide->setManner(isPresenting_ ? GuidePane::Manner::Presenting : usual);
  if (isFull && !fullColumns_.isEmpty()) columns_->restoreState(std::exchange(fullColumns_, {}));
  QFont type = window_->font();
  type.setPointSizeF(type.pointSizeF() * (isFull ? 1 : 1.08 * magnification));
  plan_.reset();
  panes_.charts->setLook(!isFull, type, isFull ? 1.5 : 2.4 * magnification);
  emit changed();
}

WindowLayout::Plan WindowLayout::planForAllControls() const {
  // Two scenes need the width.
  if (panes_.scenes->isComparing())
    return {Plan::Place::UnderScene, false, panes_.charts->board().showsEcg() ? 47 : 33};
  if (!panes_.charts->needsColumn()) return {Plan::Place::UnderScene, false, 27};
  // A strip needs little height.
  if (rendererFor(controller_->current()->experiment.description()).isWide)
    return {Plan::Place::UnderScene, false, 64};
  return {Plan::Place::BesideScene, true, panes_.charts->board().showsEcg() ? 47 : 40};
}

WindowLayout::Plan WindowLayout::planForFewControls() const {
  const ChartBoard& board = panes_.charts->board();
  const bool isWide = rendererFor(controller_->current()->experiment.description()).isWide;
  const int guide = isEditing() ? 31 : 27;
  // A solid is about as tall as it is wide, and leaves room beside it.
  const bool isSolid = showsSolid(controller_->current()->experiment.description());
  if ((board.showsEcg() || (isSolid && (isPresenting_ || !lesson_->steps().empty()))) &&
      !panes_.scenes->isComparing() && !isEditing())
    return {Plan::Place::BesideScene, true, 48, guide - 3};
  const bool hasRoomUnderGuide = !isPresenting_ && !isEditing() && !isWide && !panes_.scenes->isComparing() &&
                                 board.countShown() <= (lesson_->steps().empty() ? 2 : 1);
  if (hasRoomUnderGuide) return {Plan::Place::UnderGuide, true, 0, 32};
  const bool isStacked = board.showsOnlyTraces() && board.countShown() > 1;
  const int share = isStacked || board.showsEcg() ? 54 : 38;
  return {Plan::Place::UnderScene, isStacked, isWide ? 64 : share, guide};
}

void WindowLayout::placeCharts() {
  if (controller_->current() == nullptr) return;
  const Plan plan = showsAllControls() ? planForAllControls() : planForFewControls();
  if (std::exchange(plan_, plan) == plan) return;
  panes_.charts->setInColumn(plan.inColumn);
  if (plan.guidePercent > 0) {
    const int guide = columns_->width() * plan.guidePercent / 100;
    columns_->setSizes({guide, columns_->width() - guide, 0});
  }
  if (plan.place == Plan::Place::UnderGuide) {
    if (side_->indexOf(panes_.charts) < 0) side_->addWidget(panes_.charts, 11);
    panes_.charts->show();
    return;
  }
  if (middle_->indexOf(panes_.charts) < 0) middle_->addWidget(panes_.charts);
  const bool isBeside = plan.place == Plan::Place::BesideScene;
  middle_->setOrientation(isBeside ? Qt::Horizontal : Qt::Vertical);
  const int room = isBeside ? middle_->width() : middle_->height();
  middle_->setSizes({room - room * plan.chartPercent / 100, room * plan.chartPercent / 100});
}

}  // namespace rotorlab
