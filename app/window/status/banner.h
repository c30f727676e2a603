#pragma once

#include <QFrame>
#include <QTimer>

#include <QVariant>
#include <functional>
#include "app/playback/report.h"

class QLabel;
class QPushButton;

namespace rotorlab {

/// A message at the foot of another widget, from where it may grow upwards. An error stays until it is closed
/// or replaced.
class Banner : public QFrame {
  Q_OBJECT

 public:
  Banner(QWidget& window, QWidget& host);

  void announce(const Notice& notice);
  /// A message with a button, which stays.
  void offer(const std::string& text, const QString& label, const std::function<void()>& work);
  QString text() const;
  bool showsError() const { return !isHidden() && property("error").toBool(); }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void place();
  void setAction(const QString& label, const std::function<void()>& work);

  QWidget* host_;
  QLabel* label_;
  QPushButton* action_;
  QTimer life_;
};

}  // namespace rotorlab
