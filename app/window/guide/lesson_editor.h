#pragma once

#include <QScrollArea>
#include "app/window/guide/lesson_controller.h"

class QBoxLayout;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace rotorlab {

class StepForm;

/// Writes a lesson in the window: do something, press Add Step, and type. The steps live in the run's
/// scenario, so saving, Reset and recovery need to know nothing of the editor.
class LessonEditor : public QScrollArea {
  Q_OBJECT

 public:
  LessonEditor(RunController& controller, LessonController& lesson);

  /// Makes a step of all that has been done since the step that was last played.
  void addStep();
  bool canUndo() const { return !undoList_.empty(); }
  void undo() { exchange(undoList_, redoList_); }
  void redo() { exchange(redoList_, undoList_); }
  /// Asks the user, if there are changes that have not been saved.
  bool mayDiscard();

 signals:
  void saveRequested();
  void closeRequested();

 private:
  /// The title, steps and pictures are those of the scenario.
  struct Draft {
    Scenario lesson;
    std::size_t selected = 0;
  };

  QPushButton* addButton(QBoxLayout& row, const char* name, const QString& label, const std::string& help,
                         const std::function<void()>& work);
  void followRun(const RunSetup& setup);
  Draft draft() const;
  /// Changes that come from one `field` in a row are undone together.
  void commit(const Scenario& lesson, const QObject* field = nullptr,
              std::optional<std::size_t> lastSerial = {});
  void replayTo(std::size_t selected);
  void exchange(std::vector<Draft>& from, std::vector<Draft>& to);
  void insertRecorded(const Scenario& recording);
  void takeForm(const QObject* field);
  void moveStep(int by);
  void deleteStep();
  void choosePicture();
  void setPicture(const std::string& name, const std::shared_ptr<const std::string>& bytes);
  void refreshList();
  void refreshForm();

  RunController* controller_;
  LessonController* lesson_;
  QLineEdit* title_;
  QListWidget* list_;
  StepForm* form_;
  QPushButton* up_ = nullptr;
  QPushButton* down_ = nullptr;
  QPushButton* delete_ = nullptr;
  QPushButton* undo_ = nullptr;
  QPushButton* redo_ = nullptr;
  QPushButton* preview_ = nullptr;
  std::vector<Draft> undoList_;
  std::vector<Draft> redoList_;
  const QObject* lastField_ = nullptr;
  std::size_t formIndex_ = 0;  ///< The step that the form has.
  bool isUnsaved_ = false;
};

}  // namespace rotorlab
