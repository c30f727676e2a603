#pragma once

#include <QObject>

#include "app/playback/player.h"

namespace rotorlab {

/// The window's side of the player: it sends what the user asks for, and turns reports into signals.
class RunController : public QObject {
  Q_OBJECT

 public:
  RunController();

  /// The present run with its latest view, or null before the first has started.
  const RunSetup* current() const { return current_.get(); }
  const PlayState& state() const { return state_; }
  const Timeline& timeline() const { return timeline_; }
  const std::optional<Compared>& compared() const { return compared_; }
  /// The present values of the parameters.
  const Settings& parameters() const { return parameters_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  const std::shared_ptr<Device>& device() const { return device_; }

  /// Restarts the present run, if there is one, on this device.
  void useDevice(std::shared_ptr<Device> device);

  void open(const Scenario& scenario, bool pausesAtEnd = false, bool isEdited = false);

  /// What open() was last given, whether or not it could start.
  const Scenario& lastAskedFor() const { return lastAskedFor_; }
  void reset();
  void replay();

  /// A live parameter changes the run as it goes, and any other restarts it.
  void change(const std::string& key, const Value& value);

  void setView(const View& view);
  void changeView(const std::function<void(View&)>& edit);
  void showAid(const std::string& key, bool isOn);
  void setPlaying(bool playing) { player_.setPlaying(playing); }
  void step() { player_.step(); }
  void stepBack() {
    player_.stepBack();
    emit jumped();
  }
  void seek(double time) {
    player_.seek(time);
    emit jumped();
  }
  void post(std::vector<Event> events, bool beginsGesture = true) {
    player_.post(std::move(events), beginsGesture);
  }
  void undo() {
    player_.undo(present());
    emit jumped();
  }
  void redo() {
    player_.redo(present());
    emit jumped();
  }
  void compare(const std::string& key, const Value& value) { player_.compare(key, value); }
  void endComparison() { player_.endComparison(); }
  void setKeyframes(std::vector<Keyframe> keyframes);
  /// Gives the present run another title and other steps, without touching the run itself. `lesson` has them,
  /// and the pictures of the steps.
  void rewriteLesson(const Scenario& lesson, std::size_t lastSerialInSteps);
  /// If it is set, open() asks it first whether the present scenario may go.
  std::function<bool()> mayLeave;
  /// For lessons.
  Player& player() { return player_; }
  void visit(std::function<std::string(Session&)> work) { player_.visit(std::move(work)); }
  void setFrameInterval(double seconds) { player_.setFrameInterval(seconds); }
  /// See Player::recording().
  std::shared_future<Scenario> recording();

  /// Calls `work` once the solver has carried out every command so far, and its last frame has been
  /// signalled. With `waitsForSeek`, that is the frame at the end of any jump in time. An error becomes a
  /// notice.
  void whenSettled(std::function<void()> work, bool waitsForSeek = false);
  /// As visit(), for work that the window must not close before.
  void save(std::function<std::string(Session&)> work);
  /// Whether another run is on its way, so that current() may not be the one that a command would reach.
  bool isPreparing() const { return isPreparing_; }
  /// Whether anything given to whenSettled() or save() is still to be done.
  bool isSaving() const { return !waitingWork_.empty(); }

 signals:
  void preparing(bool busy);
  void opened(const rotorlab::RunSetup& setup);
  void viewChanged(const rotorlab::View& view);
  void frameReady(const rotorlab::Frame& frame);
  /// Null when the comparison ends.
  void copyChanged(const rotorlab::Description* copy);
  void seen(const rotorlab::Report& report);
  void arrived();
  void lessonRewritten();
  void scenarioSaved();
  void jumped();
  void timelineChanged();
  void stateChanged(const rotorlab::PlayState& state);
  void parametersChanged(const rotorlab::Settings& values);
  void noticed(const rotorlab::Notice& notice);  ///< An empty notice withdraws the last one.

 private:
  void start(std::function<RunSetup()> prepare);
  void restart(const Settings& changes, bool plays);
  /// The present setup, with the sliders that the user has moved during the run and has not undone.
  RunSetup withMovedSliders() const;
  void sendSliders();
  void supplyNeedsOf(const View& view);
  std::shared_ptr<const RunSetup> present() const {
    return current_ ? std::make_shared<RunSetup>(*current_) : nullptr;
  }
  void takeReport();
  void announce(const std::vector<Notice>& notices);
  void doWaitingWork();

  struct WaitingWork {
    std::function<void()> work;
    bool waitsForSeek = false;
  };

  std::vector<WaitingWork> waitingWork_;
  std::vector<std::string> warnings_;
  std::unique_ptr<RunSetup> current_;
  std::shared_ptr<Device> device_;
  Scenario lastAskedFor_;
  PlayState state_;
  Timeline timeline_;
  std::optional<Compared> compared_;
  Settings parameters_;
  std::string lastSlider_;
  Stopwatch sinceLastSlider_;
  Settings movedSliders_;       ///< As last reported.
  Settings unreportedSliders_;  ///< Moved since that report.
  Settings unsentSliders_;      ///< Held back while the solver is busy with the last ones.
  bool slidersAreOnTheirWay_ = false;
  bool refusedAValue_ = false;
  bool isPreparing_ = false;
  Player player_;
};

}  // namespace rotorlab
