#include "app/window/export/export_job.h"

#include "app/qt/qt_text.h"
#include "core/support/files.h"

#include <fmt/core.h>
#include <QCoreApplication>

namespace rotorlab {

ExportJob::ExportJob(std::string noun) : noun_(std::move(noun)) {
  if (!folder_.isValid())
    throw RunError("A temporary folder could not be made: " + folder_.errorString().toStdString());
}

QString ExportJob::handOver(const Scenario& scenario) {
  // A scenario without a title goes by its file's name, and two may have the same.
  const std::filesystem::path own = folder_.filePath(QString::number(++scenarioCount_)).toStdString();
  makeFolder(own);
  const std::filesystem::path file = own / ((scenario.name.empty() ? "recording" : scenario.name) + ".toml");
  writeFile(file, formatScenario(scenario));
  return qt(file.string());
}

void ExportJob::start(QStringList arguments, const QString& path, const std::shared_ptr<Device>& device) {
  connect(&process_, &QProcess::readyReadStandardOutput, this, [this] {
    while (process_.canReadLine()) {
      if (const auto percent = parseNumber(process_.readLine().trimmed().toStdString()))
        emit progressed(static_cast<int>(*percent));
    }
  });
  connect(&process_, &QProcess::finished, this,
          [this, file = path.toStdString()](int code, QProcess::ExitStatus status) {
            if (status == QProcess::NormalExit && code == 0) {
              emit finished({"Saved " + file, false, file});
            } else {
              emit finished({fmt::format("The {} was not saved. {}", noun_,
                                         QString(process_.readAllStandardError())
                                             .section("rotorlab: ", -1)
                                             .trimmed()
                                             .toStdString()),
                             true});
            }
          });
  arguments << "--percentages" << "--out=" + path << qt("--device=" + requestFor(membersOf(device)));
  process_.start(QCoreApplication::applicationDirPath() + "/rotorlab", arguments);
  if (!process_.waitForStarted())
    throw RunError(
        fmt::format("The {} could not be started: {}", noun_, process_.errorString().toStdString()));
}

ExportJob::~ExportJob() {
  process_.disconnect(this);
  process_.terminate();  // It then removes its unfinished file.
  process_.waitForFinished();
}

}  // namespace rotorlab
