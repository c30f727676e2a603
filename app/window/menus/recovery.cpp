#include "app/window/menus/recovery.h"

#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>
#include <QUuid>

#include "core/support/files.h"
#include "lib/results/session_files.h"

namespace rotorlab {
namespace {

QDir recoveryFolder() {
  const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                    "/rotorlab/recovery");
  folder.mkpath(".");
  return folder;
}

}  // namespace

Recovery::Recovery(QObject& parent, RunController& controller)
    : QObject(&parent),
      controller_(&controller),
      file_(recoveryFolder().filePath("work-" + QUuid::createUuid().toString(QUuid::Id128) + ".toml")),
      lock_(file_ + ".lock") {
  lock_.tryLock();
  soon_.setSingleShot(true);
  soon_.setInterval(1000);
  connect(&soon_, &QTimer::timeout, this, &Recovery::keep);
  connect(&controller, &RunController::lessonRewritten, &soon_, qOverload<>(&QTimer::start));
  connect(&controller, &RunController::timelineChanged, this,
          [this, kept = controller.timeline().marks]() mutable {
            const bool isNew =
                std::exchange(kept, controller_->timeline().marks) != controller_->timeline().marks;
            if (isNew && !soon_.isActive()) soon_.start();
          });
}

Recovery::~Recovery() {
  std::error_code ignored;
  std::filesystem::rename(file_.toStdString(), lastWork().toStdString(), ignored);
}

QString Recovery::lastWork() {
  return QFileInfo(recoveryFolder().path()).dir().filePath("last-work.toml");
}

void Recovery::keep() {
  const RunSetup* setup = controller_->current();
  if (controller_->isPreparing()) {
    soon_.start();
    return;
  }
  if (setup == nullptr || !(controller_->timeline().canUndo || setup->isEdited)) return;
  // The solver's thread may be busy, and the window must not wait for it.
  controller_->visit(
      [self = this, setup = *setup, recording = controller_->recording()](Session& /*session*/) {
        QMetaObject::invokeMethod(
            self,
            [self, text = textForRecovery(recording.get(), setup)] {
              try {
                writeFile(self->file_.toStdString(), text);
              } catch (const std::runtime_error& error) {
                self->soon_.disconnect(self);
                emit self->controller_->noticed(
                    {std::string("Your work cannot be kept against a crash, so save it yourself. ") +
                         error.what(),
                     true});
              }
            },
            Qt::QueuedConnection);
        return std::string();
      });
}

QString Recovery::claimOrphan() {
  const QDir folder = recoveryFolder();
  for (const QString& name : folder.entryList({"work-*.toml"}, QDir::Files, QDir::Time)) {
    QLockFile lock(folder.filePath(name + ".lock"));
    lock.setStaleLockTime(0);
    if (!lock.tryLock()) continue;
    QString claimed = folder.filePath("recovered.toml");
    QFile::remove(claimed);
    if (QFile::rename(folder.filePath(name), claimed)) return claimed;
  }
  return {};
}

}  // namespace rotorlab
