#pragma once

#include "app/export/contents.h"
#include "app/window/export/export_job.h"

namespace rotorlab {

struct MovieRequest {
  QString path;
  Size size;
  int framesPerSecond = 30;
  double from = 0;
  double until = 0;
  double speed = 1;
  double orbit = 0;
  Contents contents;
  bool mayShare = true;
  bool isLight = false;
  QString extension = ".mp4";  ///< Empty for PNG frames.
};

/// Starts `rotorlab movie` on a recording. Throws InputError or RunError.
void startMovieExport(ExportJob& job, Scenario recording, const MovieRequest& request,
                      const std::shared_ptr<Device>& device);

}  // namespace rotorlab
