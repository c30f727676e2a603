#pragma once

#include <QWidget>
#include <array>
#include "core/simulation/lesson.h"

class QCheckBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QRadioButton;

namespace rotorlab {

/// The fields of one step of a lesson: its text, its picture, its length and its question.
class StepForm : public QWidget {
  Q_OBJECT

 public:
  StepForm();

  /// `action` says what the step does, and `unit` is the clock's.
  void showStep(const LessonStep& step, const std::string& action, const std::string& unit);
  /// Selects the text, so that typing replaces it.
  void beginTyping();
  /// Writes the fields into a step. A question that is not whole yet is left out, and a note says so.
  void readInto(LessonStep& step);

 signals:
  /// `field` is the widget that was changed.
  void edited(const QObject* field);
  void pictureRequested();
  void pictureRemoved();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  static constexpr std::size_t mostChoices = 6;

  QWidget* makeQuestion();
  void emphasise(const QString& mark);
  void showRows();

  QLabel* action_;
  QPlainTextEdit* text_;
  QPushButton* picture_;
  QDoubleSpinBox* play_;
  QCheckBox* asks_;
  std::array<QRadioButton*, mostChoices> isRight_{};
  std::array<QLineEdit*, mostChoices> choices_{};
  QPlainTextEdit* explanation_;
  QLabel* note_;
  bool hasPicture_ = false;
  bool playWasEdited_ = false;
};

}  // namespace rotorlab
