#pragma once

#include <QProcess>
#include <QTemporaryDir>

#include "app/export/contents.h"
#include "app/playback/report.h"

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

/// Makes a movie of a recording by running `rotorlab movie`, so that the window stays alive and
/// the movie is the one that the command line would make. Destroying it cancels the movie.
class MovieExport : public QObject {
  Q_OBJECT

 public:
  /// Throws InputError or RunError if the recording cannot be handed over.
  MovieExport(Scenario recording, const MovieRequest& request, const std::shared_ptr<Device>& device);
  MovieExport(const MovieExport&) = delete;
  MovieExport& operator=(const MovieExport&) = delete;
  ~MovieExport() override;

 signals:
  void progressed(int percent);
  void finished(const rotorlab::Notice& outcome);

 private:
  QTemporaryDir folder_;
  QProcess process_;
};

}  // namespace rotorlab
