#pragma once

#include <QWidget>

#include "app/ui/session.h"

class QLabel;
class QListWidget;

namespace rotorlab {

/// The built-in scenarios, over the description of the one that is open.
class Gallery : public QWidget {
  Q_OBJECT

 public:
  explicit Gallery(Session& session);

 private:
  void describe(const Scenario& scenario);

  QListWidget* list_;
  QLabel* title_;
  QLabel* description_;
};

}  // namespace rotorlab
