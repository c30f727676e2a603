#include "app/window/export/export_preview.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>
#include <algorithm>
#include <numeric>
#include "app/export/movie_writer.h"
#include "app/qt/qt_text.h"
#include "app/window/scene/scene_pair.h"
#include "lib/view/camera_path.h"

namespace rotorlab {

namespace {

/// Chooses a theme for as long as it lives.
class BorrowedTheme {
 public:
  explicit BorrowedTheme(bool isLight) { chooseTheme(isLight); }
  BorrowedTheme(const BorrowedTheme&) = delete;
  BorrowedTheme& operator=(const BorrowedTheme&) = delete;
  ~BorrowedTheme() { chooseTheme(wasLight_); }

 private:
  bool wasLight_ = theme().isLight;
};

double secondsOfShots(const std::vector<Shot>& shots) {
  return std::accumulate(shots.begin(), shots.end(), 0.0,
                         [](double sum, const Shot& shot) { return sum + shot.seconds; });
}

}  // namespace

ExportPreview::ExportPreview(RunController& controller, LessonController& lesson, ScenePair& scenes,
                             const ChartPanel& charts)
    : controller_(&controller), lesson_(&lesson), scenes_(&scenes), charts_(&charts) {}

ExportPreview::~ExportPreview() {
  if (goBack_) goBack_();
}

Picture ExportPreview::drawNow(const MovieRequest& request, const std::optional<View>& view,
                               const Caption* caption) {
  const RunSetup& setup = *controller_->current();
  const BorrowedTheme chosen(request.isLight);
  RenderSettings settings{view.value_or(setup.view), request.size};
  if (!view) settings.omittedAids = {Aid::Role::Replies};
  ChartBoard::Record record = charts_->board().record();
  if (caption != nullptr) {
    record.isSimple = true;
    record.wanted.clear();
  }
  const auto board = request.contents.charts ? std::make_unique<ChartBoard>(std::move(record)) : nullptr;
  return compose(settings, request.contents, scenes_->panels(), setup.base.title, board.get(), caption);
}

/// Any other movie than a lesson's is one shot.
std::vector<Shot> ExportPreview::shotsOf(const MovieRequest& request) const {
  const RunSetup& setup = *controller_->current();
  if (isOfLesson(request)) return storyboardOf(setup.experiment);
  const Clock& clock = setup.experiment.description().clock;
  const MoviePace pace(clock, request.speed, request.framesPerSecond);
  Shot shot{.view = setup.view, .from = request.from, .until = request.until};
  shot.view.speed = request.speed;
  shot.seconds =
      (request.until - request.from) / clock.timeAt(pace.stride) * pace.holds / request.framesPerSecond;
  return {shot};
}

double ExportPreview::secondsOf(const MovieRequest& request) const {
  return secondsOfShots(shotsOf(request));
}

void ExportPreview::visit(const MovieRequest& request, const Shot& shot, double time, bool isAnswer,
                          const std::function<void(Picture)>& take) {
  const bool isLesson = isOfLesson(request);
  if (!isLesson || !sample_.empty()) {
    controller_->player().seek(time);
  } else if (shot.isPause() && !isAnswer) {
    lesson_->goTo(shot.step);
  } else {
    lesson_->goToEndOf(shot.step, isAnswer ? lesson_->steps()[shot.step].play : time - shot.from);
  }
  if (isLesson) controller_->setView(shot.view);
  controller_->whenSettled(
      [self = QPointer(this), round = round_, request, shot, time, isLesson, take] {
        if (!self || self->round_ != round) return;
        const RunSetup& setup = *self->controller_->current();
        const CameraPath camera(shot.view, setup.keyframes, setup.experiment.description(),
                                {request.orbit, isLesson ? 0 : request.from,
                                 isLesson ? setup.experiment.scenario.until : request.until});
        try {
          take(self->drawNow(request, camera.viewAt(time), isLesson ? &shot.caption : nullptr));
        } catch (const RunError& error) {
          emit self->failed(qt(error.what()));
        }
      },
      true);
}

void ExportPreview::start(const MovieRequest& request, double share, Size size) {
  ++round_;
  sample_.clear();
  if (!goBack_) {
    goBack_ = lesson_->holdPlace();
    // The movie of a lesson has none of the user's own clicks.
    lesson_->forgetFrom(0);
  } else if (!isOfLesson(request) && !lesson_->steps().empty()) {
    goBack_();
  }
  const std::vector<Shot> shots = shotsOf(request);
  double seconds = share * secondsOfShots(shots);
  auto shot = shots.begin();
  for (; shot + 1 != shots.end() && seconds > shot->seconds; ++shot) seconds -= shot->seconds;
  const bool isAnswer = shot->isPause() && shot != shots.begin() && (shot - 1)->step == shot->step;
  MovieRequest small = request;
  small.size = size;
  const Shot busiest =
      std::ranges::max(shots, {}, [](const Shot& one) { return one.isPause() ? 0 : one.seconds; });
  visit(small, *shot, std::lerp(shot->from, shot->until, std::min(1.0, seconds / shot->seconds)), isAnswer,
        [this, request, busiest](const Picture& picture) {
          emit drawn(picture);
          sample(request, busiest, std::floor(std::midpoint(busiest.from, busiest.until)));
        });
}

void ExportPreview::sample(const MovieRequest& request, const Shot& shot, double time) {
  constexpr std::size_t mostFrames = 9;
  constexpr double mostPixels = 4e7;
  visit(request, shot, time, false, [this, request, shot, time](Picture picture) {
    sample_.push_back(std::move(picture));
    const Clock& clock = controller_->current()->experiment.description().clock;
    const double next =
        time + clock.timeAt(MoviePace(clock, shot.view.speed, request.framesPerSecond).stride);
    const double pixels = static_cast<double>(sample_.size()) * request.size.width * request.size.height;
    if (sample_.size() < mostFrames && pixels < mostPixels && next <= shot.until) {
      sample(request, shot, next);
    } else {
      encodeSample(request);
    }
  });
}

void ExportPreview::encodeSample(const MovieRequest& request) {
  const Clock& clock = controller_->current()->experiment.description().clock;
  FrameCounts counts;
  for (const Shot& shot : shotsOf(request)) {
    const double frames = shot.seconds * request.framesPerSecond;
    const double moving =
        shot.isPause() ? 0 : frames / MoviePace(clock, shot.view.speed, request.framesPerSecond).holds;
    counts = {counts.moving + moving, counts.still + frames - moving};
  }
  QThreadPool::globalInstance()->start(
      [self = QPointer(this), round = round_, request, counts, pictures = std::exchange(sample_, {})] {
        try {
          const double bytes =
              estimateMovieBytes(pictures, request.extension.toStdString(), request.framesPerSecond, counts);
          QMetaObject::invokeMethod(qApp, [self, round, bytes] {
            if (self && self->round_ == round) emit self->estimated(bytes);
          });
        } catch (const RunError&) {  // NOLINT(bugprone-empty-catch): saving the movie will say what is wrong.
        }
      });
}

}  // namespace rotorlab
