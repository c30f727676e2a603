#pragma once

#include <QDialog>

#include "app/ui/movie_export.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace rotorlab {

/// Asks for everything about a movie but its path.
class MovieDialog : public QDialog {
  Q_OBJECT

 public:
  MovieDialog(QWidget* parent, const Clock& clock, double now, double speed);

  MovieRequest request() const;

 private:
  void summarise();

  Clock clock_;
  QComboBox* format_;
  QComboBox* size_;
  QComboBox* rate_;
  QDoubleSpinBox* from_;
  QDoubleSpinBox* until_;
  QDoubleSpinBox* speed_;
  QLabel* summary_;
  QPushButton* save_ = nullptr;
};

}  // namespace rotorlab
