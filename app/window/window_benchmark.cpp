#include "app/window/window_benchmark.h"

#include <QEventLoop>
#include <QTimer>
#include <ctime>

#include <QScreen>
#include "app/window/main_window.h"
#include "app/window/scene/scene_pair.h"

namespace rotorlab {

namespace {

class Trial {
 public:
  explicit Trial(const Launch& launch) : window_(launch) {
    window_.resize(QSize(1920, 1080).boundedTo(window_.screen()->availableSize()));
    window_.show();
    QObject::connect(scene_, &SceneView::aboutToCompose, &loop_, [this] { sinceComposing_.restart(); });
    QObject::connect(scene_, &SceneView::frameSwapped, &loop_,
                     [this] { presenting_ += sinceComposing_.seconds(); });
    QObject::connect(scene_, &SceneView::drawn, &loop_, [this] {
      frames_ +=
          std::exchange(shownTime_, scene_->frame().time) != scene_->frame().time || scene_->isAnimating()
              ? 1
              : 0;
    });
    QObject::connect(controller_, &RunController::noticed, &loop_, [this](const Notice& notice) {
      if (notice.isError) failure_ = notice.text;
    });
  }

  void start() {
    waitUntil([this] { return frames_ > 0; });
    controller_->setPlaying(true);
    waitUntil([this] { return frames_ > 1; });
  }

  void play(WindowFigures& figures) {
    constexpr double secondsPlayed = 4;
    const Stopwatch played;
    const double start = shownTime_;
    frames_ = 0;
    presenting_ = 0;
    waitUntil([&] { return played.seconds() > secondsPlayed || controller_->state().isOver; });
    figures.framesPerSecond = frames_ / played.seconds();
    figures.timePerSecond = (shownTime_ - start) / played.seconds();
    figures.updatesPerSecond = controller_->state().updatesPerSecond;
    figures.secondsToPresent = presenting_ / std::max(frames_, 1);
    figures.isShared = scene_->isShared();
  }

  /// Waits until a frame later than the click's event has been drawn and presented.
  double secondsToAnswer() {
    const Description& description = controller_->current()->experiment.description();
    if (description.settles) return 0;
    const Grid& grid = description.scene<GridOutput>().grid;
    const Point place = grid.positionOf({grid.nx / 5, grid.ny / 5});
    std::array<double, 7> answers{};
    for (double& seconds : answers) {
      wait(0.037);  // So that clicks fall at all phases of a frame.
      const std::size_t before = usersMarks().size();
      const Stopwatch stopwatch;
      emit scene_->stroked(place, place, true);
      waitUntil([&] {
        return (usersMarks().size() > before && shownTime_ > usersMarks().back()) || stopwatch.seconds() > 2;
      });
      seconds = stopwatch.seconds();
    }
    std::ranges::sort(answers);
    return answers[answers.size() / 2];
  }

  double secondsToGoBack() {
    const double end = shownTime_;
    double worst = 0;
    for (const double share : {0.9, 0.63, 0.37, 0.11}) {
      const Stopwatch jump;
      controller_->seek(std::floor(share * end));
      waitUntil([&] { return shownTime_ == std::floor(share * end); });
      worst = std::max(worst, jump.seconds());
    }
    return worst;
  }

  double pausedLoad() {
    wait(0.7);
    const std::clock_t before = std::clock();
    wait(1);
    return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
  }

 private:
  std::vector<double> usersMarks() const {
    std::vector<double> times;
    for (const Timeline::Mark& mark : *controller_->timeline().marks) {
      if (mark.isUsers) times.push_back(mark.time);
    }
    return times;
  }

  void wait(double seconds) {
    QTimer::singleShot(static_cast<int>(1000 * seconds), &loop_, &QEventLoop::quit);
    loop_.exec();
  }

  void waitUntil(const std::function<bool()>& condition) {
    QTimer heartbeat;
    heartbeat.start(20);
    while (!condition() && failure_.empty() && window_.isVisible())
      loop_.processEvents(QEventLoop::WaitForMoreEvents);
    if (!condition()) throw RunError(failure_.empty() ? "The window was closed." : failure_);
  }

  MainWindow window_;
  RunController* controller_ = &window_.controller();
  SceneView* scene_ = &window_.findChild<ScenePair*>()->original();
  int frames_ = 0;
  double shownTime_ = -1;
  Stopwatch sinceComposing_;
  double presenting_ = 0;
  std::string failure_;
  QEventLoop loop_;
};

}  // namespace

WindowFigures tryWindow(const Launch& launch) {
  const std::shared_ptr<void> application = startWidgets();
  const Stopwatch sinceStart;
  Trial trial(launch);
  trial.start();
  WindowFigures figures{.secondsToMove = sinceStart.seconds()};
  trial.play(figures);
  figures.secondsToAnswer = trial.secondsToAnswer();
  figures.secondsToGoBack = trial.secondsToGoBack();
  figures.pausedLoad = trial.pausedLoad();
  return figures;
}

}  // namespace rotorlab
