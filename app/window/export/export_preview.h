#pragma once

#include <QObject>
#include "app/export/movie_size.h"
#include "app/window/charts/chart_panel.h"
#include "app/window/export/movie_export.h"
#include "app/window/guide/lesson_controller.h"
#include "lib/lesson/storyboard.h"

namespace rotorlab {

class ScenePair;

/// Draws what an export would show. For a movie it takes the window's run to the frames in question, and puts
/// it back when it is destroyed.
class ExportPreview : public QObject {
  Q_OBJECT

 public:
  ExportPreview(RunController& controller, LessonController& lesson, ScenePair& scenes,
                const ChartPanel& charts);
  ExportPreview(const ExportPreview&) = delete;
  ExportPreview& operator=(const ExportPreview&) = delete;
  ~ExportPreview() override;

  /// The present moment. Throws RunError.
  Picture drawNow(const MovieRequest& request, const std::optional<View>& view = {},
                  const Caption* caption = nullptr);

  /// Whether the movie would be that of a lesson, with its texts.
  bool isOfLesson(const MovieRequest& request) const {
    return request.contents.text && !lesson_->steps().empty();
  }
  double secondsOf(const MovieRequest& request) const;
  /// Starts on the frame at a share of the movie's length, at `size`, and then on the size of its file. Work
  /// that is still under way is dropped.
  void start(const MovieRequest& request, double share, Size size);

 signals:
  void drawn(const rotorlab::Picture& picture);
  void failed(const QString& message);
  void estimated(double bytes);

 private:
  std::vector<Shot> shotsOf(const MovieRequest& request) const;
  /// Goes to a simulated time within a shot, and hands over the frame there.
  void visit(const MovieRequest& request, const Shot& shot, double time, bool isAnswer,
             const std::function<void(Picture)>& take);
  void sample(const MovieRequest& request, const Shot& shot, double time);
  void encodeSample(const MovieRequest& request);

  RunController* controller_;
  LessonController* lesson_;
  ScenePair* scenes_;
  const ChartPanel* charts_;
  std::function<void()> goBack_;
  std::size_t round_ = 0;
  std::vector<Picture> sample_;
};

}  // namespace rotorlab
