#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <thread>

#include "app/playback/pacer.h"
#include "app/playback/reporter.h"
#include "core/support/progress.h"

namespace rotorlab {

/// Plays a Session on a thread of its own. Commands return at once and are carried out in order, between
/// ticks. Their results arrive in reports.
class Player {
 public:
  /// `onReport` is called on the solver's thread when a report is ready, and not again until it is taken.
  explicit Player(std::function<void()> onReport);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  /// Starts a new run. `prepare` is called on the solver's thread; if it or the start throws, the present run
  /// stays. If `present`, the setup of the present run, is given, undo can bring that run back.
  void open(std::function<RunSetup()> prepare, std::shared_ptr<const RunSetup> present = {});
  void setPlaying(bool playing);
  void step();
  void stepBack();
  void seek(double time);
  void post(std::vector<Event> events, bool beginsGesture = true);
  void undo(std::shared_ptr<const RunSetup> present);
  void redo(std::shared_ptr<const RunSetup> present);
  void compare(const std::string& key, const Value& value);
  void endComparison();

  /// Does a step of a lesson, and plays for as long as it says.
  void play(const LessonStep& step);
  /// Jumps to the end of the lesson step that is playing.
  void skipStep();
  /// Does a step and jumps over its time, or over only so much of its playing.
  void rush(const LessonStep& step, double playing);
  void skipAhead(double duration);
  /// Posts what the view's aids offer now, or `otherwise` if the offer has gone.
  void takeOffer(const Event& otherwise);
  /// Bookmark 0 is always the start of the run, before anything that the user did.
  void bookmark(std::size_t number);
  void returnTo(std::size_t number);

  /// Does work on the present run between two ticks. What it returns becomes a notice, unless it is empty.
  void visit(std::function<std::string(Session&)> work);
  void setView(const View& view);
  void setFrameInterval(double seconds);

  /// The run as a scenario that ends where the earlier commands leave it. It is ready for any later command,
  /// and once a settled report has come. The window's thread must not wait for it. `amend` adds what only the
  /// window knows.
  std::shared_future<Scenario> recording(std::function<void(Scenario&)> amend = {});
  Report takeReport();

  /// How far the run that is being prepared has come. Any thread may ask.
  std::string progress() const { return progress_.get(); }

 private:
  ProgressText progress_;

  /// The run that the present one replaced, or that undo took away.
  struct ReplacedRun {
    std::unique_ptr<Session> session;
    std::shared_ptr<const RunSetup> setup;
    bool isEarlier = true;
  };

  void send(std::function<void()> command);
  void sendToRun(std::function<void()> command);
  void sendJump(std::function<void()> jump);
  void show(std::shared_ptr<const RunSetup> setup);
  void swapWithReplaced(std::shared_ptr<const RunSetup> present);
  void resume(bool playing);
  void loop();
  void attempt(const std::function<void()>& work);
  void compute(const std::function<void()>& work);
  void finishSeek();
  void playOneFrame();
  void measure();
  bool isSeeking() const { return session_ && session_->isSeeking(); }
  bool isMoving() const { return state_.playing && !session_->isOver(); }
  void publish(std::size_t commandsDone);

  // Only the solver's thread touches these.
  std::unique_ptr<Session> session_;
  ReplacedRun replaced_;
  std::map<std::size_t, Session::Version> bookmarks_;
  Reporter reporter_;
  Report next_;
  View view_;
  PlayState state_;
  Tick pauseAt_ = -1;
  bool isInStep_ = false;  ///< A step of a lesson is playing.
  double frameInterval_ = 1.0 / 60;
  double nextFrame_ = 0;
  Pacer pacer_;
  Stopwatch wallClock_;
  Stopwatch sinceShown_;
  Stopwatch sinceMeasured_;
  double timeWhenMeasured_ = 0;
  double updatesWhenMeasured_ = 0;

  std::function<void()> onReport_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> commands_;
  std::size_t unfinishedCommands_ = 0;
  std::size_t newestSeek_ = 0;
  Report report_;
  bool reportIsAnnounced_ = false;
  bool quitting_ = false;
  std::thread thread_;
};

}  // namespace rotorlab
