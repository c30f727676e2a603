#include "app/window/export/movie_export.h"

#include <fmt/core.h>

#include "app/qt/qt_text.h"

namespace rotorlab {

void startMovieExport(ExportJob& job, Scenario recording, const MovieRequest& request,
                      const std::shared_ptr<Device>& device) {
  // A lesson's steps say how long and how fast it plays.
  if (recording.steps.empty()) {
    recording.until = request.until;
    recording.view["speed"] = {request.speed};
  }
  QStringList arguments = {"movie", job.handOver(recording),
                           qt(fmt::format("--size={}x{}", request.size.width, request.size.height)),
                           qt(fmt::format("--fps={}", request.framesPerSecond)),
                           qt("--from=" + formatExact(recording.steps.empty() ? request.from : 0))};
  arguments << qt("--orbit=" + formatExact(request.orbit))
            << (request.isLight ? "--theme=light" : "--theme=dark");
  for (const bool areShown : {true, false}) {
    const std::string names = request.contents.names(areShown);
    if (!names.empty()) arguments << qt((areShown ? "--with=" : "--without=") + names);
  }
  if (request.extension.isEmpty()) arguments << "--png-frames";
  if (!request.mayShare) arguments << "--no-sharing";
  job.start(arguments, request.path, device);
}

}  // namespace rotorlab
