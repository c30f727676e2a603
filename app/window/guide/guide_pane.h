#pragma once

#include <QWidget>

#include "app/window/guide/lesson_controller.h"

class QLabel;
class QPushButton;
class QTextBrowser;

namespace rotorlab {

/// Describes the open scenario, or shows the present step of its lesson.
class GuidePane : public QWidget {
  Q_OBJECT
 public:
  GuidePane(RunController& controller, LessonController& lesson);

  void setPresenting(bool isPresenting);

 signals:
  void galleryRequested();

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  QString aboutText(const RunSetup& setup) const;
  QString linksFrom(const Scenario& scenario) const;

  RunController* controller_;
  LessonController* lesson_;
  bool isPresenting_ = false;
  QPushButton* gallery_;
  QLabel* title_;
  QTextBrowser* text_;
  QWidget* buttons_;
  QPushButton* back_;
  QPushButton* next_;
};

}  // namespace rotorlab
