#include <algorithm>

#include "gpu/runtime/device.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

class LastingSpiral : public testing::TestWithParam<std::string> {};

TEST_P(LastingSpiral, TurnsForTenSecondsOnAGridThatResolvesIt) {
  if (!testDevice()->info().isGpu) GTEST_SKIP() << "A processor would need hours.";
  const auto run = startRun(experimentOf(GetParam()), testDevice());
  const std::vector<double> tips = samplesUntil(*run, 10'000).at("tips");
  EXPECT_EQ(noticesOf(*run), "");
  const std::vector lastSecond(tips.end() - 1000, tips.end());
  RecordProperty("most_tips", static_cast<int>(std::ranges::max(lastSecond)));
  EXPECT_GE(std::ranges::min(lastSecond), 1);
  EXPECT_EQ(std::ranges::max(lastSecond) >= 10, GetParam().ends_with("breakup"));
}

INSTANTIATE_TEST_SUITE_P(OnAGraphicsCard, LastingSpiral,
                         testing::Values("ohara-rudy-spiral", "tor-ord-spiral", "bueno-orovio-spiral",
                                         "courtemanche-af-spiral", "ten-tusscher-spiral",
                                         "ten-tusscher-breakup"));

std::string noticesOfSmallSpiral(const std::string& changes, const std::vector<Event>& events = {}) {
  const auto run =
      startRun(experimentOf("spiral", "tissue.width=12 tissue.height=12 tissue.dx=0.3 " + changes, events),
               testDevice());
  run->advanceTo(700);
  return noticesOf(*run);
}

TEST(SpiralWatch, SaysWhyASpiralDiedUnlessTheUserEndedIt) {
  const std::string imported = "cell.model=tests/data/faults/m.mmt";
  EXPECT_THAT(noticesOfSmallSpiral(imported),
              AllOf(HasSubstr("The spiral died at"), HasSubstr("in a sheet of 12 mm")));
  EXPECT_THAT(noticesOfSmallSpiral("cell.model=courtemanche"), HasSubstr("cell.set = af"));
  EXPECT_THAT(noticesOfSmallSpiral(imported, {eventAt(1, "shock", "")}), testing::Not(HasSubstr("died")));
}

}  // namespace
}  // namespace rotorlab
