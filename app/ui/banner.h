#pragma once

#include <QFrame>
#include <QTimer>

#include "app/playback/report.h"

class QLabel;

namespace rotorlab {

/// A message over the top of another widget. An error stays until it is closed or replaced.
class Banner : public QFrame {
  Q_OBJECT

 public:
  explicit Banner(QWidget& host);

  void announce(const Notice& notice);
  QString text() const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void place();

  QLabel* label_;
  QTimer life_;
};

}  // namespace rotorlab
