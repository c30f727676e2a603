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
  /// How much it says of a scenario, and how large.
  enum class Manner : std::uint8_t { Full, Simple, Presenting };

  GuidePane(RunController& controller, LessonController& lesson);

  void setManner(Manner manner);
  /// Goes on in the lesson, or at its end to the next lesson.
  void goOn();

 signals:
  void galleryRequested();
  void otherViewRequested();

 protected:
  void changeEvent(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refresh();
  void refreshChoices(const QFont& type);
  void refreshButtons();
  void fitType();
  QString aboutText(const RunSetup& setup) const;
  QString stepText(const LessonStep& step) const;
  QString linksFrom(const Scenario& scenario) const;

  RunController* controller_;
  LessonController* lesson_;
  Manner manner_ = Manner::Full;
  double points_ = 10;  ///< Of the text, if it fits.
  QPushButton* gallery_;
  QPushButton* otherView_;
  QLabel* title_;
  QTextBrowser* text_;
  QWidget* choices_;
  QWidget* buttons_;
  QPushButton* back_;
  QPushButton* next_;
};

}  // namespace rotorlab
