#include <numeric>

#include "app/playback/player.h"
#include "core/support/random.h"
#include "lib/experiment/run_setup.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

// scripts/sanitize also runs this under the thread sanitizer.
TEST(Player, TakesAnyCommandsWhileItPlaysAndItsRecordingRepeatsThem) {
  const auto device = testDevice();
  Scenario scenario = loadScenario("spiral");
  changeScenario(scenario, settingsFrom("tissue.width=20 tissue.height=20"));
  Player player([] {});
  player.open([=] { return setupOf(scenario, device); });
  std::shared_ptr<const RunSetup> setup;
  std::optional<Frame> frame;
  const auto look = [&] {
    Report report = player.takeReport();
    if (report.opened) setup = report.opened;
    if (report.updates[0].frame) frame = report.updates[0].frame;
    if (frame) {
      EXPECT_GT(std::ranges::min(frame->field->values()), -100);
    }
    for (const Notice& notice : report.notices) EXPECT_FALSE(notice.isError) << notice.text;
    return report.isSettled && !report.state.isSeeking;
  };
  while (!setup) look();

  Random random(7);
  const std::vector<std::function<void()>> commands = {
      [&] { player.setPlaying(random.between(0, 1) < 0.8); },
      [&] { player.step(); },
      [&] { player.seek(std::floor(random.between(0, 40))); },
      [&] { player.post({eventAt(0, "stimulate", "x=5 y=5 radius=3")}); },
      [&] { player.post({eventAt(0, "set", "tissue.anisotropy=" + std::to_string(random.between(1, 3)))}); },
      [&] { player.undo(setup); },
      [&] { player.redo(setup); },
      [&] { player.compare("tissue.fibre_angle", 30.0); },
      [&] { player.endComparison(); },
      [&] { player.setView(setup->view); },
      [&] { player.recording().wait(); },
      [&] { player.open([=] { return setupOf(scenario, device); }, setup); }};
  for (int turn = 0; turn < 400; ++turn) {
    commands.at(static_cast<std::size_t>(random.between(0, static_cast<double>(commands.size()))))();
    std::this_thread::sleep_for(std::chrono::milliseconds(turn % 8));
    look();
  }
  player.setPlaying(false);
  player.step();
  while (!look()) std::this_thread::yield();

  const auto again = startRun(prepare(player.recording().get()), device);
  const Frame last = frame.value_or(Frame());
  again->advanceTo(again->clock().tickAt(last.time));
  EXPECT_TRUE(std::ranges::equal(potentialsOf(*again), last.field->values()));
}

}  // namespace
}  // namespace rotorlab
