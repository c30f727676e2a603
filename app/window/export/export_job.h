#pragma once

#include "app/playback/report.h"

#include <QProcess>
#include <QTemporaryDir>

namespace rotorlab {

/// Exports by running a command of `rotorlab`, so that the window stays alive and the file is the one that
/// the command line would make. Destroying it cancels the export.
class ExportJob : public QObject {
  Q_OBJECT

 public:
  /// `noun` is "movie" or the like, for messages. This and the other calls throw InputError or RunError.
  explicit ExportJob(std::string noun);
  ExportJob(const ExportJob&) = delete;
  ExportJob& operator=(const ExportJob&) = delete;
  ~ExportJob() override;

  const std::string& noun() const { return noun_; }
  /// Writes a scenario into a temporary file for the command, and returns its path.
  QString handOver(const Scenario& scenario);
  /// It adds the options for the output, the device and the progress.
  void start(QStringList arguments, const QString& path, const std::shared_ptr<Device>& device);

 signals:
  void progressed(int percent);
  void finished(const rotorlab::Notice& outcome);

 private:
  std::string noun_;
  QTemporaryDir folder_;
  int scenarioCount_ = 0;
  QProcess process_;
};

}  // namespace rotorlab
