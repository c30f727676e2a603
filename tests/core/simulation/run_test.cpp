#include <rapidcheck.h>

#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

constexpr const char* smallSheet = "tissue.width=15 tissue.height=13";

std::vector<Event> busyEvents() {
  Event waiting = eventAt(0, "stimulate-box", "right=0.2");
  waiting.condition = {"Vm_centre_mV", -40, true};
  return {waiting, eventAt(2, "pacemaker", "x=3 y=3 radius=2 period=17"),
          eventAt(9, "obstacle", "x=9 y=2 x2=11 y2=9 radius=1"),
          eventAt(21, "set", "tissue.diffusion=0.4 cell.p.tau_d=0.3"),
          eventAt(33, "erase", "x=10 y=5 radius=2")};
}

TEST(Run, TheResultDoesNotDependOnHowTicksAreDivided) {
  const Experiment experiment = experimentOf("resting-sheet", smallSheet, busyEvents());
  const auto device = testDevice();
  const auto whole = startRun(experiment, device);
  whole->advanceTo(50);
  EXPECT_TRUE(rc::check([&] {
    const auto pieces = startRun(experiment, device);
    while (pieces->tick() < 50) {
      pieces->advanceTo(std::min<Tick>(50, pieces->tick() + *rc::gen::inRange(1, 30)));
      fieldOf(*pieces, 1);
    }
    RC_ASSERT(pieces->stateChecksum() == whole->stateChecksum());
  }));
}

TEST(Run, PostedEventsReplayBitForBitFromTheSavedText) {
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto live = startRun(experimentOf("resting-sheet", smallSheet), device);
    for (Event event : busyEvents()) {
      live->advanceTo(live->clock().tickAt(std::exchange(event.time, 0)));
      live->post(event);
    }
    live->advanceTo(50);
    const auto replay =
        startRun(prepare(parseScenario(formatScenario(live->experiment().resolved()), "saved")), device);
    replay->advanceTo(49);
    EXPECT_NE(replay->stateChecksum(), live->stateChecksum());
    replay->advanceTo(50);
    EXPECT_EQ(replay->stateChecksum(), live->stateChecksum());
  }
}

TEST(Run, GoesOnFromARestoredMomentAsItDidBefore) {
  const auto run = startRun(experimentOf("resting-sheet", smallSheet, busyEvents()), testDevice());
  run->advanceTo(3);
  const rotorlab::Run::Moment moment = run->save();
  run->advanceTo(50);
  const std::string first = run->stateChecksum();
  run->restore(moment);
  run->advanceTo(50);
  EXPECT_EQ(run->stateChecksum(), first);
}

TEST(Run, AWaitingEventFiresAtTheCrossingUnlessCancelled) {
  Event probe = eventAt(0, "probe", "x=1 y=1");
  probe.condition = {"Vm_centre_mV", -40, true};
  std::vector<Event> events = {eventAt(0, "stimulate-box", "right=0.2"), probe};
  const Series series = seriesOf(experimentOf("resting-sheet", smallSheet, events), 40);
  std::size_t crossing = 0;
  while (series.at(crossing, 1) < -40) ++crossing;
  EXPECT_TRUE(std::isnan(series.at(crossing, 3)));
  EXPECT_FALSE(std::isnan(series.at(crossing + 1, 3)));

  events.push_back(eventAt(1, "cancel"));
  EXPECT_FALSE(seriesOf(experimentOf("resting-sheet", smallSheet, events), 40).uses(3));
}

}  // namespace
}  // namespace rotorlab
