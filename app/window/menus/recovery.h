#pragma once

#include <QLockFile>
#include <QObject>
#include <QTimer>
#include <memory>

#include "app/window/common/run_controller.h"

namespace rotorlab {

/// Keeps the user's work on disk while the program runs. At a normal exit it becomes lastWork().
class Recovery : public QObject {
  Q_OBJECT
 public:
  Recovery(QObject& parent, RunController& controller);
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  ~Recovery() override;

  /// The work left by a crashed program, or an empty path. The file is kept until the next crash.
  static QString claimOrphan();
  /// The file with the work of the last window that closed with any. It may not exist.
  static QString lastWork();

 private:
  void keep();

  RunController* controller_;
  QString file_;
  QLockFile lock_;
  QTimer soon_;
};

}  // namespace rotorlab
