#include <algorithm>
#include <array>

#include "core/cardiac/tissue/tissue_problem.h"
#include "core/support/platform.h"
#include "gpu/cardiac/sheet/tiling.h"
#include "tests/support/fixtures.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

// The entry Rusticl of ctest runs this first, so that it cannot pass on PoCL by mistake.
TEST(Rusticl, IsTheDefaultOnlyWhenItIsSwitchedOn) {
  const DeviceInfo device = membersOf(testDevice())[0];
  if (environmentVariable("RUSTICL_ENABLE") == "llvmpipe") {
    EXPECT_EQ(device.platform, "rusticl");
    EXPECT_TRUE(device.isGpu);
  } else {
    EXPECT_THAT(device.name, testing::Not(HasSubstr("llvmpipe")));
    EXPECT_NE(device.platform, "Clover");
  }
}

TEST(Rusticl, OrAnyOtherDefaultDeviceFollowsTheHostThroughWholeRuns) {
  const auto bothAfter = [](const Experiment& experiment, Tick ticks) {
    std::array runs = {startRun(experiment, nullptr), startRun(experiment, testDevice())};
    for (const auto& run : runs) run->advanceTo(ticks);
    return runs;
  };
  const auto waves = bothAfter(experimentOf("resting-sheet", "tissue.width=16 tissue.height=12",
                                            {eventAt(0, "stimulate", "x=3 y=3 radius=2")}),
                               60);
  EXPECT_GT(std::ranges::max(potentialsOf(*waves[1])), -40);
  EXPECT_LT(largestDifference(*waves[0], *waves[1]), 0.5);
  const auto slabs = bothAfter(experimentOf("slab", "grid.nx=2 grid.ny=2 rays.polar=2 rays.azimuths=4"), 30);
  EXPECT_NEAR(numberOf(*slabs[1], "S_top"), numberOf(*slabs[0], "S_top"), 1e-5);
  EXPECT_NEAR(numberOf(*slabs[1], "S_top"), 0.1, 0.003) << "The surface has sqrt(epsilon) of B.";
}

TEST(Tiling, AllowsForHowIntelCountsItsUnits) {
  const auto stepsOn = [](bool isIntel, const std::string& changes) {
    const DeviceInfo device{.isGpu = true,
                            .computeUnits = 16,
                            .largestGroup = 256,
                            .memoryBytes = std::size_t{8} << 30,
                            .isIntelGpu = isIntel};
    return tilingFor(*problemOf(experimentOf("resting-sheet", changes)).setup(), device).mostSteps;
  };
  const std::string large = "tissue.width=300 tissue.height=300 tissue.dx=0.2";
  EXPECT_EQ(stepsOn(false, large), 2);
  EXPECT_EQ(stepsOn(true, large), 1) << "A longer launch could trip the display's watchdog.";
  const std::string heavy =
      "cell.model=ten-tusscher solver.precision=double tissue.width=20 tissue.height=20";
  EXPECT_EQ(stepsOn(false, heavy), 2);
  EXPECT_EQ(stepsOn(true, heavy), 1) << "Two rows of these cells would not fit in the registers.";
}

}  // namespace
}  // namespace rotorlab
