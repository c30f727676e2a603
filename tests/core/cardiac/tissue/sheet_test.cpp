#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/cardiac/measure/winding.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

constexpr const char* smallSheet = "tissue.width=20 tissue.height=20 ";

TEST(Sheet, AnUnstableStepIsRefusedWithOneThatRuns) {
  try {
    experimentOf("resting-sheet", std::string(smallSheet) + "solver.dt=0.5");
    FAIL() << "The step was accepted.";
  } catch (const RangeError& error) {
    EXPECT_THAT(error.what(), HasSubstr(fmt::format("The longest stable step is {} ms", error.nearest)));
    const std::string changes = fmt::format("{}solver.dt={}", smallSheet, error.nearest);
    EXPECT_GT(
        seriesOf(experimentOf("resting-sheet", changes, {eventAt(0, "stimulate", "x=5 y=5 radius=3")}), 40)
            .last(1),
        -20);
  }
}

TEST(Sheet, ALiveChangePastTheLimitShortensTheStep) {
  const auto run = startRun(
      experimentOf("resting-sheet", smallSheet, {eventAt(0, "stimulate-box", "right=0.4")}), testDevice());
  run->advanceTo(5);
  run->post(eventAt(0, "set", "tissue.diffusion=2"));
  EXPECT_THAT(run->simulation().takeNotices(), testing::ElementsAre(HasSubstr("shortened")));
  run->advanceTo(30);
  EXPECT_THAT(potentialsOf(*run), testing::Each(AllOf(testing::Gt(-90), testing::Lt(40))));
}

TEST(Sheet, ABlowUpIsReportedWithItsTimeAndPlace) {
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(
        experimentOf("resting-sheet", smallSheet, {eventAt(3, "set", "cell.p.tau_si=0.001 cell.p.k=0")}),
        device);
    EXPECT_THAT([&] { run->advanceTo(50); },
                testing::ThrowsMessage<RunError>(HasSubstr("blew up at 4 ms near (")));
  }
}

TEST(Sheet, AWeakStimulusFailsAndAPacemakerKeepsItsPeriod) {
  const Series weak = seriesOf(
      experimentOf("resting-sheet", smallSheet, {eventAt(0, "stimulate", "x=3 y=3 radius=2 strength=2")}),
      80);
  EXPECT_LT(weak.last(1), -84);
  const Series paced = seriesOf(
      experimentOf("resting-sheet", smallSheet, {eventAt(0, "pacemaker", "x=3 y=3 radius=2 period=300")}),
      1300);
  std::vector<double> arrivals;
  for (std::size_t row = 1; row < paced.rowCount(); ++row) {
    if (paced.at(row - 1, 1) < -40 && paced.at(row, 1) >= -40) arrivals.push_back(paced.at(row, 0));
  }
  ASSERT_EQ(arrivals.size(), 5);
  EXPECT_NEAR(arrivals[4] - arrivals[3], 300, 1);
}

TEST(Tips, AreFoundWhereTwoPlanesCross) {
  const auto corners = [](const auto& plane) {
    return Corners{plane(0, 0), plane(1, 0), plane(1, 1), plane(0, 1)};
  };
  const Corners a = corners([](double x, double y) { return 2 * (x - 0.3) + (y - 0.8); });
  const Corners b = corners([](double x, double y) { return (y - 0.8) - (x - 0.3); });
  const Tip tip = tipInSquare(10, 20, a, b).value_or(Tip());
  EXPECT_NEAR(tip.x, 10.3, 1e-5);
  EXPECT_NEAR(tip.y, 20.8, 1e-5);
  EXPECT_EQ(tip.sense * tipInSquare(10, 20, b, a).value_or(Tip()).sense, -1);
  EXPECT_FALSE(tipInSquare(0, 0, a, corners([](double x, double y) { return 2 * x + y - 1.5; })))
      << "Parallel lines.";
}

}  // namespace
}  // namespace rotorlab
