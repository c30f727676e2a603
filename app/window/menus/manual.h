#pragma once

#include <QDialog>

namespace rotorlab {

/// Shows the pages of the manual that was installed with the program.
class ManualDialog : public QDialog {
  Q_OBJECT

 public:
  /// Throws RunError if the manual is not installed.
  explicit ManualDialog(QWidget& window);
};

}  // namespace rotorlab
