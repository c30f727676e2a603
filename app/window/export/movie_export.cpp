#include "app/window/export/movie_export.h"

#include <fmt/core.h>

#include <QCoreApplication>

#include "app/qt/qt_text.h"
#include "core/support/files.h"

namespace rotorlab {

MovieExport::MovieExport(Scenario recording, const MovieRequest& request,
                         const std::shared_ptr<Device>& device) {
  if (!folder_.isValid())
    throw RunError("A temporary folder could not be made: " + folder_.errorString().toStdString());
  // A lesson's steps say how long and how fast it plays.
  if (recording.steps.empty()) {
    recording.until = request.until;
    recording.view["speed"] = {request.speed};
  }
  const QString scenarioFile = folder_.filePath("recording.toml");
  writeFile(scenarioFile.toStdString(), formatScenario(recording));

  QStringList arguments = {"movie",
                           scenarioFile,
                           "--percentages",
                           "--out=" + request.path,
                           qt(fmt::format("--size={}x{}", request.size.width, request.size.height)),
                           qt(fmt::format("--fps={}", request.framesPerSecond)),
                           qt("--from=" + formatExact(recording.steps.empty() ? request.from : 0)),
                           qt("--device=" + requestFor(membersOf(device)))};
  arguments << qt("--orbit=" + formatExact(request.orbit))
            << (request.isLight ? "--theme=light" : "--theme=dark");
  for (const bool areShown : {true, false}) {
    const std::string names = request.contents.names(areShown);
    if (!names.empty()) arguments << qt((areShown ? "--with=" : "--without=") + names);
  }
  if (request.extension.isEmpty()) arguments << "--png-frames";
  if (!request.mayShare) arguments << "--no-sharing";

  connect(&process_, &QProcess::readyReadStandardOutput, this, [this] {
    while (process_.canReadLine()) {
      if (const auto percent = parseNumber(process_.readLine().trimmed().toStdString()))
        emit progressed(static_cast<int>(*percent));
    }
  });
  connect(
      &process_, &QProcess::finished, this,
      [this, path = request.path.toStdString()](int code, QProcess::ExitStatus status) {
        if (status == QProcess::NormalExit && code == 0) {
          emit finished({"Saved " + path, false, path});
        } else {
          emit finished(
              {"The movie was not saved. " +
                   QString(process_.readAllStandardError()).section("rotorlab: ", -1).trimmed().toStdString(),
               true});
        }
      });
  process_.start(QCoreApplication::applicationDirPath() + "/rotorlab", arguments);
  if (!process_.waitForStarted())
    throw RunError("The movie could not be started: " + process_.errorString().toStdString());
}

MovieExport::~MovieExport() {
  process_.disconnect(this);
  process_.terminate();  // It then removes its unfinished file.
  process_.waitForFinished();
}

}  // namespace rotorlab
