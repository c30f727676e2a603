#include "app/playback/player.h"

#include <algorithm>
#include <future>
#include <utility>

#include "lib/lesson/lesson_check.h"

namespace rotorlab {
namespace {

constexpr double secondsOfSeeking = 0.05;

}  // namespace

Player::Player(std::function<void()> onReport)
    : onReport_(std::move(onReport)), thread_([this] { loop(); }) {}

Player::~Player() {
  {
    const std::scoped_lock lock(mutex_);
    quitting_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Player::send(std::function<void()> command) {
  {
    const std::scoped_lock lock(mutex_);
    commands_.push_back(std::move(command));
    ++unfinishedCommands_;
  }
  wake_.notify_one();
}

void Player::sendToRun(std::function<void()> command) {
  send([this, command = std::move(command)] {
    // A run that goes back by replay is still usable after a failure, because its failed step changed
    // nothing.
    if (session_ && (!state_.failed || session_->run().experiment().description().goesBackByReplay))
      command();
  });
}

void Player::sendJump(std::function<void()> jump) {
  send([this, jump = std::move(jump)] {
    if (!session_) return;
    state_ = {};
    if (std::exchange(isInStep_, false)) pauseAt_ = -1;
    jump();
    reporter_.markAllStale();
    sinceShown_.restart();
  });
}

void Player::show(std::shared_ptr<const RunSetup> setup) {
  view_ = setup->view;
  next_.opened = std::move(setup);
  reporter_ = {};
  Session::Version start = session_->version();
  start.tick = 0;
  for (Session::Version::Events* events : {&start.original, &start.copy})
    std::erase_if(*events, [](const auto& event) { return event->serial > 0; });
  bookmarks_ = {{0, start}};
  isInStep_ = false;
  pauseAt_ = -1;
  pacer_ = {};
}

void Player::open(std::function<RunSetup()> prepare, std::shared_ptr<const RunSetup> present) {
  send([this, prepare = std::move(prepare), present = std::move(present)] {
    constexpr std::size_t largestKept = std::size_t{256} << 20;
    const ProgressListener listener = progress_.listen();
    const auto setup = std::make_shared<const RunSetup>(prepare());
    auto fresh = std::make_unique<Session>(setup->experiment, setup->device);
    const bool isWorthKeeping = present && session_ && session_->canUndo() && !state_.failed &&
                                session_->run().simulation().statistics().solverBytes < largestKept;
    // Only the run on show may fill the memory with snapshots.
    if (isWorthKeeping) session_->limitSnapshotsTo(0);
    replaced_ = {isWorthKeeping ? std::move(session_) : nullptr, present};
    session_ = std::move(fresh);
    show(setup);
    const Scenario& scenario = setup->experiment.scenario;
    const Tick end = session_->clock().tickAt(scenario.until);
    if (scenario.opensAtEnd) session_->seek(end);
    if (setup->pausesAtEnd && end > session_->tick()) pauseAt_ = end;
    for (const std::string& notice : setup->notices) next_.notices.push_back({notice});
    resume(setup->plays && scenario.steps.empty() && session_->tick() == 0);
  });
}

void Player::swapWithReplaced(std::shared_ptr<const RunSetup> present) {
  session_->limitSnapshotsTo(0);
  std::swap(session_, replaced_.session);
  session_->limitSnapshotsTo(History::usualBudget());
  show(std::exchange(replaced_.setup, std::move(present)));
  replaced_.isEarlier = !replaced_.isEarlier;
}

void Player::undo(std::shared_ptr<const RunSetup> present) {
  sendJump([this, present = std::move(present)] {
    if (session_->canUndo()) {
      session_->undo();
    } else if (replaced_.session && replaced_.isEarlier) {
      swapWithReplaced(present);
    }
  });
}

void Player::redo(std::shared_ptr<const RunSetup> present) {
  sendJump([this, present = std::move(present)] {
    if (session_->canRedo()) {
      session_->redo();
    } else if (replaced_.session && !replaced_.isEarlier) {
      swapWithReplaced(present);
    }
  });
}

void Player::resume(bool playing) {
  pacer_.restart(wallClock_.seconds());
  measure();
  state_ = {.playing = playing};
}

void Player::setPlaying(bool playing) {
  sendToRun([this, playing] { resume(playing); });
}

void Player::step() {
  sendToRun([this] {
    finishSeek();
    state_ = {};
    compute([this] { session_->advanceTo(session_->tick() + session_->clock().ticksPerUnit); });
  });
}

void Player::stepBack() {
  sendJump([this] { session_->seek(std::max<Tick>(0, session_->tick() - session_->clock().ticksPerUnit)); });
}

void Player::seek(double time) {
  std::unique_lock lock(mutex_);
  const std::size_t number = ++newestSeek_;
  lock.unlock();
  sendJump([this, time, number] {
    // Dragging the timeline sends many seeks, and only the newest is worth doing.
    if (const std::scoped_lock inner(mutex_); number != newestSeek_) return;
    session_->seek(session_->clock().tickAt(time));
  });
}

void Player::post(std::vector<Event> events, bool beginsGesture) {
  sendToRun([this, events = std::move(events), beginsGesture] {
    finishSeek();
    if (session_->isOver()) pacer_.restart(wallClock_.seconds());
    session_->post(events, beginsGesture);
  });
}

void Player::compare(const std::string& key, const Value& value) {
  sendToRun([this, key, value] {
    finishSeek();
    session_->compare(key, {value});
    reporter_.markAllStale();
  });
}

void Player::endComparison() {
  sendToRun([this] {
    session_->endComparison();
    reporter_.markAllStale();
  });
}

void Player::play(const LessonStep& step) {
  sendToRun([this, step] {
    finishSeek();
    applyStep(step, *session_);
    reporter_.markAllStale();
    pauseAt_ = session_->tick() + session_->clock().tickAt(step.play);
    isInStep_ = true;
    resume(true);
  });
}

void Player::skipStep() {
  sendToRun([this] {
    if (!isInStep_) return;
    session_->seek(pauseAt_);
    reporter_.markAllStale();
  });
}

void Player::skipAhead(double duration) {
  if (duration > 0)
    sendJump([this, duration] { session_->seek(session_->tick() + session_->clock().tickAt(duration)); });
}

void Player::rush(const LessonStep& step, double playing) {
  skipAhead(step.skip);
  sendToRun([this, step] {
    finishSeek();
    applyStep(step, *session_);
    reporter_.markAllStale();
  });
  skipAhead(playing);
}

void Player::takeOffer(const Event& otherwise) {
  sendToRun([this, otherwise] {
    finishSeek();
    Event event = otherwise;
    for (const Aid& aid : aidsOf(session_->run(), view_.aids)) event = aid.offer.value_or(event);
    session_->post({event});
  });
}

void Player::bookmark(std::size_t number) {
  sendToRun([this, number] { bookmarks_[number] = session_->version(); });
}

void Player::returnTo(std::size_t number) {
  sendJump([this, number] {
    if (bookmarks_.contains(number)) session_->returnTo(bookmarks_.at(number));
  });
}

void Player::visit(std::function<std::string(Session&)> work) {
  send([this, work = std::move(work)] {
    if (!session_) return;
    if (const std::string said = work(*session_); !said.empty()) next_.notices.push_back({said});
  });
}

void Player::setView(const View& view) {
  send([this, view] {
    // The view may have been chosen for the run before this one.
    if (!session_ || view.field >= session_->run().experiment().description().fields().size()) return;
    if (!FrameMaker::needSameFrame(view, view_)) reporter_.markFrameStale();
    view_ = view;
  });
}

void Player::setFrameInterval(double seconds) {
  send([this, seconds] { frameInterval_ = seconds; });
}

std::shared_future<Scenario> Player::recording(std::function<void(Scenario&)> amend) {
  const auto task = std::make_shared<std::packaged_task<Scenario()>>([this, amend = std::move(amend)] {
    if (!session_) throw RunError("There is no run to save yet.");
    Scenario scenario = session_->recording();
    scenario.view = settingsOf(view_, session_->run().experiment().description());
    if (amend) amend(scenario);
    return scenario;
  });
  std::shared_future<Scenario> result = task->get_future();
  send([task] { (*task)(); });
  return result;
}

Report Player::takeReport() {
  const std::scoped_lock lock(mutex_);
  reportIsAnnounced_ = false;
  report_.isSettled = unfinishedCommands_ == 0;
  Report rest{.state = report_.state,
              .timeline = report_.timeline,
              .compared = report_.compared,
              .parameters = report_.parameters,
              .movedSliders = report_.movedSliders,
              .warnings = report_.warnings};
  return std::exchange(report_, std::move(rest));
}

void Player::loop() {
  while (true) {
    std::unique_lock lock(mutex_);
    const auto hasWork = [this] { return quitting_ || !commands_.empty() || isSeeking(); };
    if (isMoving()) {
      wake_.wait_for(lock, std::chrono::duration<double>(nextFrame_ - wallClock_.seconds()), hasWork);
    } else {
      wake_.wait(lock, hasWork);
    }
    if (quitting_) return;
    const auto commands = std::exchange(commands_, {});
    lock.unlock();

    for (const auto& command : commands) attempt(command);
    if (isSeeking()) {
      attempt([this] { compute([this] { session_->catchUp(secondsOfSeeking); }); });
      pacer_.restart(wallClock_.seconds());
    } else if (isMoving() && !next_.opened && wallClock_.seconds() >= nextFrame_) {
      // A new run shows its start before it moves.
      attempt([this] { playOneFrame(); });
    }
    if (isInStep_ && !isSeeking() && (session_->tick() >= pauseAt_ || session_->isOver())) {
      isInStep_ = false;
      pauseAt_ = -1;
      state_ = {};
      next_.hasArrived = true;
    }
    publish(commands.size());
  }
}

void Player::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    next_.notices.push_back({"The computer ran out of memory. Try a smaller problem.", true});
  } catch (const std::exception& error) {
    next_.notices.push_back({error.what(), true});
  }
}

void Player::compute(const std::function<void()>& work) {
  reporter_.markFrameStale();
  try {
    work();
  } catch (const std::exception& error) {
    state_ = {.failed = true};
    throw RunError(std::string(error.what()) + " Go back on the timeline, or press Reset.");
  }
}

/// The session would do this by itself before a change, but in one piece, which a closing window would wait
/// for.
void Player::finishSeek() {
  reporter_.markFrameStale();
  while (isSeeking()) {
    if (const std::scoped_lock lock(mutex_); quitting_) throw RunError("Rotorlab is closing.");
    compute([this] { session_->catchUp(secondsOfSeeking); });
  }
}

void Player::playOneFrame() {
  const double start = wallClock_.seconds();
  // Each frame takes time from the solver, so one that cannot keep the pace makes fewer, and never waits for
  // one.
  constexpr double longestInterval = 1.0 / 33;
  const double interval = pacer_.isBehind() ? std::max(frameInterval_, longestInterval) : frameInterval_;
  const Clock& clock = session_->clock();
  const Tick now = session_->tick();
  const Tick ticks =
      pacer_.ticksDue(start, view_.speed * clock.unitsPerSecond * clock.ticksPerUnit, interval);
  nextFrame_ = pacer_.isBehind() ? start : std::max(nextFrame_ + frameInterval_, start);
  const bool reachesEnd = pauseAt_ >= now && pauseAt_ <= now + ticks;
  if (ticks > 0) compute([&] { session_->advanceTo(reachesEnd ? pauseAt_ : now + ticks); });
  pacer_.noteWork(ticks, wallClock_.seconds() - start, interval);
  if (sinceMeasured_.seconds() > 1) measure();
  if (reachesEnd && !isInStep_ && !session_->isOver()) {
    pauseAt_ = -1;
    state_ = {};
    next_.notices.push_back({"The scenario ends here. Press Play to go on."});
  }
}

void Player::measure() {
  Run& run = session_->run();
  const double seconds = sinceMeasured_.seconds();
  const double updates = run.simulation().statistics().updates;
  state_.speed =
      (run.time() - std::exchange(timeWhenMeasured_, run.time())) / run.clock().unitsPerSecond / seconds;
  state_.updatesPerSecond = (updates - std::exchange(updatesWhenMeasured_, updates)) / seconds;
  sinceMeasured_.restart();
}

void Player::publish(std::size_t commandsDone) {
  // A short seek shows no frames on its way, only its destination.
  constexpr double patience = 0.3;
  if (session_) {
    if (!isSeeking() || next_.opened || sinceShown_.seconds() > patience) {
      if (isSeeking()) reporter_.markAllStale();
      attempt([this] { reporter_.look(*session_, view_, isMoving() && !next_.opened, next_); });
      if (isSeeking()) reporter_.markAllStale();
      sinceShown_.restart();
    }
    reporter_.describe(*session_, next_);
    if (replaced_.session) (replaced_.isEarlier ? next_.timeline.canUndo : next_.timeline.canRedo) = true;
    state_.isOver = session_->isOver();
    state_.isSeeking = isSeeking();
  }
  next_.state = state_;
  const bool isNews = commandsDone > 0 || next_.updates[0].frame || next_.updates[0].plots ||
                      next_.hasArrived || !next_.notices.empty();
  if (!isNews) {
    next_ = {};
    return;
  }

  std::unique_lock lock(mutex_);
  unfinishedCommands_ -= commandsDone;
  mergeInto(report_, std::exchange(next_, {}));
  if (std::exchange(reportIsAnnounced_, true)) return;
  lock.unlock();
  onReport_();
}

}  // namespace rotorlab
