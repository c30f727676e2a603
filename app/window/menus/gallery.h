#pragma once

#include <QDialog>

#include "lib/catalog/scenarios.h"

class QLabel;
class QLineEdit;
class QPushButton;
class QScrollArea;

namespace rotorlab {

/// The built-in scenarios and lessons as cards, with a search.
class Gallery : public QDialog {
  Q_OBJECT
 public:
  explicit Gallery(QWidget& window);

  /// The name of the chosen scenario, once the dialog has been accepted.
  const std::string& chosen() const { return chosen_; }

 private:
  QPushButton* cardFor(const Scenario& scenario);
  void fill();

  QLineEdit* search_;
  QScrollArea* scroller_;
  int columns_;
  std::string chosen_;
};

}  // namespace rotorlab
