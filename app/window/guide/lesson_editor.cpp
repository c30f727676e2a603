#include "app/window/guide/lesson_editor.h"

#include <fmt/core.h>
#include <QBoxLayout>
#include <QFileDialog>
#include <QImage>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/window/guide/step_form.h"
#include "core/simulation/lesson_plan.h"
#include "core/support/emphasis.h"
#include "core/support/text.h"

namespace rotorlab {

LessonEditor::LessonEditor(RunController& controller, LessonController& lesson)
    : controller_(&controller),
      lesson_(&lesson),
      title_(new QLineEdit),
      list_(new QListWidget),
      form_(new StepForm) {
  setObjectName("lesson-editor");
  setAccessibleName("Lesson editor");
  setWidgetResizable(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumWidth(fontMetrics().averageCharWidth() * 47);
  title_->setObjectName("lesson-title");
  title_->setAccessibleName("Title of the lesson");
  title_->setPlaceholderText("Title of the lesson");
  list_->setObjectName("steps");
  list_->setAccessibleName("Steps");
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setFixedHeight(13 * fontMetrics().height() / 2);
  auto* help = new QLabel(
      "Do something in the simulation, and play on as far as the class should see. Then press Add Step, and "
      "type.");
  help->setObjectName("aside");
  help->setWordWrap(true);

  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(8, 8, 8, 6);
  const auto addRow = [column] {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    column->addLayout(row);
    return row;
  };
  QBoxLayout* whole = addRow();
  preview_ = addButton(*whole, "lesson-preview", "Preview",
                       "Starts the lesson from its first step, as the class will see it.", [this] {
                         lesson_->forgetFrom(0);
                         lesson_->goTo(0);
                       });
  addButton(*whole, "lesson-save", "Save…", "Saves the lesson, with its pictures, as one file.",
            [this] { emit saveRequested(); });
  addButton(*whole, "lesson-done", "Close", "Hides the editor. The lesson stays open.",
            [this] { emit closeRequested(); });
  column->addWidget(title_);
  column->addWidget(help);
  addButton(*column, "add-step", "Add Step", "Makes a step of what you have done since the last one.",
            [this] { addStep(); });
  column->addWidget(list_);
  QBoxLayout* order = addRow();
  up_ = addButton(*order, "step-up", "Up", "Moves the step earlier.", [this] { moveStep(-1); });
  down_ = addButton(*order, "step-down", "Down", "Moves the step later.", [this] { moveStep(1); });
  delete_ = addButton(*order, "step-delete", "Delete", "Removes the step.", [this] { deleteStep(); });
  undo_ = addButton(*order, "lesson-undo", "Undo", "Takes back the last change to the lesson.",
                    [this] { undo(); });
  redo_ = addButton(*order, "lesson-redo", "Redo", "Makes it again.", [this] { redo(); });
  column->addWidget(form_, 1000);
  column->addStretch(1);
  setWidget(content);

  connect(title_, &QLineEdit::textEdited, this, [this](const QString& title) {
    Scenario changed = draft().lesson;
    changed.title = title.toStdString();
    commit(changed, title_);
  });
  connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
    if (row >= 0) lesson_->goToEndOf(static_cast<std::size_t>(row));
  });
  connect(form_, &StepForm::edited, this, &LessonEditor::takeForm);
  connect(form_, &StepForm::pictureRequested, this, &LessonEditor::choosePicture);
  connect(form_, &StepForm::pictureRemoved, this, [this] { setPicture({}, nullptr); });
  connect(&controller, &RunController::opened, this, &LessonEditor::followRun);
  connect(&controller, &RunController::scenarioSaved, this, [this] { isUnsaved_ = false; });
  connect(&lesson, &LessonController::changed, this, [this] {
    refreshList();
    if (lesson_->index() != formIndex_) refreshForm();
  });
  controller.mayLeave = [this] { return mayDiscard(); };
  hide();
}

QPushButton* LessonEditor::addButton(QBoxLayout& row, const char* name, const QString& label,
                                     const std::string& help, const std::function<void()>& work) {
  auto* button = new QPushButton(label);
  button->setObjectName(name);
  button->setToolTip(tooltip(help));
  button->setMinimumWidth(1);
  connect(button, &QPushButton::clicked, this, [this, work] {
    if (controller_->current() != nullptr && !controller_->isPreparing()) work();
  });
  row.addWidget(button);
  return button;
}

void LessonEditor::followRun(const RunSetup& setup) {
  if (!setup.isEdited) {
    undoList_.clear();
    redoList_.clear();
    isUnsaved_ = false;
  }
  refreshList();
  refreshForm();
  // A parameter that restarts the run has set the steps aside, but their author wants to go on with them.
  if (isHidden() || setup.base.stepsSetAside.empty()) return;
  Scenario lesson = setup.base;
  lesson.steps = std::exchange(lesson.stepsSetAside, {});
  controller_->open(lesson, false, true);
}

bool LessonEditor::mayDiscard() {
  if (!isUnsaved_ || lesson_->steps().empty()) return true;
  const QMessageBox::StandardButton answer = QMessageBox::question(
      window(), "Lesson Not Saved", "Your lesson has changes that are not saved.",
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  // Saving may fail, so the lesson stays open.
  if (answer == QMessageBox::Save) findChild<QPushButton*>("lesson-save")->click();
  return answer == QMessageBox::Discard;
}

LessonEditor::Draft LessonEditor::draft() const {
  const Scenario& now = controller_->current()->experiment.scenario;
  return {{.title = now.title, .steps = now.steps, .data = now.data}, lesson_->index()};
}

void LessonEditor::commit(const Scenario& lesson, const QObject* field,
                          std::optional<std::size_t> lastSerial) {
  if (std::exchange(lastField_, field) != field || field == nullptr) undoList_.push_back(draft());
  redoList_.clear();
  isUnsaved_ = true;
  controller_->rewriteLesson(lesson, lastSerial.value_or(controller_->current()->lastSerialInSteps));
  refreshList();
}

/// Plays the lesson afresh up to the end of a step, or of the last one if there are fewer.
void LessonEditor::replayTo(std::size_t selected) {
  if (lesson_->steps().empty()) {
    lesson_->goTo(0);
  } else {
    lesson_->goToEndOf(std::min(selected, lesson_->steps().size() - 1));
  }
  refreshForm();
}

void LessonEditor::exchange(std::vector<Draft>& from, std::vector<Draft>& to) {
  if (from.empty()) return;
  const Draft wanted = from.back();
  from.pop_back();
  try {
    // Another cell model, for one, may since have taken a step's meaning away.
    for (LessonStep step : wanted.lesson.steps) checkStep(controller_->current()->experiment, step);
  } catch (const InputError& error) {
    emit controller_->noticed(
        {std::string("Those steps do not suit the present parameters: ") + error.what(), true});
    return;
  }
  to.push_back(draft());
  lastField_ = nullptr;
  isUnsaved_ = true;
  controller_->rewriteLesson(wanted.lesson, controller_->current()->lastSerialInSteps);
  lesson_->forgetFrom(0);
  replayTo(wanted.selected);
}

void LessonEditor::addStep() {
  if (lesson_->isPlaying()) {
    emit controller_->noticed({"A step is playing. Wait for its end, and then add the next one."});
    return;
  }
  controller_->setPlaying(false);
  controller_->whenSettled([this, recording = controller_->recording()] { insertRecorded(recording.get()); },
                           true);
}

void LessonEditor::insertRecorded(const Scenario& recording) {
  constexpr double usualSeconds = 3;
  const RunSetup& setup = *controller_->current();
  const Description& description = setup.experiment.description();
  const std::size_t index = lesson_->playedCount();
  RecordedStep recorded = recordStep(recording, description, lesson_->stateAfterPlayed(),
                                     controller_->timeline().now, comparisonOf(*controller_));
  LessonStep& step = recorded.step;
  Scenario changed = draft().lesson;
  if (!changed.steps.empty()) step.view = changesBetween(lesson_->viewAfterPlayed(), setup.view, description);
  // The step before plays on up to this one, unless that would change what it promises.
  const bool lengthensLast = index > 0 && step.skip > 0 && changed.steps[index - 1].expectations.empty();
  if (lengthensLast) changed.steps[index - 1].play += std::exchange(step.skip, 0);
  // Something that was done while paused would show nothing.
  const bool isStill = step.play == 0 && (!eventsOf(step, description).empty() || !step.compare.empty());
  if (isStill)
    step.play = std::ceil(usualSeconds * std::min(setup.view.speed, 1.0) * description.clock.unitsPerSecond);
  step.text = step.click ? "Click the mark." : "Watch what happens.";
  step.origin = fmt::format("step {}", index + 1);
  changed.steps.insert(changed.steps.begin() + static_cast<std::ptrdiff_t>(index), step);

  commit(changed, nullptr, recorded.lastSerial);
  lesson_->forgetFrom(recorded.isExact ? index - (lengthensLast ? 1 : 0) : 0);
  if (recorded.isExact && !isStill) {
    lesson_->adoptAsEndOf(index);
  } else {
    lesson_->goToEndOf(index);
  }
  refreshForm();
  form_->beginTyping();
}

void LessonEditor::takeForm(const QObject* field) {
  Scenario changed = draft().lesson;
  if (formIndex_ >= changed.steps.size()) return;
  LessonStep& step = changed.steps[formIndex_];
  const double play = step.play;
  form_->readInto(step);
  commit(changed, field);
  if (step.play == play) return;
  lesson_->forgetFrom(formIndex_);
  lesson_->goToEndOf(formIndex_);
}

void LessonEditor::moveStep(int by) {
  Scenario changed = draft().lesson;
  const std::size_t other = by < 0 ? formIndex_ - 1 : formIndex_ + 1;
  std::swap(changed.steps.at(formIndex_), changed.steps.at(other));
  commit(changed);
  lesson_->forgetFrom(std::min(formIndex_, other));
  replayTo(other);
}

void LessonEditor::deleteStep() {
  Scenario changed = draft().lesson;
  const std::string picture = changed.steps.at(formIndex_).picture;
  changed.steps.erase(changed.steps.begin() + static_cast<std::ptrdiff_t>(formIndex_));
  if (std::ranges::count(changed.steps, picture, &LessonStep::picture) == 0) changed.data.erase(picture);
  commit(changed);
  lesson_->forgetFrom(formIndex_);
  replayTo(formIndex_);
}

void LessonEditor::choosePicture() {
  const QString path =
      QFileDialog::getOpenFileName(window(), "Add Picture", {}, "Pictures (*.png *.jpg *.jpeg)");
  if (path.isEmpty()) return;
  try {
    const std::shared_ptr<const std::string> bytes = readLessonPicture(path.toStdString(), "");
    if (QImage::fromData(QByteArray::fromStdString(*bytes)).isNull())
      throw InputError(path.toStdString(), "the picture is damaged.");
    setPicture(QFileInfo(path).fileName().toStdString(), bytes);
  } catch (const InputError& error) {
    emit controller_->noticed({error.what(), true});
  }
}

/// Without bytes, it removes the step's picture.
void LessonEditor::setPicture(const std::string& name, const std::shared_ptr<const std::string>& bytes) {
  Scenario changed = draft().lesson;
  LessonStep& step = changed.steps.at(formIndex_);
  const std::string old = std::exchange(step.picture, {});
  if (std::ranges::count(changed.steps, old, &LessonStep::picture) == 0) changed.data.erase(old);
  if (bytes) {
    step.picture = name;
    for (int number = 2; changed.data.contains(step.picture); ++number)
      step.picture = fmt::format("{}-{}", number, name);
    changed.data[step.picture] = bytes;
  }
  commit(changed);
  refreshForm();
}

void LessonEditor::refreshList() {
  const std::vector<LessonStep>& steps = lesson_->steps();
  const QSignalBlocker quiet(list_);
  // The items stay, since this may be called from within a click on one.
  while (list_->count() > std::ssize(steps)) delete list_->takeItem(list_->count() - 1);
  while (list_->count() < std::ssize(steps)) list_->addItem(QString());
  for (int row = 0; row < list_->count(); ++row) {
    std::string words = fmt::format("{}. ", row + 1);
    for (const TextSpan& span : spansOf(steps[static_cast<std::size_t>(row)].text)) words += span.text;
    list_->item(row)->setText(qt(words).simplified());
  }
  list_->setCurrentRow(lesson_->step() != nullptr ? static_cast<int>(lesson_->index()) : -1);
  up_->setEnabled(lesson_->step() != nullptr && lesson_->index() > 0);
  down_->setEnabled(lesson_->index() + 1 < steps.size());
  for (QPushButton* button : {delete_, preview_}) button->setEnabled(!steps.empty());
  undo_->setEnabled(canUndo());
  redo_->setEnabled(!redoList_.empty());
}

void LessonEditor::refreshForm() {
  formIndex_ = lesson_->index();
  lastField_ = nullptr;
  const Experiment& experiment = controller_->current()->experiment;
  title_->setText(qt(experiment.scenario.title));
  form_->setVisible(lesson_->step() != nullptr);
  if (const LessonStep* step = lesson_->step())
    form_->showStep(*step, summaryOf(*step, experiment), experiment.description().clock.unit);
}

}  // namespace rotorlab
